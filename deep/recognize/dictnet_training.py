"""The network of :class:`~scenetext.deep.recognize.dictnet.DictNet`, and how it learns."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.core import ngrams
from scenetext.core.attributes import REGIONS, phoc
from scenetext.data.english import english
from scenetext.deep.recognize.batches import WordBatch
from scenetext.deep.recognize.training import COLUMN, Counter, WordRecipe, WordTrunk

_BATCH, _EVERY = 5000, 60  # classes that are added at a time, and the steps between


def _plain(text: str) -> str:
    return ngrams.decode(ngrams.encode(text))


class Classes(nn.Module):
    """Each word's bias, and how long training has run, which says how many classes take part."""

    steps: Tensor

    def __init__(self, count: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(count))
        self.register_buffer("steps", torch.zeros(1))

    def open(self) -> int:
        return min(_BATCH * (1 + int(self.steps) // _EVERY), len(self.bias))


class Network(nn.Module):
    """Takes crops to the vectors that the words' spellings multiply."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.trunk = WordTrunk()
        self.hidden = nn.Sequential(
            nn.Conv1d(COLUMN, 192, 3, padding=1),
            nn.ReLU(),
            nn.Conv1d(192, 192, 3, padding=1),
            nn.ReLU(),
        )
        self.counter = Counter(192)
        self.output = nn.Conv1d(192, len(ngrams.SYMBOLS), 1)
        nn.init.constant_(self.output.bias, -3)  # type: ignore[arg-type]
        self.classes = Classes(len(config["dictionary"].split()))

    def forward(self, crops: Tensor) -> Tensor:
        return self.predict(self.trunk.convolve(crops))[0]

    def predict(self, columns: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(columns.transpose(1, 2))
        shares, before = self.counter(hidden.transpose(1, 2))
        length = shares.sum(1, keepdim=True)
        starts, stops = (edge[:, None] * length[:, None] for edge in before.new_tensor(REGIONS.T))
        outside = torch.maximum(starts - before[:, None], before[:, None] - stops)
        # A unit takes the strongest sign of its letter, less the farther it is from its region.
        letters = self.output(hidden).float()[:, None] - 12 * outside.relu()[:, :, None]
        return letters.amax(3).flatten(1), length[:, 0]


class DictNetRecipe(WordRecipe):
    """Classes join in batches, short words first. A crop's word takes part even if it has no class
    yet, and competes with the open classes that score highest for it."""

    method = "dictnet"
    network: Network

    def configure(self) -> dict[str, Any]:
        words = sorted(set(map(_plain, english())) - {""}, key=lambda word: (len(word), word))
        return super().configure() | {"dictionary": " ".join(words)}

    def build(self, config: dict[str, Any]) -> nn.Module:
        return Network(config)

    @cached_property
    def _dictionary(self) -> tuple[dict[str, int], Tensor]:
        words = self.config["dictionary"].split()
        rows = torch.from_numpy(phoc(words)).to(self.network.classes.bias.device, torch.bfloat16)
        return {word: number for number, word in enumerate(words)}, rows

    def head_loss(self, features: list[Tensor], batch: WordBatch) -> Tensor:
        (numbers, rows), classes = self._dictionary, self.network.classes
        vectors, length = self.network.predict(features[0])
        texts = list(map(_plain, batch.texts))
        own = torch.from_numpy(phoc(texts)).to(vectors)
        loss = 0.3 * functional.binary_cross_entropy_with_logits(vectors, own, reduction="sum")
        loss += (length - length.new_tensor(list(map(len, texts)))).abs().sum()

        known = [row for row, text in enumerate(texts) if text in numbers]
        labels = torch.tensor([numbers[texts[row]] for row in known], device=own.device).long()
        with torch.no_grad():
            scores = vectors[known].bfloat16() @ rows[: classes.open()].T
            rivals = scores.topk(8).indices.flatten()
            classes.steps += 1
        chosen, places = torch.cat([labels, rivals]).unique(return_inverse=True)
        with torch.autocast(own.device.type, enabled=False):
            scores = vectors[known] @ rows[chosen].float().T + classes.bias[chosen]
        return (loss + functional.cross_entropy(scores, places[: len(known)], reduction="sum")) / 64
