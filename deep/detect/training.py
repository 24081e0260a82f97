"""What the detectors' networks and recipes have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.data.runs import Run
from scenetext.data.store import Weights
from scenetext.deep import losses
from scenetext.deep.blocks import ConvNorm, freeze
from scenetext.deep.detect.detector import BoxDetector
from scenetext.deep.detect.mosaic_truth import truth_of
from scenetext.deep.detect.mosaics import Mosaic, Mosaics
from scenetext.deep.detect.trunks import WIDTHS, MobileNetTrunk, scene_trunk
from scenetext.deep.detect.truth import Truth
from scenetext.deep.export import unpack
from scenetext.deep.recipe import HeadRecipe

WIDTH = WIDTHS[1]
_MOSAICS = 5  # in a batch


@dataclass(frozen=True, eq=False)
class SceneBatch:
    mosaics: list[Mosaic]

    def __len__(self) -> int:
        return len(self.mosaics)

    def pictures(self, device: torch.device) -> Tensor:
        stacked = np.stack([mosaic.image for mosaic in self.mosaics], dtype=np.float32)
        return torch.from_numpy(stacked).to(device).permute(0, 3, 1, 2)

    @cached_property
    def truths(self) -> list[Truth]:
        return [truth_of(mosaic) for mosaic in self.mosaics]


class DetectorRecipe(HeadRecipe[SceneBatch]):
    """From scratch, a head starts on the trunk of the shipped ``psenet``, and only ``psenet``
    alone, or another backbone, on an ImageNet classifier. Without ``psenet``, the early layers of
    its trunk stay as they are."""

    kind = "scenes"
    datasets: ClassVar[dict[str, float]] = {"icdar2015": 0.5, "total_text": 0.35, "icdar2013": 0.15}
    rate = 1.5e-3
    clip = 3.0

    def __init__(self, run: Run, start: Weights | None) -> None:
        self._corpus = run.corpus
        backbone = start.config.get("backbone") if start else run.backbone
        self.config = {} if backbone in (None, "mobilenet") else {"backbone": backbone}
        self.network = self.build(backbone)
        trunk = self.network.get_submodule("trunk")
        if start:
            unpack(start, self.network)
        elif self.config or run.methods == ("psenet",):
            trunk.load_imagenet(next(self.batches(Random(0))).pictures(torch.device("cpu")))  # type: ignore[operator]
        elif self.method == "psenet":
            unpack(self.inherit("psenet"), self.network)
        else:
            unpack(self.inherit("psenet"), trunk, "trunk.")
        if isinstance(trunk, MobileNetTrunk) and "psenet" not in run.methods:
            freeze(trunk.early())

    @abstractmethod
    def build(self, backbone: str | None) -> nn.Module:
        """Return the untrained network."""

    def batches(self, rng: Random) -> Iterator[SceneBatch]:
        mosaics = Mosaics(self._corpus)
        while True:
            yield SceneBatch([mosaics.sample(rng) for _ in range(_MOSAICS)])

    def features(self, batch: SceneBatch, device: torch.device) -> list[Tensor]:
        return self.network.get_submodule("trunk")(batch.pictures(device))

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        return {"forward": (torch.zeros(1, 64, 96, 3),)}


class Neck(nn.Module):
    """Folds the features at stride 4 into those at stride 8, and convolves them."""

    def __init__(self, kernel: int | tuple[int, int] = 3) -> None:
        super().__init__()
        self.fold = nn.Conv2d(WIDTHS[0], WIDTH, 2, 2, bias=False)
        self.mix = ConvNorm(WIDTH, WIDTH, kernel)

    def forward(self, features: list[Tensor]) -> Tensor:
        return self.mix(self.fold(features[0]) + features[1])


class Output(nn.Module):
    """Predicts ``channels`` values for each of ``anchors``, in cells ``finer`` than its input's."""

    def __init__(self, anchors: int, channels: int, finer: int = 1, inputs: int = WIDTH) -> None:
        super().__init__()
        self.finer = finer
        self.output = nn.Conv2d(inputs, anchors * channels * finer**2, 1)
        assert self.output.bias is not None
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        self.output.bias.data.view(anchors, channels, -1)[:, 0] = -2

    def forward(self, x: Tensor) -> Tensor:
        y = self.output(x)
        return (functional.pixel_shuffle(y, self.finer) if self.finer > 1 else y).float()


