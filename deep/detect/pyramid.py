"""Finding words of every size with a network that knows one range of sizes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from scenetext.core import geometry
from scenetext.core.arrays import Array, Image
from scenetext.core.crops import halvings
from scenetext.core.results import Region
from scenetext.deep.runtime import Runner

_TILE, _OVERLAP = 1280, 96
_LEAST_HEIGHT = 16  # in a halved level; the level before it saw such a word better


class Candidate(NamedTuple):
    """A region in the photo's coordinates, and the scale of the level that found it."""

    region: Region
    scale: float

    @property
    def height(self) -> float:
        """How high the word is at its own level."""
        return min(geometry.size(self.region.polygon)) * self.scale


def levels(image: Image) -> Iterator[tuple[Image, float]]:
    """Yield the picture and its halvings, down to where a word as high as itself is legible."""
    return halvings(image, 44)


def run_tiled(run: Runner, image: Image) -> list[Array]:
    """Return a network's maps for a picture of any size, in memory that the size barely affects."""
    wholes: list[Array] = []
    for (top, bottom), (y0, y1) in _spans(image.shape[0]):
        for (left, right), (x0, x1) in _spans(image.shape[1]):
            tile = image[y0:y1, x0:x1]
            below, beside = -tile.shape[0] % 16, -tile.shape[1] % 16
            if below or beside:
                tile = cv2.copyMakeBorder(
                    tile, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=_edge(tile)
                )
            for index, (maps,) in enumerate(run(tile[None].astype(np.float32))):
                stride = len(tile) // maps.shape[1]
                if index == len(wholes):
                    shape = (math.ceil(side / stride) for side in image.shape[:2])
                    wholes.append(np.empty((len(maps), *shape), maps.dtype))
                part = wholes[index][
                    :, top // stride : -(-bottom // stride), left // stride : -(-right // stride)
                ]
                found = maps[:, (top - y0) // stride :, (left - x0) // stride :]
                part[:] = found[:, : part.shape[1], : part.shape[2]]
    return wholes


def _edge(image: Image) -> list[float]:
    """Return the median colour of the bottom and the right side."""
    colours = np.sort(np.concatenate([image[-1], image[:, -1]]).T, kind="stable")
    return colours[:, colours.shape[1] // 2].tolist()


def _spans(size: int) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Split a side evenly; yield each part, and the same part with its overlap."""
    step = 16 * math.ceil(size / math.ceil(size / _TILE) / 16)
    for start in range(0, size, step):
        yield (start, min(start + step, size)), (max(start - _OVERLAP, 0), start + step + _OVERLAP)


def merge(candidates: list[Candidate], best_height: float = 34) -> list[Region]:
    """Keep one region for each word: from the level that is surest and saw it at a good size."""

    def priority(candidate: Candidate) -> float:
        misfit = abs(math.log2(max(candidate.height, 1) / best_height))
        return 0.06 * misfit - candidate.region.confidence

    ranked = sorted(
        (c for c in candidates if c.scale == 1 or c.height >= _LEAST_HEIGHT), key=priority
    )
    shapes = geometry.shapes([candidate.region.polygon for candidate in ranked])
    areas = shapely.area(shapes)
    tree = shapely.STRtree(shapes)
    kept = np.zeros(len(ranked), bool)
    for index, shape in enumerate(shapes):
        rivals = [
            j for j in tree.query(shape) if kept[j] and ranked[j].scale != ranked[index].scale
        ]
        shared = shapely.area(shapely.intersection(shape, shapes[rivals]))
        kept[index] = shared.sum() < 0.4 * areas[index] and (shared < 0.6 * areas[rivals]).all()
    return [candidate.region for candidate, keep in zip(ranked, kept, strict=True) if keep]
