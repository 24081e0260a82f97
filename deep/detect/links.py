"""Links between neighbouring cells, and the groups that they join."""

import numpy as np
from scipy import sparse

from scenetext.core.arrays import Array

#: Rows and columns to each neighbour. The way back along link ``k`` is link ``7 - k``.
STEPS = np.array([(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])


def neighbours(values: Array, rows: Array, columns: Array) -> Array:
    """Return the ``(N, 8)`` values around cells, with 0 beyond the edge."""
    return np.pad(values, 1)[rows[:, None] + 1 + STEPS[:, 0], columns[:, None] + 1 + STEPS[:, 1]]


def mutual(numbers: Array, rows: Array, columns: Array, links: Array) -> tuple[Array, Array]:
    """Return the pairs of neighbouring cells, and the mean of their two links to each other.

    ``numbers`` counts the cells from 1 in the order of the ``(N, 8)`` ``links``.
    """
    others = neighbours(numbers, rows, columns)[:, :4]
    cells, ways = np.nonzero(others)
    others = others[cells, ways] - 1
    return np.column_stack([cells, others]), (links[cells, ways] + links[others, 7 - ways]) / 2


def groups(count: int, pairs: Array) -> list[Array]:
    """Return the indices in each connected component of a graph."""
    graph = sparse.coo_array((np.ones(len(pairs), bool), pairs.T), (count, count))
    labels = sparse.csgraph.connected_components(graph, directed=False)[1]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if count else []
