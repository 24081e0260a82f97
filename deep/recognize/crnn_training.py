"""The network of :class:`~scenetext.deep.recognize.crnn.CRNN`, and how it learns."""

from collections.abc import Iterator
from random import Random
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.core.alphabet import ALPHABET, plain
from scenetext.data.runs import Run
from scenetext.data.store import Weights
from scenetext.deep.backbones import WordResNet
from scenetext.deep.blocks import ConvNorm
from scenetext.deep.export import unpack
from scenetext.deep.recipe import Recipe
from scenetext.deep.recognize.batches import WordBatch, WordBatches
from scenetext.deep.recognize.inputs import HEIGHT


class Network(nn.Module):
    """Takes ``(batch, 32, width, 3)`` crops to ``(batch, width / 4, classes)`` log-probabilities.

    Class 0 is CTC's blank.
    """

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.backbone = WordResNet()
        self.lower = ConvNorm(128, 192, 3, (2, 1))
        self.columns = ConvNorm(384, 192, 1)
        self.lstm = nn.LSTM(192, 128, batch_first=True, bidirectional=True)
        self.output = nn.Linear(192 + 256, classes)

    def forward(self, crops: Tensor) -> Tensor:
        rows = self.lower(self.backbone(crops.permute(0, 3, 1, 2)))
        columns = self.columns(torch.cat([rows[:, :, :1], rows[:, :, 1:]], 1))
        sequence = columns.flatten(2).transpose(1, 2)
        both = torch.cat([sequence, self.lstm(sequence)[0]], 2)
        with torch.autocast(crops.device.type, enabled=False):
            return self.output(both.float()).log_softmax(2)

    @torch.no_grad()
    def add_classes(self, count: int) -> None:
        """Give the output new classes, which start as the average of the known characters."""
        for name, known in list(self.output.named_parameters()):
            new = known[1:].mean(0, keepdim=True).repeat_interleave(count, 0)
            setattr(self.output, name, nn.Parameter(torch.cat([known, new])))
        self.output.out_features += count


def merged_classes(alphabet: str) -> list[int]:
    """Map each class to that of its plain lower-case form, and punctuation to the blank."""
    return [0, *(alphabet.find(plain(c)) + 1 if plain(c) else 0 for c in alphabet)]


def ctc_loss(scores: Tensor, batch: WordBatch, alphabet: str) -> Tensor:
    """Return the CTC loss of a batch, summed over its crops.

    Where a text is not exact, any case, accents and punctuation count as right.
    """
    merged = torch.tensor(merged_classes(alphabet), device=scores.device)
    exact = torch.tensor(batch.exact, device=scores.device)
    loose = torch.zeros_like(scores).index_add(2, merged, scores.exp()).add(1e-20).log()
    scores = torch.where(exact[:, None, None], scores, loose)
    texts = [t if e else plain(t) for t, e in zip(batch.texts, batch.exact, strict=True)]
    targets = torch.tensor([alphabet.find(c) + 1 for c in "".join(texts)], dtype=torch.long)
    return functional.ctc_loss(
        scores.transpose(0, 1),
        targets.to(scores.device),
        torch.full((len(texts),), scores.shape[1]),
        torch.tensor([len(text) for text in texts]),
        reduction="sum",
        zero_infinity=True,
    )


class CRNNRecipe(Recipe[WordBatch]):
    """Characters of a user's labels that the starting weights lack are added to the alphabet."""

    method = "crnn"
    datasets: ClassVar[dict[str, float]] = {
        "total_text": 0.5,
        "icdar2015": 0.3,
        "iiit5k": 0.12,
        "icdar2013": 0.06,
        "svt": 0.02,
    }
    rate = 2e-3
    clip = 20.0

    def __init__(self, run: Run, start: Weights | None) -> None:
        self._corpus = corpus = run.corpus
        alphabet = start.config["alphabet"] if start else ALPHABET
        self.network = network = Network(len(alphabet) + 1)
        if start:
            unpack(start, network)
        else:
            network.backbone.load_imagenet()
        if corpus.own:
            added = sorted(set("".join(corpus.texts())) - set(alphabet))
            network.add_classes(len(added))
            alphabet += "".join(added)
        self.config = {"alphabet": alphabet}

    def batches(self, rng: Random) -> Iterator[WordBatch]:
        return WordBatches(self._corpus, self.config["alphabet"]).stream(rng)

    def loss(self, batch: WordBatch, device: torch.device) -> Tensor:
        scores = self.network(torch.from_numpy(batch.images).to(device))
        return ctc_loss(scores, batch, self.config["alphabet"]) / 64

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        return {"forward": (torch.zeros(2, HEIGHT, 64, 3),)}
