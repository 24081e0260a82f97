"""The targets and loss of :class:`~scenetext.deep.detect.scout.Scout`."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from random import Random
from typing import ClassVar

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.core import geometry
from scenetext.core.arrays import Array, Polygon
from scenetext.core.errors import SceneTextError
from scenetext.data.runs import Run
from scenetext.data.store import Weights, load_weights, read_weights
from scenetext.deep.detect.mosaics import SIDE, Mosaic, Mosaics
from scenetext.deep.detect.psenet import recipe as psenet_recipe
from scenetext.deep.detect.psenet.network import PSENetNetwork
from scenetext.deep.detect.recipe import DetectorRecipe
from scenetext.deep.detect.scout.network import ScoutNetwork
from scenetext.deep.detect.scout.search_areas import CELL
from scenetext.deep.detect.trunks import MEAN, SPREAD, MobileNetTrunk, standardize
from scenetext.deep.networks.blocks import freeze
from scenetext.deep.networks.packing import unpack
from scenetext.deep.training import variation
from scenetext.deep.training.quantization import optimize
from scenetext.deep.training.recipe import Recipe
from scenetext.deep.training.replay import Rows

_FRESH, _REPEATED = 6, 6  # mosaics in a batch
#: For the full-size level and for a halved one: the heights of words that are to be marked, and
#: around those, the heights that may be. A level that is left a word is sure to see it better.
_HEIGHTS = ((0, 7, 50, 62), (11, 17, 50, 62))
_DENSE = "pyramid|^/head|^/output"  # the layers above the MobileNet
_FINE = 4  # pixels
_PIECES = (1, 1), (1, 1), (1, 1), (2, 1), (2, 2), (4, 2)  # rows and columns


def targets(mosaic: Mosaic) -> Array:
    """Return the labels and weights of each cell, as ``(2, len(_HEIGHTS), rows, columns)``.

    A cell that lies well inside a word is to be marked, and one that a word only grazes may be. A
    small word weighs more for each cell, since it has fewer chances to be noticed.
    """
    maps = np.zeros((3, len(_HEIGHTS), SIDE // _FINE, SIDE // _FINE), np.float32)
    for tile in mosaic.tiles:
        rows, columns = (slice(s.start // _FINE, s.stop // _FINE) for s in tile.window)
        shapes = [(w.polygon, True) for w in tile.words] + [(p, False) for p in tile.ignored]
        for polygon, labelled in shapes:
            length, height = sorted(geometry.size(polygon), reverse=True)
            for channel, (least, low, high, most) in enumerate(_HEIGHTS):
                wanted, weight, allowed = maps[:, channel, rows, columns]
                if least <= height <= most:
                    _fill(allowed, polygon, 1)
                if labelled and low <= height <= high:
                    _fill(wanted, polygon, 1)
                    _fill(weight, polygon, min(max(30 / (length * height) ** 0.5, 0.7), 2.5))
    cells = maps.reshape(3, len(_HEIGHTS), SIDE // CELL, CELL // _FINE, SIDE // CELL, -1)
    inside = cells[0].mean(axis=(2, 4)) > 0.3
    weight, grazed = cells[1:].max(axis=(3, 5))
    return np.stack([inside, np.where(inside, weight, 1 - grazed)], dtype=np.float32)


def _fill(cells: Array, polygon: Polygon, value: float) -> None:
    cv2.fillPoly(cells, [np.rint(polygon * 8 / _FINE - 4).astype(np.int32)], value, shift=3)


def _half(mosaic: Mosaic) -> Array:
    return cv2.resize(mosaic.image, (SIDE // 2, SIDE // 2), interpolation=cv2.INTER_AREA)


def halfway(first: dict[str, Array], second: dict[str, Array]) -> dict[str, Array]:
    """Return the mean of two sets of weights for one network."""
    return {
        name: ((a.astype(np.float32) + second[name]) / 2).astype(a.dtype)
        if a.dtype.kind == "f"
        else a
        for name, a in first.items()
    }


def _recoloured(pictures: Tensor) -> Tensor:
    varied = variation.recoloured(standardize(pictures), inverted=0.12) * SPREAD + MEAN
    return varied.clamp(0, 255).contiguous(memory_format=torch.channels_last)


def _recut(pictures: Tensor, maps: Tensor) -> tuple[Tensor, Tensor]:
    """Warp pictures with their maps, and cut them into pieces as small as PSENet's windows."""
    grid = variation.distortion(pictures, 0.25, 0.25, 0.2, 0.5)
    pictures, maps = variation.warped(pictures, grid), variation.warped(maps, grid, "zeros")
    maps[:, :-1].round_()
    rows, columns = _PIECES[int(torch.randint(len(_PIECES), ()))]

    def cut(whole: Tensor) -> Tensor:
        pieces = whole.unflatten(3, (columns, -1)).unflatten(2, (rows, -1))
        return pieces.permute(0, 2, 4, 1, 3, 5).flatten(0, 2)

    return cut(pictures), cut(maps)


