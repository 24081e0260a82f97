"""The tree of a picture's extremal regions, with descriptors that are updated as they merge."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy import uint64  # Numba need not ask whether such an index counts from the end

from scenetext.core.arrays import Array
from scenetext.core.kernels import kernel


class Tree(NamedTuple):
    """Every 4-connected component of ``grey <= level``, at every level where it changes.

    Children come before their parent, and the root, which is its own parent, last. The regions
    inside region ``n`` are those from ``first[n]`` up to ``n``, and ``pixels`` has the smallest
    region of each pixel. ``boxes`` are ``(left, top, right, bottom)``. ``perimeter`` counts pixel
    sides, ``euler`` is one less the holes, and ``crossings`` sums over the rows how often each
    enters or leaves the region.
    """

    parent: Array
    level: Array
    first: Array
    pixels: Array
    area: Array
    boxes: Array
    perimeter: Array
    euler: Array
    crossings: Array

    def mask(self, region: int) -> Array:
        """Return which pixels a region holds."""
        return (self.pixels >= self.first[region]) & (self.pixels <= region)


def component_tree(grey: Array) -> Tree:
    """Return the tree of the dark regions of an 8-bit picture, in time linear in its pixels."""
    if grey.dtype != np.uint8 or grey.ndim != 2 or not grey.size:
        raise ValueError("the component tree takes a grey picture of uint8")
    framed = cv2.copyMakeBorder(grey.astype(np.int16), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=-1)
    parent, level, pixels = _flood(framed, _shores(np.ascontiguousarray(grey)))
    first, boxes, counts = _accumulate(parent, pixels)
    area, across, down, squares = counts.T
    perimeter, euler = 4 * area - 2 * (across + down), area - across - down + squares
    return Tree(
        parent, level, first, pixels, area.copy(), boxes, perimeter, euler, 2 * (area - across)
    )


@kernel
def _shores(grey: Array) -> Array:
    """Return how many pixels are darker than each shade. Four tallies do not wait on each other."""
    shades, tallies = grey.ravel(), np.zeros((4, 257), np.int64)
    for at in range(len(shades)):
        tallies[at & 3, uint64(shades[at]) + uint64(1)] += 1
    return tallies.sum(axis=0).cumsum()


@kernel
def _flood(framed: Array, starts: Array) -> tuple[Array, Array, Array]:
    """Flood the picture from a corner, always at the lowest pixel on the shore (Nistér and
    Stewénius 2008). A stack holds the regions that are still rising.

    The picture is ``framed`` by -1, and each shade's part of the shore ``starts`` where given.
    """
    height, width, row = len(framed) - 2, framed.shape[1] - 2, framed.shape[1]
    size = height * width
    unseen = framed.ravel()
    tops, shore = starts.copy(), np.empty(size, np.int32)
    owner = np.empty(len(unseen), np.int32)
    parent, level = np.empty(size, np.int32), np.empty(size, np.int32)
    number = np.empty(size, np.int32)  # a region's place in the order of finishing
    stack = np.empty(257, np.int64)
    pixel, depth, made, finished = row + 1, 0, 1, 0
    now = np.int64(unseen[pixel])
    unseen[pixel], stack[0], level[0] = -1, 0, now
    while True:
        sank = False
        for step in (1, -1, row, -row):
            other = pixel + step
            value = np.int64(unseen[uint64(other)])
            if value < 0:
                continue
            unseen[uint64(other)] = -1
            if value < now:
                shore[tops[now]] = pixel
                tops[now] += 1
                pixel, now, sank = other, value, True
                depth += 1
                stack[depth], level[made] = made, value
                made += 1
                break
            shore[uint64(tops[uint64(value)])] = other
            tops[uint64(value)] += 1
        if sank:
            continue
        owner[uint64(pixel)] = stack[uint64(depth)]
        while now < 256 and tops[uint64(now)] == starts[uint64(now)]:
            now += 1
        if now > level[uint64(stack[uint64(depth)])]:
            region = stack[depth]
            number[region], parent[region] = finished, region
            finished += 1
            if now == 256:
                break
            if depth and level[stack[depth - 1]] == now:
                depth -= 1
            else:
                stack[depth], level[made] = made, now
                made += 1
            parent[region] = stack[depth]
        tops[uint64(now)] -= 1
        pixel = np.int64(shore[uint64(tops[uint64(now)])])
    parents, levels = np.empty(made, np.int32), np.empty(made, np.int32)
    for region in range(made):
        parents[number[region]], levels[number[region]] = number[parent[region]], level[region]
    pixels = np.empty((height, width), np.int32)
    for y in range(height):
        for x in range(width):
            pixels[y, uint64(x)] = number[uint64(owner[uint64((y + 1) * row + x + 1)])]
    return parents, levels, pixels


@kernel
def _accumulate(parent: Array, pixels: Array) -> tuple[Array, Array, Array]:
    """Count each region's pixels, pairs across and down, and full 2×2 squares.

    Each belongs to the smallest region that holds all of it, so a pixel or a merge is an addition.
    """
    height, width = pixels.shape
    counts = np.zeros((len(parent), 4), np.int32)
    boxes = np.zeros((len(parent), 4), np.int32)
    first = np.empty(len(parent), np.int32)
    for region in range(len(parent)):
        first[region], boxes[region, 0], boxes[region, 1] = region, width, height
    for y in range(height):
        row, above, left, corner = pixels[y], pixels[max(y - 1, 0)], uint64(0), uint64(0)
        for x in range(width):
            own = uint64(row[uint64(x)])
            top = max(own, uint64(above[uint64(x)]))
            counts[own, 0] += 1
            boxes[own, 0], boxes[own, 1] = min(boxes[own, 0], x), min(boxes[own, 1], y)
            boxes[own, 2], boxes[own, 3] = max(boxes[own, 2], x + 1), y + 1
            counts[max(own, left), 1] += x > 0
            counts[top, 2] += y > 0
            counts[max(top, corner), 3] += x > 0 and y > 0
            left, corner = own, top
    for child in range(len(parent) - 1):
        holder = parent[child]
        first[holder] = min(first[holder], first[child])
        for k in range(4):
            counts[holder, k] += counts[child, k]
        for k in range(2):
            boxes[holder, k] = min(boxes[holder, k], boxes[child, k])
            boxes[holder, k + 2] = max(boxes[holder, k + 2], boxes[child, k + 2])
    return first, boxes, counts
