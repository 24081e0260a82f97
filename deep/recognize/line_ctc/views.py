"""Other ways to look at a line."""

import itertools
from collections.abc import Iterator

import cv2
import numpy as np

from scenetext.core.arrays import Array, Image
from scenetext.core.crops import resize, straighten
from scenetext.deep.recognize.views import levelled

_SPACINGS = 4
_LONGEST_CELL = 1.2  # in widths of its column


def others(crop: Image, level: bool) -> list[Image]:
    """Return a crop cut tighter and looser, which keeps characters at their places along it.

    Unless it is known to be ``level``, it is also made wider and narrower, and levelled.
    """
    height, width = crop.shape[:2]
    margin = max(height // 8, 1)
    looser = cv2.copyMakeBorder(crop, margin, margin, 0, 0, cv2.BORDER_REPLICATE)
    recut = [crop[height // 8 : height - height // 8], looser]
    if level:
        return recut
    stretched = [resize(crop, max(round(width * scale), 1), height) for scale in (1.45, 0.72)]
    return recut + stretched + levelled(crop)


def unbent(crop: Image) -> list[Image]:
    """Return a crop as though its word ran along an arch or a bowl, and along either diagonal."""
    height, width = crop.shape[:2]
    if not 0.7 * height < width < 3.2 * height:
        return []
    bands = []
    for thickness in 0.4, 0.6:
        # The outer edge runs from one side, over the middle of the top, to the other.
        thick = thickness * height
        angles = np.linspace(0.02, 1.5, 75)
        rises = width / 2 * np.tan(angles / 2) + thick * np.cos(angles)
        angle = angles[np.abs(rises - height).argmin()]
        radius, turns = width / 2 / np.sin(angle), np.linspace(-angle, angle, 9) * 1.06
        rays = np.column_stack([np.sin(turns), -np.cos(turns)])
        arch = np.add([*rays * radius, *rays[::-1] * (radius - thick)], (width / 2, radius))
        bands += [arch, (arch * (1, -1) + (0, height))[::-1]]
    return [straighten(crop, band) for band in bands] + levelled(crop)[:4:2]


def unstacked(crop: Image) -> Iterator[Image]:
    """Take a column of upright characters that was laid on its side, top to the left, and stand
    each character up again. They are cut apart at even spacings: first that which crosses the
    least ink, and then the next best."""
    height, width = crop.shape[:2]
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32)[
        height // 10 : height - height // 10
    ]
    ink = cv2.GaussianBlur(grey.std(axis=0)[None], (0, 0), max(height / 40, 0.5))[0]
    ink = (ink - ink.min()) / (np.ptp(ink) + 1e-6)
    start, stop = np.flatnonzero(ink >= 0.3 * ink.max())[[0, -1]].tolist()
    options = []
    for count in range(1, max(round(1.9 * (stop - start) / height), 1) + 1):
        pitch = (stop - start + 0.1 * height) / count
        reach = max(round(0.2 * pitch), 1)
        evenly = [
            max(round(start + pitch * (i + 1) - reach - 0.05 * height), 0) for i in range(count - 1)
        ]
        cuts = [x + int(ink[x : x + 2 * reach + 1].argmin()) for x in evenly if x < width]
        misfit = np.log(pitch / (0.92 * height)) ** 2
        options.append(((ink[cuts].mean() if cuts else 0.15) + 0.6 * misfit, cuts))
    first, last = max(start - height // 5, 0), min(stop + height // 5 + 1, width)
    for _, cuts in sorted(options)[:_SPACINGS]:
        yield _stood_up(crop, ink, sorted({first, *(x for x in cuts if first < x < last), last}))


def _stood_up(crop: Image, ink: Array, edges: list[int]) -> Image:
    """Of a long cell, only the part with the most ink is turned, or it would be squashed."""
    upright = crop.copy()
    for a, b in itertools.pairwise(edges):
        width = min(b - a, round(_LONGEST_CELL * len(crop)))
        left = a + int(np.convolve(ink[a:b], np.ones(width), "valid").argmax())
        cell = upright[:, left : left + width]
        cell[:] = resize(np.rot90(cell, -1).copy(), width, len(crop))
    return upright
