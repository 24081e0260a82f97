"""Polygons around text.

Coordinates are continuous: the top left pixel covers the square from (0, 0) to (1, 1). A polygon
runs clockwise from the text's own top left. The first half of its points follow the top of the
text and the second half come back along the bottom, so a rectangle, a rotated rectangle, a
quadrilateral and a curved band are all handled alike.
"""

import math
from itertools import pairwise, starmap

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike

from scenetext.core.arrays import Array, Polygon


def as_polygon(points: ArrayLike) -> Polygon:
    """Return three or more points as a float array, clockwise from the first of them."""
    polygon = np.array(points, dtype=np.float64)
    if polygon.ndim != 2 or polygon.shape[1] != 2 or len(polygon) < 3:
        raise ValueError(f"a polygon has the shape (N, 2) with N >= 3, not {polygon.shape}")
    if not np.isfinite(polygon).all():
        raise ValueError("a polygon's coordinates must be finite")
    return polygon if signed_area(polygon) >= 0 else np.roll(polygon[::-1], 1, axis=0)


def signed_area(polygon: Polygon) -> float:
    """Return the area: positive if the points run clockwise on the screen."""
    points = polygon.tolist()  # for so few points, plain numbers are several times faster
    return sum(x * v - u * y for (x, y), (u, v) in pairwise([*points, points[0]])) / 2


def rectangle(left: float, top: float, right: float, bottom: float) -> Polygon:
    """Return an upright rectangle."""
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float64)


def rotation(angle: float) -> Array:
    """Return the matrix that turns row vectors clockwise on the screen by ``angle`` radians."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


def rotated_rectangle(centre: ArrayLike, width: float, height: float, angle: float) -> Polygon:
    """Return a rectangle turned clockwise about its centre by ``angle`` radians."""
    upright = rectangle(-width / 2, -height / 2, width / 2, height / 2)
    return upright @ rotation(angle) + np.asarray(centre)


def bounds(points: Array) -> Array:
    """Return ``(left, top, right, bottom)``."""
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def box_areas(boxes: Array) -> Array:
    """Return the area of each :func:`bounds` row, or 0 where it is inside out."""
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 0).prod(axis=-1)


def box_intersections(first: Array, second: Array) -> Array:
    """Return the area that each of the ``first`` boxes shares with each ``second``."""
    low = np.maximum(first[:, None, :2], second[:, :2])
    return box_areas(np.concatenate([low, np.minimum(first[:, None, 2:], second[:, 2:])], axis=-1))


def rectangle_along(points: Array, angle: float) -> Polygon:
    """Return the smallest rectangle around the points whose top runs in the direction ``angle``."""
    return rectangle(*bounds(points @ rotation(-angle))) @ rotation(angle)


def smallest_rectangle(points: Array) -> Polygon:
    """Return the rotated rectangle of least area, with the side nearest to level as its top."""
    angle = math.radians(cv2.minAreaRect(points.astype(np.float32))[2])
    return rectangle_along(points, (angle + math.pi / 4) % (math.pi / 2) - math.pi / 4)


def sides(polygon: Polygon) -> tuple[Array, Array]:
    """Return the top and the bottom of the text as matching points, both in reading direction."""
    if len(polygon) % 2:
        polygon = smallest_rectangle(polygon)
    half = len(polygon) // 2
    return polygon[:half], polygon[: half - 1 : -1]


def size(polygon: Polygon) -> tuple[float, float]:
    """Return the text's length along its middle, and its height across it."""
    points = (smallest_rectangle(polygon) if len(polygon) % 2 else polygon).tolist()
    rungs = zip(points[: len(points) // 2], reversed(points), strict=False)
    length = sum(starmap(math.dist, pairwise([(x + u, y + v) for (x, y), (u, v) in rungs]))) / 2
    return length, abs(signed_area(polygon)) / max(length, 1e-6)


def direction(polygon: Polygon) -> float:
    """Return the angle from the text's start to its end, clockwise from level, in radians."""
    top, bottom = sides(polygon)
    dx, dy = top[-1] + bottom[-1] - top[0] - bottom[0]
    return math.atan2(dy, dx)


def turn(polygon: Polygon, quarters: int) -> Polygon:
    """Return the same region for text that is turned clockwise by ``quarters`` right angles."""
    if len(polygon) != 4 and (quarters % 2 or len(polygon) % 2):
        polygon = rectangle_along(polygon, direction(polygon))
    return np.roll(polygon, -(quarters * len(polygon) // 4), axis=0)


def grow(polygon: Polygon, along: float, across: float) -> Polygon:
    """Add margins at both ends and on both sides, as fractions of the text's height."""
    top, bottom = sides(polygon)
    # For so few points, complex numbers are several times faster than arrays.
    upper, lower = ([complex(*point) for point in side.tolist()] for side in (top, bottom))
    rungs, reach = list(zip(upper, lower, strict=True)), along * min(size(polygon))
    upper, lower = ([r[i] + (r[i] - r[1 - i]) * across for r in rungs] for i in (0, 1))
    for side in upper, lower:
        first, last = side[0] - side[1], side[-1] - side[-2]
        side[0] += first * reach / max(abs(first), 1e-6)
        side[-1] += last * reach / max(abs(last), 1e-6)
    return np.array(upper + lower[::-1]).view(np.float64).reshape(-1, 2)


def sample_sides(polygon: Polygon, fractions: Array) -> tuple[Array, Array]:
    """Return the points of the top and of the bottom at fractions of the text's length."""
    top, bottom = sides(polygon)
    travelled = np.cumsum([0, *np.hypot(*np.diff(top + bottom, axis=0).T)])
    at = fractions * travelled[-1]
    points = np.column_stack([np.interp(at, travelled, axis) for axis in (*top.T, *bottom.T)])
    return points[:, :2], points[:, 2:]


def section(polygon: Polygon, start: float, stop: float) -> Polygon:
    """Return the part of the text between two fractions of its length."""
    top, bottom = sample_sides(polygon, np.linspace(start, stop, max(len(polygon) // 2, 2)))
    return np.concatenate([top, bottom[::-1]])


def join(polygons: list[Polygon]) -> Polygon:
    """Return one polygon around words that follow one another in a line."""
    tops, bottoms = zip(*map(sides, polygons), strict=True)
    band = np.concatenate([*tops, np.concatenate(bottoms)[::-1]])
    dx, dy = polygons[-1].mean(axis=0) - polygons[0].mean(axis=0)
    boxes = [rectangle_along(band, a) for a in (math.atan2(dy, dx), direction(polygons[0]))]
    box = min(boxes, key=signed_area)
    curved = signed_area(band) < 0.6 * signed_area(box) and shapely.Polygon(band).is_valid
    return band if curved or len(polygons) == 1 else box


def shapes(polygons: list[Polygon]) -> Array:
    """Return Shapely geometries for the polygons, with any that cross themselves mended."""
    if not polygons:
        return np.empty(0, dtype=object)
    owners = np.repeat(np.arange(len(polygons)), [len(polygon) for polygon in polygons])
    made = shapely.polygons(shapely.linearrings(np.concatenate(polygons), indices=owners))
    broken = ~shapely.is_valid(made)
    made[broken] = shapely.make_valid(made[broken])
    return made


def intersections(first: Array, second: Array) -> Array:
    """Return the area that each of the ``first`` :func:`shapes` shares with each ``second``."""
    shared = np.zeros((len(first), len(second)))
    rows, columns = shapely.STRtree(second).query(first)
    shared[rows, columns] = shapely.area(shapely.intersection(first[rows], second[columns]))
    return shared
