"""How a word crop is presented to a network, in training and in use alike."""

import math

import cv2
import numpy as np

from scenetext.core.arrays import Array, Image
from scenetext.core.crops import resize

HEIGHT = 32
_IDENTITY = np.eye(3)
_MAX_WIDTH = 32_000  # some 2,000 characters; bounds the memory that a sliver takes


def input_width(crop: Image, stretch: float = 1.0) -> int:
    """Return the width to read a crop at: a multiple of 16 that grows with its aspect ratio.

    Squarish crops are widened, since they often hold a long word on a slant or a curve.
    """
    aspect = crop.shape[1] / crop.shape[0]
    return min(16 * max(2, round(HEIGHT * (1.1 + 0.7 * aspect) * stretch / 16)), _MAX_WIDTH)


def prepare(crop: Image, width: int, height: int = HEIGHT) -> Array:
    """Return the crop at the network's height, with zero mean and a standard contrast."""
    resized = resize(crop, width, height)
    mean, spread = cv2.meanStdDev(resized)
    gain = 1 / (math.hypot(*spread.ravel().tolist()) / math.sqrt(3) + 2)
    return cv2.transform(resized.astype(np.float32), np.hstack([_IDENTITY, -mean]) * gain)
