"""The attention decoder, and how it learns."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.deep.recognize.attention import END, STATE
from scenetext.deep.recognize.batches import WordBatch
from scenetext.deep.recognize.training import WordRecipe, WordTrunk, loosened, padded

_KEY, _EMBEDDING = 64, 48


class Decoder(nn.Module):
    """One step: attend to the columns, update the state, and score the next character.

    If ``factored``, a first recurrent layer sees the characters alone, and so is a language model;
    a second sees the picture through it.
    """

    def __init__(self, features: int, classes: int, factored: bool = False) -> None:
        super().__init__()
        self.factored, size = factored, STATE // 2 if factored else STATE
        self.embedding = nn.Embedding(classes, _EMBEDDING)
        self.key, self.query = nn.Linear(features, _KEY), nn.Linear(STATE, _KEY, bias=False)
        self.place, self.energy = nn.Linear(3, _KEY, bias=False), nn.Linear(_KEY, 1, bias=False)
        self.lean = nn.Linear(3, 1, bias=False)
        self.lean.weight.data = torch.tensor([[-3.0, 6.0, -2.0]])
        self.glimpse = nn.Linear(features, 128)
        if factored:
            self.language = nn.GRUCell(_EMBEDDING, size)
        self.cell = nn.GRUCell(128 + (size if factored else _EMBEDDING), size)
        self.output = nn.Linear(features + size, classes)

    def remember(self, columns: Tensor) -> tuple[Tensor, Tensor]:
        """Return the columns, with an empty one at each end, and their keys."""
        values = functional.pad(columns.float(), (0, 0, 1, 1))
        return values, self.key(values).float()

    def forward(
        self, values: Tensor, keys: Tensor, last: Tensor, state: Tensor, looked: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the new state, the attention, and the features to score classes by."""
        heard = self.embedding(last)
        if self.factored:
            heard = self.language(heard, state[:, : STATE // 2])
            state = torch.cat([heard, state[:, STATE // 2 :]], 1)
        passed = looked.cumsum(1)
        places = torch.stack([looked, passed, (passed.cumsum(1) / 4).clamp(max=8)], 2)
        energies = self.energy((keys + self.query(state)[:, None] + self.place(places)).tanh())
        looked = (3 * energies + self.lean(places))[..., 0].softmax(1)
        seen = (looked[:, None] @ values)[:, 0]
        own = state[:, STATE // 2 :] if self.factored else state
        own = self.cell(torch.cat([self.glimpse(seen), heard], 1), own)
        state = torch.cat([heard, own], 1) if self.factored else own
        return state, looked, torch.cat([seen, own], 1)


class AttentionNetwork(nn.Module):
    """``forward`` takes crops to values and keys, and ``step`` runs the decoder once on those."""

    def __init__(self, config: dict[str, Any], features: int, factored: bool = False) -> None:
        super().__init__()
        self.trunk = WordTrunk()
        self.decoder = Decoder(features, len(config["alphabet"]) + 1, factored)

    @abstractmethod
    def forward(self, crops: Tensor) -> tuple[Tensor, ...]: ...

    def score(self, features: Tensor) -> list[Tensor]:
        return [self.decoder.output(features).log_softmax(-1)]

    def step(
        self, values: Tensor, keys: Tensor, last: Tensor, state: Tensor, looked: Tensor
    ) -> list[Tensor]:
        state, looked, features = self.decoder(values, keys, last, state, looked)
        return [state, looked, *self.score(features)]

    def unroll(self, columns: Tensor, steps: int, given: Tensor | None) -> list[Tensor]:
        """Return the attention and scores of each step. The decoder is fed the ``given`` classes,
        or else its own likeliest."""
        with torch.autocast(columns.device.type, enabled=False):
            values, keys = self.decoder.remember(columns)
            state = values.new_zeros(len(values), STATE)
            looked = torch.eye(1, values.shape[1], device=values.device).expand(len(values), -1)
            last, frames = torch.full((len(values),), END, device=values.device), []
            for step in range(steps):
                state, looked, features = self.decoder(values, keys, last, state, looked)
                frames.append((looked, features))
                last = self.decoder.output(features).argmax(1) if given is None else given[:, step]
            attention, features = (torch.stack(some, 1) for some in zip(*frames, strict=True))
            return [attention, *self.score(features)]


def wandering(attention: Tensor, lengths: Tensor) -> Tensor:
    """Return, for each text, how far its attention strays from even steps along the crop."""
    steps, columns = (torch.arange(n, device=lengths.device) for n in attention.shape[1:])
    expected = (steps + 0.5) / lengths[:, None].clamp(min=1)
    apart = ((columns - 0.5) / (len(columns) - 2) - expected[..., None]).abs()
    slack = 0.1 + 0.5 / lengths[:, None, None].clamp(min=1)
    return ((attention * (apart - slack).relu()).sum(2) * (steps < lengths[:, None])).sum(1)


class AttentionRecipe(WordRecipe):
    kind_of_network: ClassVar[Any]
    network: AttentionNetwork

    def build(self, config: dict[str, Any]) -> nn.Module:
        return self.kind_of_network(config)

    @torch.no_grad()
    def begin(self, classifier: Tensor) -> None:
        decoder = self.network.decoder
        features = decoder.key.in_features
        decoder.output.weight[1:, :features] = (classifier[1:] - classifier[1:].mean(0))[
            :, :features
        ]

    @staticmethod
    def shorter(columns: Tensor, batch: WordBatch) -> tuple[Tensor, WordBatch]:
        """Mostly leave out a batch's longest few texts, which would double its steps."""
        lengths = np.array(list(map(len, batch.texts)))
        rows = np.flatnonzero(lengths <= np.quantile(lengths, 0.9 if torch.rand(()) < 0.8 else 1))
        texts, exact = ([some[row] for row in rows] for some in (batch.texts, batch.exact))
        return columns[rows], WordBatch(batch.images[rows], texts, exact)  # type: ignore[arg-type]

    def text_loss(self, columns: Tensor, batch: WordBatch) -> Tensor:
        """Return the cross-entropy of each character after the true ones before it."""
        columns, batch = self.shorter(columns, batch)
        steps, device = max(map(len, batch.texts)) + 1, columns.device
        given = [[self.alphabet.find(c) + 1 for c in text] for text in batch.texts]
        attention, scores = self.network.unroll(columns, steps, padded(given, steps, device))
        scores, texts = loosened(scores, batch, self.alphabet)
        lengths = torch.tensor([len(text) for text in texts], device=device)
        each = scores.gather(2, padded(texts, steps, device)[..., None])[..., 0]
        counted = torch.arange(steps, device=device) <= lengths[:, None]
        return (3 * wandering(attention, lengths).sum() - (each * counted).sum()) / 64

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        values = torch.zeros(1, 9, self.network.decoder.key.in_features)
        state = torch.zeros(2, dtype=torch.long), torch.zeros(2, STATE), torch.zeros(2, 9)
        return super().examples() | {"step": (values, torch.zeros(1, 9, _KEY), *state)}
