"""The grey pictures that a colour photo is searched in."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2

from scenetext.core.arrays import Array, Image
from scenetext.core.errors import SceneTextError

MAX_PIXELS = 16_000_000


class Channel(NamedTuple):
    """A grey picture in which letters are dark, and the colour one that it is from."""

    name: str
    grey: Array
    image: Image
    scale: float


def shrink(image: Image, side: float) -> tuple[Image, float]:
    """Return a picture with a shorter side of at most ``side``, and its scale."""
    if side < 32:
        raise SceneTextError(f"the size to work at must be 32 pixels or more, not {side}")
    height, width = image.shape[:2]
    scale = min(1.0, side / min(height, width), math.sqrt(MAX_PIXELS / (height * width)))
    return rescale(image, scale, scale), scale


def rescale(image: Array, across: float, down: float) -> Array:
    """Scale by exactly these factors, halving first so that no pixel is skipped."""
    while max(across, down) <= 0.5 and min(image.shape[:2]) > 1:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        across, down = 2 * across, 2 * down
    if across == down == 1 or min(image.shape[1] * across, image.shape[0] * down) < 1:
        return image
    return cv2.resize(image, None, fx=across, fy=down)


def channels(image: Image, side: float) -> Iterator[Channel]:
    """Yield brightness and two colour differences, each with its negative.

    The colours come at half the size, and at twice the contrast.
    """
    picture, scale = shrink(image, side)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    yield Channel("brightness", grey, picture, scale)
    yield Channel("negative brightness", ~grey, picture, scale)
    if min(grey.shape) >= 32:
        half = rescale(picture, 0.5, 0.5)
        colours = cv2.split(cv2.cvtColor(half, cv2.COLOR_RGB2YCrCb))[1:]
        for name, colour in zip(("redness", "blueness"), colours, strict=True):
            strong = cv2.addWeighted(colour, 2, colour, 0, -128)
            yield Channel(name, strong, half, scale / 2)
            yield Channel(f"negative {name}", ~strong, half, scale / 2)
