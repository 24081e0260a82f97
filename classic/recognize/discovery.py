"""Finding strokelets by discriminative clustering (Singh, Gupta and Efros 2012)."""

import numpy as np
import scipy.linalg
from sklearn.cluster import MiniBatchKMeans

from scenetext.classic.classifiers import gram
from scenetext.classic.recognize.strokelets import Parts, patches
from scenetext.core.arrays import Array


def discover(rows: Array, centred: Array, size: tuple[int, int], count: int, seed: int) -> Parts:
    """Return parts of one size, from windows of which some are ``centred`` on a character.

    Clusters of patches become detectors, each against all patches. A detector's strongest firings
    on the other half of the data become its new cluster, and so on. Those that end up firing most
    on characters, and not between them, are kept.
    """
    rng = np.random.default_rng(seed)
    cut = patches(rows, size)
    places = rng.integers(cut.shape[1:3], size=(2, len(cut), 2))
    first, second = (cut[np.arange(len(cut)), *place.T] for place in places)
    halves, mean = [first[centred], second[centred]], first.mean(axis=0)
    spread = np.cov(first.T)
    inverse = np.linalg.inv(spread + np.trace(spread) / len(spread) * np.eye(len(spread)))
    clusters = MiniBatchKMeans(3 * count // 2, n_init=1, random_state=seed).fit(halves[0])
    centres = clusters.cluster_centers_
    for turn in range(1, 5):
        weights = inverse @ (centres - mean).T
        weights /= np.sqrt(np.einsum("ik,ij,jk->k", weights, spread, weights, optimize=True))
        half = halves[turn % 2]
        scores = (half - mean) @ weights
        scores[scores < scores.max(axis=1, keepdims=True)] -= 1.5  # keeps the clusters apart
        top = np.argsort(-scores, axis=0)[: max(len(half) // count // 4, 3)]
        centres = half[top].mean(axis=0)
    strong = (first - mean) @ weights > 2
    purity = (strong[centred].sum(axis=0) + 1) / (strong.sum(axis=0) + 2)
    weights = weights[:, np.argsort(-purity)[:count]]
    detectors = np.vstack([weights, -mean @ weights]).astype(np.float32)

    chunks = np.array_split(rows, len(rows) // 500 + 1)
    fired = np.concatenate([Parts(detectors, np.empty(0)).fire(c, size)[0] for c in chunks])
    tallies = np.ones((2, *fired.shape[1:], count))
    down, across = np.indices(fired.shape[1:])
    np.add.at(tallies, (centred.astype(int)[:, None, None], down, across, fired), 1)
    tallies /= tallies.sum(axis=3, keepdims=True)
    return Parts(detectors, np.log(tallies[1] / tallies[0]).astype(np.float32))


def discriminants(rows: Array, labels: Array) -> Array:
    """Return the directions along which classes lie farthest apart, as columns."""
    classes, sizes = np.unique(labels, return_counts=True)
    means = np.stack([rows[labels == label].mean(axis=0, dtype=float) for label in classes])
    within = (gram(rows) - means.T @ (means * sizes[:, None])) / len(rows)
    within += np.diag(0.02 * within.diagonal() + 1e-6)
    wanted = len(within) - len(classes) + 1, len(within) - 1
    axes = scipy.linalg.eigh(np.cov(means.T), within, subset_by_index=wanted)[1]
    return axes.astype(np.float32)
