"""Other ways to look at a crop that reads badly as it is."""

import math

import cv2
import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Image
from scenetext.core.crops import straighten


def recut(crop: Image) -> list[Image]:
    """Return the crop cut looser and tighter."""
    height = len(crop)
    margin, trim = max(height // 10, 1), height // 7
    return [
        cv2.copyMakeBorder(crop, *[margin] * 4, cv2.BORDER_REPLICATE),
        crop[trim : height - trim],
    ]


def levelled(crop: Image) -> list[Image]:
    """Return a squarish or tall crop as though its word ran along a diagonal, or up or down it."""
    (height, width), views = crop.shape[:2], []
    if width < 2 * height:
        length, thickness = 0.95 * math.hypot(width, height), 0.55 * min(width, height)
        for sign in 1, -1:
            angle, drop = sign * math.atan2(height, width), sign * 0.2 * height
            turned = geometry.rotated_rectangle((width / 2, height / 2), length, thickness, angle)
            sheared = geometry.rectangle(0, 0.2 * height, width, 0.8 * height)
            sheared[:, 1] += -drop, drop, drop, -drop
            views += [straighten(crop, turned), straighten(crop, sheared)]
    if width < height:
        views += [np.ascontiguousarray(np.rot90(crop, quarters)) for quarters in (1, 3)]
    return views
