"""Cutting words out of pictures."""

from collections.abc import Iterator

import cv2
import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Image, Polygon

_MAX_WIDTH = 16_000  # OpenCV's remapping stops at 32,767


def resize(image: Image, width: int, height: int) -> Image:
    """Resize, averaging the pixels that merge."""
    shrinks = width < 0.7 * image.shape[1] or height < 0.7 * image.shape[0]
    if shrinks and (width > image.shape[1] or height > image.shape[0]):
        smaller = min(width, image.shape[1]), min(height, image.shape[0])
        image, shrinks = cv2.resize(image, smaller, interpolation=cv2.INTER_AREA), False
    method = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    return cv2.resize(image, (width, height), interpolation=method)


def halvings(image: Image, smallest: int) -> Iterator[tuple[Image, float]]:
    """Yield a picture and its scale, halving both until a side is ``smallest`` or less."""
    scale = 1.0
    yield image, scale
    while min(image.shape[:2]) > smallest:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale /= 2
        yield image, scale


def surroundings(
    image: Image, polygon: Polygon, margin: float, scale: float = 1.0
) -> tuple[Image, Polygon]:
    """Return the scaled part of a picture within ``margin`` pixels of a polygon, and the polygon
    in that part's coordinates."""
    limits = np.array(image.shape[1::-1])
    start = np.clip(np.floor(polygon.min(axis=0) - margin), 0, limits - 1).astype(int)
    stop = np.clip(np.ceil(polygon.max(axis=0) + margin), start + 1, limits).astype(int)
    scaled = np.maximum(np.rint((stop - start) * scale), 1).astype(int)
    part = resize(image[start[1] : stop[1], start[0] : stop[0]], *scaled.tolist())
    return part, (polygon - start) * scaled / (stop - start)


def straighten(image: Image, polygon: Polygon, max_height: int = 64) -> Image:
    """Return the text inside a polygon as a level crop, at most ``max_height`` pixels high.

    A quadrilateral is undone as a perspective view, and a curved polygon is unrolled along its
    length. Parts outside the picture repeat its edge.
    """
    length, tall = geometry.size(polygon)
    scale = min(1.0, max_height / max(tall, 1.0), _MAX_WIDTH / max(length, 1.0))
    width, height = max(round(length * scale), 1), max(round(tall * scale), 1)
    image, polygon = surroundings(image, polygon, 2, scale)
    polygon = polygon - 0.5  # OpenCV puts whole numbers at the centres of pixels
    if len(polygon) == 4 and cv2.isContourConvex(polygon.astype(np.float32)):
        corners = geometry.rectangle(0, 0, width, height) - 0.5
        view = cv2.getPerspectiveTransform(corners.astype(np.float32), polygon.astype(np.float32))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            image, view, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
    top, bottom = geometry.sample_sides(polygon, (np.arange(width) + 0.5) / width)
    rows = ((np.arange(height) + 0.5) / height)[:, None, None]
    grid = (top + (bottom - top) * rows).astype(np.float32)
    return cv2.remap(image, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
