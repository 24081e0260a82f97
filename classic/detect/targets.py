"""Which candidates of a labelled photo are letters, and which proposals are words."""

from collections.abc import Sequence

import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Array
from scenetext.data.datasets import Label

UNSURE = -1


def _shared(boxes: Array, labels: Sequence[Label]) -> tuple[Array, Array, Array, Array]:
    """Return the area that each box shares with each label's bounds, the boxes' areas, and the
    labels' areas and don't-care flags."""
    truth = np.reshape([geometry.bounds(label.polygon) for label in labels], (-1, 4))
    areas = geometry.box_areas(boxes)[:, None]
    ignored = np.array([label.ignore for label in labels], bool)
    return geometry.box_intersections(boxes, truth), areas, geometry.box_areas(truth), ignored


def letter_targets(boxes: Array, labels: Sequence[Label]) -> Array:
    """A candidate is a letter if it lies in a word and has about half its height or more."""
    shared, areas, _, ignored = _shared(boxes, labels)
    heights = np.array([geometry.size(label.polygon)[1] for label in labels])
    share = (boxes[:, 3] - boxes[:, 1])[:, None] / np.maximum(heights, 1)
    inside = shared > 0.8 * areas
    letter = (inside & ~ignored & (share > 0.45) & (share < 1.3)).any(axis=1)
    return np.where(
        letter, 1, np.where((inside & (ignored | (share > 0.3))).any(axis=1), UNSURE, 0)
    )


def word_targets(boxes: Array, labels: Sequence[Label], least: float) -> Array:
    """A proposal is right if its IoU with a word is over ``least``."""
    shared, areas, truths, ignored = _shared(boxes, labels)
    right = ((shared > least * (areas + truths - shared)) & ~ignored).any(axis=1)
    return np.where(right, 1, np.where(((shared > 0.5 * areas) & ignored).any(axis=1), UNSURE, 0))


def word_numbers(boxes: Array, labels: Sequence[Label]) -> Array:
    """Return the label that each box has most of its area in."""
    return _shared(boxes, labels)[0].argmax(axis=1)


def spanned(boxes: Array, word: Label) -> bool:
    """Tell whether a word's letters among the boxes reach over three quarters of its length."""
    letters = boxes[letter_targets(boxes, [word]) == 1]
    reach = letters[:, 2].max() - letters[:, 0].min() if len(letters) else 0
    return bool(reach > 0.75 * np.ptp(word.polygon[:, 0]))


def held(boxes: Array, word: Label) -> tuple[bool, bool]:
    """Tell whether a proposal of about a word's height holds it, and whether one fits it."""
    shared, areas, truth, _ = _shared(boxes, [word])
    alike = boxes[:, 3:] - boxes[:, 1:2] < 1.6 * np.ptp(word.polygon[:, 1])
    fits = shared > 0.6 * (areas + truth - shared)
    return bool(((shared > 0.6 * truth) & alike | fits).any()), bool(fits.any())
