"""The parts of a picture that are worth a closer look."""

from typing import NamedTuple

import cv2
import numpy as np

from scenetext.core.arrays import Array

CELL = 16  # pixels
LARGE = 250  # cells
_FRINGE = 0.2


class Window(NamedTuple):
    """A rectangle of cells."""

    left: int
    top: int
    right: int
    bottom: int

    def cells(self, size: int = 1) -> tuple[slice, slice]:
        """Return its rows and columns in an array that has ``size`` of each for a cell."""
        return np.s_[self.top * size : self.bottom * size, self.left * size : self.right * size]

    @property
    def area(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)


def mark(chances: Array, least: float) -> Array:
    """Mark each cell as likely as ``least``, and the fainter ones that are joined to it.

    A large window would be dear to search twice, so it gets room to spare from the start.
    """
    count, labels = cv2.connectedComponents((chances >= _FRINGE * least).view(np.uint8))
    kept = np.zeros(count, np.uint8)
    kept[labels[chances >= least]] = 1
    marked = kept[labels]
    for window in cover(marked):
        if window.area > LARGE:
            left, top, right, bottom = window
            marked[max(top - 1, 0) : bottom + 1, max(left - 2, 0) : right + 2] = 1
    return marked


def cover(marked: Array) -> list[Window]:
    """Return rectangles that hold every marked cell, and do not touch one another."""
    mask, before = marked.astype(np.uint8), -1
    while True:
        stats = cv2.connectedComponentsWithStats(mask, connectivity=4)[2][1:, :4].tolist()
        windows = [Window(x, y, x + width, y + height) for x, y, width, height in stats]
        if len(windows) in (before, 1):
            return windows
        before = len(windows)
        for window in windows:
            mask[window.cells()] = 1


def overflow(marked: Array, window: Window, text: Array) -> None:
    """Mark more cells wherever ``text``, a mask of the window, runs up to one of its edges.

    A word is likelier to go on sideways than upwards or downwards, so it gets more room that way.
    """
    left, top, right, bottom = window
    for edge, columns in (
        (text[:, 0], np.s_[max(left - 3, 0) : left]),
        (text[:, -1], np.s_[right : right + 3]),
    ):
        if rows := _reach(edge, top, bottom):
            marked[rows, columns] = True
    for edge, rows in (
        (text[0], np.s_[max(top - 1, 0) : top]),
        (text[-1], np.s_[bottom : bottom + 1]),
    ):
        if along := _reach(edge, left, right):
            marked[rows, along] = True


def _reach(edge: Array, start: int, stop: int) -> slice | None:
    """Return the cells that a mask's true values span, where it runs from ``start`` to ``stop``."""
    cells = start + np.flatnonzero(edge) * (stop - start) // len(edge)
    return slice(cells[0], cells[-1] + 1) if len(cells) else None
