"""The protocols that match polygons one to one: ``iou`` and ``yao``."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from scenetext.core import geometry
from scenetext.core.arrays import Array, Polygon
from scenetext.data.datasets import Label


def _overlaps(truths: list[Polygon], found: list[Polygon]) -> tuple[Array, Array]:
    """Return each pair's IoU, and the share of the detection that lies inside the truth."""
    first, second = geometry.shapes(truths), geometry.shapes(found)
    shared, areas = geometry.intersections(first, second), shapely.area(second)
    union = shapely.area(first)[:, None] + areas - shared
    return shared / np.maximum(union, 1e-12), shared / np.maximum(areas, 1e-12)


def _assign(fits: Array, rows: Array, free: Array) -> list[tuple[int, int]]:
    """Give each of ``rows`` in turn the first free detection that fits it, and use that up."""
    pairs: list[tuple[int, int]] = []
    for row, column in np.argwhere(fits & rows[:, None]).tolist():
        if free[column] and not (pairs and pairs[-1][0] == row):
            free[column] = False
            pairs.append((row, column))
    return pairs


def match(
    truths: Sequence[Label], found: Sequence[Label]
) -> tuple[list[tuple[int, int]], int, int]:
    """Return matched ``(truth, detection)`` pairs, and how many detections and truths count."""
    overlap, inside = _overlaps([t.polygon for t in truths], [f.polygon for f in found])
    ignored = np.array([truth.ignore for truth in truths], bool)
    kept = ~(inside[ignored] > 0.5).any(axis=0)
    return _assign(overlap > 0.5, ~ignored, kept.copy()), int(kept.sum()), int((~ignored).sum())


def iou(truths: Sequence[Label], found: Sequence[Label]) -> tuple[float, int, float, int]:
    """ICDAR 2015's protocol: a match has an intersection over union above 0.5."""
    pairs, detections, count = match(truths, found)
    return len(pairs), detections, len(pairs), count


def _levelled(labels: Sequence[Label]) -> tuple[list[Polygon], Array]:
    """Return each region's rectangle, turned about its centre to lie level, and its angle."""
    rectangles, angles = [], []
    for label in labels:
        box = geometry.smallest_rectangle(label.polygon)
        box = box if geometry.size(box)[0] >= geometry.size(box)[1] else geometry.turn(box, 1)
        rectangles.append(geometry.rotated_rectangle(box.mean(axis=0), *geometry.size(box), 0))
        angles.append(geometry.direction(box))
    return rectangles, np.array(angles)


def yao(truths: Sequence[Label], found: Sequence[Label]) -> tuple[float, int, float, int]:
    """MSRA-TD500's protocol, for lines: angles within pi/8, and levelled overlap above 0.5.

    A difficult line counts if it is found, and costs nothing if it is missed.
    """
    (first, truth_angles), (second, angles) = _levelled(truths), _levelled(found)
    apart = np.abs((truth_angles[:, None] - angles + math.pi / 2) % math.pi - math.pi / 2)
    fits = (_overlaps(first, second)[0] > 0.5) & (apart < math.pi / 8)
    difficult, free = np.array([truth.ignore for truth in truths], bool), np.ones(len(found), bool)
    plain, hard = len(_assign(fits, ~difficult, free)), len(_assign(fits, difficult, free))
    return plain + hard, len(found), plain + hard, int((~difficult).sum()) + hard
