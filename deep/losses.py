"""Losses for dense prediction."""

import torch
from torch import Tensor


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
    bar = negatives.kthvalue(len(negatives) - wanted + 1).values
    return weights * (positive | (scores >= bar))
