"""The network of :class:`~scenetext.deep.spot.fots.FOTS`, and how it learns."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.data.runs import Run
from scenetext.data.store import Weights, load_weights
from scenetext.deep.blocks import ConvNorm, freeze, sample
from scenetext.deep.detect import east_training
from scenetext.deep.detect.training import SceneBatch
from scenetext.deep.detect.trunks import WIDTHS, MobileNetTrunk, standardize
from scenetext.deep.export import unpack
from scenetext.deep.recognize import crnn_training
from scenetext.deep.recognize.batches import WordBatch
from scenetext.deep.spot.fots import ROWS, columns_for, roi_points

_STEM = 16  # channels
_WORDS = 24  # the most that are read in a batch


def roi_rotate(features: Tensor, points: Tensor, stride: int) -> Tensor:
    """Sample each picture's features at its ``(batch, words, rows, columns, 2)`` points."""
    cut = sample(features, points.flatten(1, 2) / stride).transpose(1, 2)
    return cut.reshape(-1, points.shape[2], features.shape[1], points.shape[3]).transpose(1, 2)


def _standard(cut: Tensor) -> Tensor:
    cut = cut - cut.mean((2, 3), keepdim=True)
    return cut / (cut.square().mean((1, 2, 3), keepdim=True) + 1e-4).sqrt()


class Network(east_training.Network):
    """``forward`` gives the detector's cells and the shared features, and ``read`` reads those."""

    trunk: MobileNetTrunk

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(None)
        self.hint = nn.Conv2d(WIDTHS[0], 32, 1, bias=False)
        self.first, self.second = ConvNorm(_STEM, 32), ConvNorm(32, 64)
        self.reader = crnn_training.Network(config)
        nn.init.zeros_(self.hint.weight)

    def share(self, pictures: Tensor) -> list[Tensor]:
        """Return the features at strides 4, 8 and 16, and then the first layer's, at stride 2."""
        first = self.trunk.stem.norm(self.trunk.stem.conv(standardize(pictures)))
        return [*self.trunk.deepen(functional.hardswish(first)), first]

    def forward(self, pictures: Tensor) -> list[Tensor]:
        features = self.share(pictures.permute(0, 3, 1, 2))
        return [*self.predict(features), features[-1], features[0]]

    def adapt(self, first: Tensor, fine: Tensor) -> Tensor:
        """Take words' features to what ``crnn``'s first layer would give."""
        return self.second(self.first(_standard(first)) + self.hint(fine))

    def classify(self, adapted: Tensor) -> Tensor:
        backbone = self.reader.backbone
        return self.reader.classify(self.reader.flatten(backbone.blocks(backbone.pool(adapted))))

    def read(self, first: Tensor, fine: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        """Return the words' log-probabilities, and the first layer's features of them."""
        cut = roi_rotate(first, points, 2)
        return self.classify(self.adapt(cut, roi_rotate(fine, points, 4))), cut


class FOTSRecipe(east_training.EASTRecipe):
    """From scratch, it starts from the shipped ``east`` and ``crnn``. The layers between them also
    learn to imitate ``crnn``'s first, and ``crnn``'s upper layers stay as they are."""

    method = "fots"
    kind = "spotting"
    rate = 7e-4
    clip = 10.0
    network: Network

    def __init__(self, run: Run, start: Weights | None) -> None:
        self._corpus = run.corpus
        reader = start or load_weights("crnn")
        self.config = {"alphabet": reader.config["alphabet"]}
        self.network = network = Network(self.config)
        if start:
            unpack(start, network)
        else:
            network.load_state_dict(
                unpack(self.inherit("east"), east_training.Network(None)).state_dict(), strict=False
            )
            unpack(reader, network.reader)
            self.origin = "east and crnn"
        freeze(network.reader)
        network.reader.backbone.blocks[:2].requires_grad_(True)

    def loss(self, batch: SceneBatch, device: torch.device) -> Tensor:
        pictures = batch.pictures(device)
        features = self.network.share(pictures)
        return self.head_loss(features, batch) + self._reading_loss(pictures, features, batch)

    def _reading_loss(self, pictures: Tensor, features: list[Tensor], batch: SceneBatch) -> Tensor:
        network, alphabet = self.network, self.config["alphabet"]
        rng = np.random.default_rng(int(torch.randint(2**31, ())))
        words = [
            (picture, box, text)
            for picture, truth in enumerate(batch.truths)
            for box, text in zip(truth.boxes, truth.texts, strict=True)
            if text and box[3] > 9 and set(text) <= set(alphabet)
        ][:_WORDS]
        if not words:
            return pictures.new_zeros(())
        owners, quads, texts = zip(*words, strict=True)
        shaken = np.array(quads)
        shaken[:, :4] += shaken[:, 3:4] * rng.normal(0, (0.05, 0.04, 0.1, 0.07), (len(words), 4))
        columns = int(np.quantile(columns_for(shaken), 0.7, method="higher"))
        points = torch.from_numpy(roi_points(shaken, columns)).to(pictures.device)
        own = torch.tensor(owners, device=points.device)

        def cut(maps: Tensor, places: Tensor, stride: int) -> Tensor:
            return torch.cat(
                [
                    roi_rotate(maps[n, None], places[own == n][None], stride)
                    for n in sorted(set(owners))
                ]
            )

        adapted = network.adapt(cut(features[-1], points, 2), cut(features[0], points, 4))
        with torch.no_grad():
            finer = functional.interpolate(
                points.permute(0, 3, 1, 2), scale_factor=2, mode="bilinear"
            )
            wanted = network.reader.backbone.stem(
                _standard(cut(pictures, finer.permute(0, 2, 3, 1), 1))
            )
        labels = WordBatch(np.empty(0), list(texts), [False] * len(texts))
        reading = crnn_training.ctc_loss(network.classify(adapted), labels, alphabet) / _WORDS
        return 0.3 * reading + 2 * (adapted - wanted).float().square().mean() / wanted.float().var()

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        maps = torch.zeros(1, _STEM, 32, 48), torch.zeros(1, WIDTHS[0], 16, 24)
        return super().examples() | {"read": (*maps, torch.zeros(1, 2, ROWS, 24, 2))}
