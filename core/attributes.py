"""The pyramidal histogram of characters (Almazán et al. 2014)."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from scenetext.core import ngrams
from scenetext.core.arrays import Array

#: The start and stop of each half, third, quarter and fifth of a word.
REGIONS = np.array([(k / n, (k + 1) / n) for n in (2, 3, 4, 5) for k in range(n)])
SIZE = len(REGIONS) * len(ngrams.SYMBOLS)


@cache
def _occupancy(length: int) -> tuple[Array, Array]:
    """Return the regions and characters that share half of the smaller of the two."""
    edges = np.arange(length + 1) / max(length, 1)
    shared = np.minimum(REGIONS[:, 1:], edges[1:]) - np.maximum(REGIONS[:, :1], edges[:-1])
    regions, places = np.nonzero(shared > np.minimum(np.diff(edges), np.diff(REGIONS)) / 2 - 1e-9)
    return regions * len(ngrams.SYMBOLS), places


def phoc(texts: Sequence[str]) -> Array:
    """Return a row for each text, with 1 for each region and symbol that lies in it."""
    rows = np.zeros((len(texts), SIZE), np.float32)
    for row, codes in zip(rows, map(ngrams.encode, texts), strict=True):
        starts, places = _occupancy(len(codes))
        row[starts + codes[places]] = 1
    return rows