class ScoutRecipe(Recipe[Rows]):
    """From scratch, the PSENet is the shipped one. It learns only from a user's own pictures."""

    method = "scout"
    datasets = DetectorRecipe.datasets
    rate = 3e-3
    clip = 3.0
    replays = True
    network: ScoutNetwork

    def __init__(self, run: Run, start: Weights | None) -> None:
        if run.backbone:
            raise SceneTextError(f"{self.method} has no choice of backbone")
        self._corpus, self.network = run.corpus, ScoutNetwork()
        self.config = start.config if start else {}
        if start:
            unpack(start, self.network)
        else:
            self._begin()
        if not run.corpus.own:
            freeze(self._frozen())

    def _begin(self) -> None:
        psenet = unpack(self.inherit("psenet"), PSENetNetwork(None))
        self.network.load_state_dict(psenet.state_dict(), strict=False)

    def _frozen(self) -> nn.Module:
        """Return the layers that public data leaves as they are."""
        return nn.ModuleList([self.network.trunk, self.network.head, self.network.output])

    @property
    def _psenet_learns(self) -> bool:
        return self.network.output.weight.requires_grad

    @cached_property
    def _mosaics(self) -> Mosaics:
        return Mosaics(self._corpus) if self._corpus.own else self._public_mosaics()

    def _public_mosaics(self) -> Mosaics:
        return Mosaics(self._corpus, background=0.45)

    def _row(self, mosaic: Mosaic) -> dict[str, Array]:
        row = {"halves": _half(mosaic), "cells": targets(mosaic)}
        if self._psenet_learns:
            kernels = psenet_recipe.mosaic_targets(mosaic).astype(np.float16)
            row |= {"pictures": mosaic.image, "kernels": kernels}
        return row

    def batches(self, rng: Random) -> Iterator[Rows]:
        """Mosaics cost more to make than the scout takes to learn from them, so if it learns alone
        they come back."""
        recent = deque[dict[str, Array]](maxlen=1500)
        while True:
            fresh = [self._mosaics.sample(rng) for _ in range(_FRESH)]
            if rng.random() < 0.4:  # what the scout misses is lost, so it also learns faint text
                image, gain = fresh[0].image, rng.uniform(0.12, 0.5)
                cv2.convertScaleAbs(image, image, gain, rng.uniform(0, 255) * (1 - gain))
            rows = list(map(self._row, fresh))
            if not self._psenet_learns:
                recent += rows
                rows += rng.choices(recent, k=_REPEATED)
            yield Rows.of(**{name: np.stack([row[name] for row in rows]) for name in rows[0]})

    def loss(self, batch: Rows, device: torch.device) -> Tensor:
        batch = batch.to(device)
        halves, cells = batch["halves"].float(), batch["cells"]
        if batch.replayed:
            halves = _recoloured(halves.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        logits = self.network.survey(halves)
        total = 4 * functional.binary_cross_entropy_with_logits(logits, cells[:, 0], cells[:, 1])
        if not self._psenet_learns:
            return total
        pictures, maps = batch["pictures"].float().permute(0, 3, 1, 2), batch["kernels"].float()
        if batch.replayed:
            pictures, maps = _recut(pictures, maps)
            pictures = _recoloured(pictures)
        (kernels,) = self.network.predict(self.network.trunk(pictures))
        return total + psenet_recipe.loss(kernels, maps)

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        return dict.fromkeys(("forward", "survey"), (torch.zeros(1, 64, 96, 3),))

    def _packed(self) -> dict[str, Array]:
        return super().arrays()

    def arrays(self) -> dict[str, Array]:
        """All runs in 8 bits but the MobileNet, which would gain nothing."""
        arrays, batches = self._packed(), islice(self.batches(Random(0)), 6)
        halves = [batch["halves"].float().numpy() for batch in batches]
        finds = optimize(arrays, "forward", halves, _DENSE)
        return arrays | finds | optimize(arrays, "survey", halves)


class EverydayRecipe(ScoutRecipe):
    """From scratch it starts as the shipped ``scout``, and both networks learn.

    After a run on public data, what is stored lies halfway between its start and its end. That
    keeps nearly all of the gain on new kinds of picture, and nearly all of the skill on the old
    (Wortsman et al. 2022, WiSE-FT).
    """

    method = "scout-everyday"
    datasets: ClassVar[dict[str, float]] = {
        **{"icdar2015": 0.34, "total_text": 0.22, "icdar2013": 0.06},
        **{"msra_td500": 0.22, "funsd": 0.11, "sroie": 0.05},
    }

    def __init__(self, run: Run, start: Weights | None) -> None:
        super().__init__(run, start)
        if run.start:
            self._start = None if run.corpus.own else read_weights(run.start[self.method])
        else:
            self._start, self.rate = load_weights("scout"), 7e-4

    def _begin(self) -> None:
        unpack(self.inherit("scout"), self.network)

    def _packed(self) -> dict[str, Array]:
        arrays = super()._packed()
        return halfway(arrays, self._start.arrays) if self._start else arrays

    def _frozen(self) -> nn.Module:
        assert isinstance(self.network.trunk, MobileNetTrunk)
        return self.network.trunk.early()

    def _public_mosaics(self) -> Mosaics:
        mosaics = Mosaics(self._corpus, background=0.25, everyday=True)
        mosaics.add_hard_negatives(None)
        return mosaics