class BoxNetwork(nn.Module):
    """Takes ``(batch, height, width, 3)`` pictures to a head's maps."""

    def __init__(self, backbone: str | None) -> None:
        super().__init__()
        self.trunk = scene_trunk(backbone)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        return self.predict(self.trunk(pictures.permute(0, 3, 1, 2)))

    @abstractmethod
    def predict(self, features: list[Tensor]) -> list[Tensor]:
        """Run the head."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """Outputs beside their targets, for every anchor or cell of a batch.

    ``logits``, ``labels`` and ``weights`` are flat. ``values``, ``wanted`` and ``shares`` have a
    row for each anchor whose other outputs count, which ``taught`` picks from the flat ones.
    """

    logits: Tensor
    labels: Tensor
    weights: Tensor
    values: Tensor
    wanted: Tensor
    shares: Tensor
    taught: Tensor

    @classmethod
    def of(cls, maps: list[Tensor], targets: list[tuple[Tensor, Tensor]]) -> "Lesson":
        """Gather the maps of one or more levels, with the same channels for each anchor."""
        parts = []
        for output, (wanted, weights) in zip(maps, targets, strict=True):
            rows = output.permute(0, 2, 3, 1).reshape(-1, wanted.shape[2])
            weights = weights.permute(0, 3, 4, 1, 2)
            wanted, taught = wanted.permute(0, 3, 4, 1, 2), weights[..., 1] > 0
            scores = rows[:, 0], (wanted[..., 0] > 0).float().flatten(), weights[..., 0].flatten()
            values = rows.index_select(0, taught.flatten().nonzero()[:, 0])[:, 1:]
            rest = values, wanted[taught][:, 1:], weights[taught][:, 1], taught.flatten()
            parts.append((*scores, *rest))
        return cls(*map(torch.cat, zip(*parts, strict=True)))

    def mined_loss(self) -> Tensor:
        """Return the cross-entropy of the positives and of three hard negatives for each."""
        weights = losses.hard_examples(self.logits, self.labels, self.weights)
        kept = weights.nonzero()[:, 0]
        return losses.cross_entropy(self.logits[kept], self.labels[kept], weights[kept])

    def mean(self, each: Tensor) -> Tensor:
        """Average a loss that has a value for each row of ``values``."""
        return (each * self.shares).sum() / (self.shares.sum() + 1e-6)

    def offset_loss(self, columns: slice = slice(None)) -> Tensor:
        return self.mean(losses.smooth_l1((self.values - self.wanted)[:, columns], 3).sum(dim=1))

    def anchor_loss(self) -> Tensor:
        return 4 * self.mined_loss() + 2 * self.offset_loss()


class BoxRecipe(DetectorRecipe):
    """The recipe of a :class:`BoxDetector`, by default with SSD's loss."""

    detector: ClassVar[type[BoxDetector]]
    network: BoxNetwork

    def __init_subclass__(cls) -> None:
        cls.method = vars(cls).get("method", cls.detector.method)

    def build(self, backbone: str | None) -> nn.Module:
        return self.detector.build(backbone)

    def targets(self, batch: SceneBatch, device: torch.device) -> list[tuple[Tensor, Tensor]]:
        """Return each level's maps and weights for the whole batch."""
        levels = zip(*map(self.detector.targets, batch.truths), strict=True)
        return [
            (
                torch.from_numpy(np.stack([target.maps for target in level])).to(device),
                torch.from_numpy(np.stack([target.weights for target in level])).to(device),
            )
            for level in levels
        ]

    def lesson(self, features: list[Tensor], batch: SceneBatch) -> Lesson:
        return Lesson.of(self.network.predict(features), self.targets(batch, features[0].device))

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        return self.lesson(features, batch).anchor_loss()
