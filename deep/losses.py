"""The losses of the survey's sections 5.2 to 5.4.

Classifying losses take logits and return one number. Regression losses take errors, and return a
loss for each.
"""

import torch
from torch import Tensor
from torch.nn import functional


def _weighted_mean(values: Tensor, weights: Tensor | None) -> Tensor:
    return values.mean() if weights is None else (values * weights).sum() / (weights.sum() + 1e-6)


def cross_entropy(logits: Tensor, targets: Tensor, weights: Tensor | None = None) -> Tensor:
    """Return the weighted mean of ``-y log p - (1 - y) log(1 - p)``."""
    each = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return _weighted_mean(each, weights)


def balanced_cross_entropy(
    logits: Tensor, targets: Tensor, weights: Tensor | None = None
) -> Tensor:
    """Weigh positives by the share of negatives, and negatives by that of positives, as EAST does.

    The weights are normalised, so each class makes up half of the loss.
    """
    positives = _weighted_mean(targets, weights)
    balance = torch.lerp(positives, 1 - positives, targets)
    return cross_entropy(logits, targets, balance if weights is None else balance * weights)


def instance_weights(instances: Tensor) -> Tensor:
    """Return weights that give every instance an equal total, as PixelLink's balanced loss has.

    ``instances`` numbers each pixel's instance from 1. The background, 0, weighs 1 a pixel, as
    do the instances' pixels on average.
    """
    areas = torch.bincount(instances.flatten())
    share = areas[1:].sum() / areas[1:].count_nonzero().clamp(min=1)
    return torch.where(instances > 0, share / areas[instances], 1.0)


def softmax(logits: Tensor, classes: Tensor, weights: Tensor | None = None) -> Tensor:
    """Return the weighted mean of ``-log softmax(logits)[class]``, with classes along axis 1."""
    return _weighted_mean(functional.cross_entropy(logits, classes, reduction="none"), weights)


def squared(errors: Tensor) -> Tensor:
    """Return ``x²``."""
    return errors.square()


def smooth_l1(errors: Tensor, sigma: float = 1.0) -> Tensor:
    """Return ``(σ x)² / 2`` within ``1 / σ²`` of zero, and ``|x| - 1 / (2 σ²)`` beyond."""
    zeros = torch.zeros_like(errors)
    return functional.smooth_l1_loss(errors, zeros, reduction="none", beta=sigma**-2)


def smooth_ln(errors: Tensor) -> Tensor:
    """Return ``(|x| + 1) ln(|x| + 1) - |x|``."""
    size = errors.abs()
    return (size + 1) * size.log1p() - size


def iou(distances: Tensor, targets: Tensor) -> Tensor:
    """Return ``-log IoU`` of boxes, given as a point's distances to their left, top, right and
    bottom along the last axis."""

    def area(sides: Tensor) -> Tensor:
        return (sides[..., 0] + sides[..., 2]) * (sides[..., 1] + sides[..., 3])

    shared = area(torch.minimum(distances, targets))
    return -(shared / (area(distances) + area(targets) - shared)).log()


def dice(probabilities: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Return one less the Dice coefficient, ``2 Σ p t / (Σ p² + Σ t²)``, over weighted pixels."""
    overlap = (probabilities * targets * weights).sum()
    total = ((probabilities.square() + targets.square()) * weights).sum()
    return 1 - (2 * overlap + 1e-3) / (total + 1e-3)


@torch.no_grad()
def hard_examples(scores: Tensor, targets: Tensor, weights: Tensor, ratio: int = 3) -> Tensor:
    """Return ``weights`` for the positives and the highest-scoring negatives, and 0 elsewhere.

    This is online hard example mining: ``ratio`` negatives are kept for each positive. With no
    positives, every negative is kept.
    """
    positive = (targets > 0.5) & (weights > 0)
    negatives = scores[(targets <= 0.5) & (weights > 0)]
    wanted = ratio * int(positive.sum())
    if not 0 < wanted < len(negatives):
        return weights
    bar = negatives.topk(wanted, sorted=False).values.min()
    return weights * (positive | (scores >= bar))
