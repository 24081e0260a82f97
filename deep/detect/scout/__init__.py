"""PSENet, run only where a small network suspects text."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np

from scenetext.core.arrays import Array, Image
from scenetext.core.cores import cores_at_hand, side_by_side
from scenetext.core.probabilities import sigmoid
from scenetext.core.stages import recorded
from scenetext.data.store import Weights, WeightsPath
from scenetext.deep.detect import pyramid
from scenetext.deep.detect.detector import Patch
from scenetext.deep.detect.psenet import PSENet
from scenetext.deep.detect.scout.search_areas import CELL, LARGE, Window, cover, mark, overflow
from scenetext.deep.detect.scout.stages import draw_stages
from scenetext.deep.method import Config, Module
from scenetext.deep.runtime import Runner

_FEW = 64  # cells; a level that has no more is searched whole
_ROUNDS = 3
_CUT = 1.5  # where the smallest kernel has this logit at an edge, a word is cut off

_Job: TypeAlias = tuple[int, Window]  # with the number of its level


class Scout(PSENet):
    """Most of a photo holds no text. A network that costs far less than ``psenet`` looks
    at each level of the pyramid at half its size, and marks the cells that may hold words of a
    height to suit that level. PSENet then runs on windows around those cells alone, and a window
    grows wherever a word runs out of it.

    The design is ours, after the cascades of Viola and Jones (2001).

    Parameters
    ----------
    threshold
        The least confidence of a region: the mean probability of text over its pixels.
    suspicion
        The least probability of text for which a cell is searched. At 0 the whole picture is. By
        default 0.5, or 0.6 for ``scout-everyday``.
    weights
        A file from ``scenetext train scout``; by default the shipped one.
    device, threads
        ``cpu``, ``cuda`` or ``cuda:N``, and how many CPU threads to use.
    """

    method = "scout"
    suspicion: float = 0.5

    def __init__(
        self,
        *,
        threshold: float | None = None,
        suspicion: float | None = None,
        weights: WeightsPath | Weights = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        super().__init__(threshold=threshold, weights=weights, device=device, threads=threads)
        self.suspicion = self.suspicion if suspicion is None else suspicion

    def _prepare(self) -> None:
        self._runners = cache(self._runner)
        self._run = self._runners("forward", 1)

    @staticmethod
    def build(config: Config) -> Module:
        from scenetext.deep.detect.scout.network import ScoutNetwork

        return ScoutNetwork()

    def patches(self, picture: Image) -> Iterator[Patch]:
        levels, scales = zip(*pyramid.levels(picture), strict=True)
        chances = [self._suspect(levels, index) for index in range(len(levels))]
        marks = [mark(level, self.suspicion) for level in chances]
        found: dict[_Job, Patch] = {}
        for _ in range(_ROUNDS):
            jobs = [(level, window) for level, some in enumerate(marks) for window in cover(some)]
            found = {job: found[job] for job in jobs if job in found}
            new = self._search(levels, scales, [job for job in jobs if job not in found])
            for (level, window), patch in new.items():
                overflow(marks[level], window, patch.maps[0][0] > _CUT)
            found |= new
            if not new:
                break
        if (stages := recorded()) is not None:
            stages += draw_stages(picture, chances, jobs)
        return (found[job] for job in jobs)

    def _search(
        self, levels: Sequence[Image], scales: Sequence[float], jobs: list[_Job]
    ) -> dict[_Job, Patch]:
        """Run PSENet: with all the cores on a window that would hold up the rest, else one each."""

        def search(job: _Job, run: Runner = self._run) -> Patch:
            level, window = job
            part, corner = (
                levels[level][window.cells(CELL)],
                (CELL * window.left, CELL * window.top),
            )
            maps = pyramid.run_tiled(run, part)
            return Patch(part, maps, scales[level], corner, self.decode(maps))

        jobs, threads = sorted(jobs, key=lambda job: -job[1].area), cores_at_hand(self._threads)
        share = 1.3 * sum(window.area for _, window in jobs) / threads
        large = sum(window.area > max(LARGE, share) for _, window in jobs)
        patches = [search(job, self._runners("forward", threads)) for job in jobs[:large]]
        patches += side_by_side(search, jobs[large:], threads)
        return dict(zip(jobs, patches, strict=True))

    def _suspect(self, levels: Sequence[Image], index: int) -> Array:
        """Return each cell's probability of holding a word that this level should find."""
        rows, columns = (-(-side // CELL) for side in levels[index].shape[:2])
        if rows * columns <= _FEW or index + 1 == len(levels):
            return np.ones((rows, columns), np.float32)
        survey = self._runners("survey", cores_at_hand(self._threads))
        logits = pyramid.run_tiled(survey, levels[index + 1])[0][min(index, 1)]
        below, beside = rows - logits.shape[0], columns - logits.shape[1]
        return sigmoid(cv2.copyMakeBorder(logits, 0, below, 0, beside, cv2.BORDER_REPLICATE))


class EverydayScout(Scout):
    """:class:`Scout`'s design and parameters, with networks of its own.

    ``scout`` knows English signs. These networks also learned pages, screens, plates, displays and
    other scripts, and to pass over tiles, bricks and grids.
    """

    method = "scout-everyday"
    suspicion = 0.6
    _lenience = 0.16
    _least_share = 0.4
