import math

import pytest
import torch
from torch import tensor

from scenetext.deep import losses

LOGITS, TARGETS = tensor([0.8, 0.5, 0.5, 0.1]).logit(), tensor([1.0, 0, 0, 0])
EACH = [-math.log(p) for p in (0.8, 0.5, 0.5, 0.9)]


def test_cross_entropy_and_its_balanced_form():
    assert losses.cross_entropy(LOGITS, TARGETS) == pytest.approx(sum(EACH) / 4)
    balanced = EACH[0] / 2 + sum(EACH[1:]) / 6
    assert losses.balanced_cross_entropy(LOGITS, TARGETS) == pytest.approx(balanced, abs=1e-5)


def test_every_instance_weighs_the_same():
    assert losses.instance_weights(tensor([0, 1, 1, 1, 1, 1, 1, 3, 3])).tolist() == pytest.approx(
        [1, *[2 / 3] * 6, 2, 2]
    )


def test_softmax():
    assert losses.softmax(tensor([[1.0, 2, 5]]).log(), tensor([1])) == pytest.approx(math.log(4))


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        (losses.squared, [4, 0, 0.25]),
        (losses.smooth_l1, [1.5, 0, 0.125]),
        (lambda x: losses.smooth_l1(x, sigma=2), [1.875, 0, 0.375]),
        (losses.smooth_ln, [3 * math.log(3) - 2, 0, 1.5 * math.log(1.5) - 0.5]),
    ],
)
def test_regression_losses(loss, expected):
    assert loss(tensor([-2, 0, 0.5])).tolist() == pytest.approx(expected, abs=1e-6)


def test_iou():
    assert losses.iou(tensor([1.0, 1, 3, 1]), tensor([3.0, 1, 1, 1])) == pytest.approx(math.log(3))


def test_dice():
    p, t = tensor([1, 0.5, 0.5, 1]), tensor([1.0, 1, 0, 0])
    assert losses.dice(p, t, tensor([1.0, 1, 1, 0])) == pytest.approx(1 - 3 / 3.5, abs=1e-3)


def test_mining_keeps_three_hard_negatives_for_a_positive():
    scores, targets = tensor([0, 9, 1, 8, 2, 7, 6.0]), torch.eye(7)[0]
    weights = tensor([1, 0, 1, 1, 1, 1, 1.0])
    assert losses.hard_examples(scores, targets, weights).tolist() == [1, 0, 0, 1, 0, 1, 1]
