"""The protocols for upright boxes: ``icdar2003`` and ``deteval``."""

from collections.abc import Sequence

import numpy as np

from scenetext.core.arrays import Array
from scenetext.core.geometry import bounds, box_areas, box_intersections
from scenetext.data.datasets import Label

_RECALL, _PRECISION, _SPLIT = 0.8, 0.4, 0.8


def _boxes(labels: Sequence[Label], inclusive: int) -> Array:
    rounded = np.rint([bounds(label.polygon) for label in labels]).reshape(-1, 4)
    return rounded + np.array([0, 0, inclusive, inclusive])


def _countable(
    truths: Sequence[Label], found: Sequence[Label], inclusive: int
) -> tuple[Array, Array]:
    """Return the boxes that are not don't-care regions, and the detections that are not on one."""
    first, second = _boxes(truths, inclusive), _boxes(found, inclusive)
    ignored = np.array([truth.ignore for truth in truths], bool)
    inside = box_intersections(first[ignored], second) / np.maximum(box_areas(second), 1)
    return first[~ignored], second[~(inside > _PRECISION).any(axis=0)]


def icdar2003(truths: Sequence[Label], found: Sequence[Label]) -> tuple[float, int, float, int]:
    """Each box earns its best match: intersection over the smallest box that holds both."""
    first, second = _countable(truths, found, 0)
    low = np.minimum(first[:, None, :2], second[:, :2])
    high = np.maximum(first[:, None, 2:], second[:, 2:])
    match = box_intersections(first, second) / np.maximum(
        box_areas(np.concatenate([low, high], axis=-1)), 1
    )
    best_for_found, best_for_truth = (match.max(axis=axis, initial=0).sum() for axis in (0, 1))
    return best_for_found, len(second), best_for_truth, len(first)


def deteval(truths: Sequence[Label], found: Sequence[Label]) -> tuple[float, int, float, int]:
    """Wolf and Jolion's matching, as ICDAR 2013's script applies it: one to one, then splits,
    then merges."""
    first, second = _countable(truths, found, 1)
    shared = box_intersections(first, second)
    recall = shared / box_areas(first)[:, None]
    precision = shared / box_areas(second)
    touched, touching = (shared > 0).sum(axis=1), (shared > 0).sum(axis=0)

    alone = (
        (recall >= _RECALL) & (precision >= _PRECISION) & (touched == 1)[:, None] & (touching == 1)
    )
    free_truths, free_found = ~alone.any(axis=1), ~alone.any(axis=0)
    for_precision = for_recall = float(alone.sum())

    for row in np.flatnonzero(free_truths & (touched > 1)):
        pieces = free_found & (precision[row] >= _PRECISION)
        if round(recall[row, pieces].sum(), 4) >= _RECALL:
            credit = 1.0 if pieces.sum() == 1 else _SPLIT
            for_recall += credit
            for_precision += credit * pieces.sum()
            free_truths[row], free_found[pieces] = False, False

    for column in np.flatnonzero(free_found & (touching > 1)):
        covered = free_truths & (recall[:, column] >= _RECALL)
        if round(precision[covered, column].sum(), 4) >= _PRECISION:
            for_recall += covered.sum()
            for_precision += 1
            free_truths[covered] = False
    return for_precision, len(second), for_recall, len(first)
