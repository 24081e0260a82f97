"""The network of :class:`~scenetext.deep.recognize.charnet_crf.CharNetCRF`, and how it learns."""

import collections
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.core import ngrams
from scenetext.data.english import english
from scenetext.deep.recognize.batches import WordBatch
from scenetext.deep.recognize.charnet_crf import NULL, ORDER
from scenetext.deep.recognize.training import COLUMN, Counter, WordRecipe, WordTrunk, padded

_GRAMS, _WIDTH, _RIVALS = 1500, 128, 4


def grams_of(text: str) -> Iterator[str]:
    for order in range(1, ORDER + 1):
        yield from (text[start : start + order] for start in range(len(text) - order + 1))


def _along(inputs: int, outputs: int, kernel: int) -> nn.Module:
    return nn.Sequential(nn.Conv1d(inputs, outputs, kernel, padding=kernel // 2), nn.ReLU())


class Network(nn.Module):
    """Takes crops to each position's log-probabilities, and each n-gram's logit and score."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.trunk = WordTrunk()
        self.near = _along(COLUMN, COLUMN, 3)
        self.far = nn.Sequential(_along(COLUMN, 96, 7), _along(96, 96, 7))
        self.counter = Counter(COLUMN)
        self.mix = nn.Sequential(nn.Linear(2 * COLUMN + 96, _WIDTH), nn.ReLU())
        self.output = nn.Linear(_WIDTH, NULL)
        self.gram_output = nn.Linear(96, len(config["grams"].split()))
        nn.init.constant_(self.gram_output.bias, -6)
        # What an n-gram adds for being likely, and costs for being unlikely.
        self.worth = nn.ParameterList([torch.full((2,), 0.05)])

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        return self.predict(self.trunk.convolve(crops))[:3]

    def predict(self, columns: Tensor) -> tuple[Tensor, ...]:
        near = self.near(columns.transpose(1, 2))
        far, near = self.far(near).transpose(1, 2), near.transpose(1, 2)
        shares, before = self.counter(near)
        places, length = torch.ones_like(before).cumsum(1) - 0.5, shares.sum(1, keepdim=True)
        apart = (before[:, None] - places[..., None]).square()
        pooling = ((shares[:, None] + 1e-4).log() - 6 * apart).softmax(2)
        letters = self.output(pooling @ self.mix(torch.cat([columns, near, far], 2))).float()
        inside = 8 * (length - places)[..., None]
        positions = torch.cat(
            [letters.log_softmax(2) - functional.softplus(-inside), -functional.softplus(inside)], 2
        )
        present = self.gram_output(far).amax(1).float()
        gain, cost = self.worth[0].abs()
        return (
            positions,
            present,
            gain * present.clamp(0, 4) + cost * (present + 3).clamp(-6, 0),
            length,
        )


class CharNetCRFRecipe(WordRecipe):
    method = "charnet-crf"
    network: Network

    def configure(self) -> dict[str, Any]:
        words = (ngrams.decode(ngrams.encode(word)) for word in english())
        counts = collections.Counter(g for word in words if len(word) < 9 for g in grams_of(word))
        return super().configure() | {"grams": " ".join(g for g, _ in counts.most_common(_GRAMS))}

    def build(self, config: dict[str, Any]) -> nn.Module:
        return Network(config)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {gram: number for number, gram in enumerate(self.config["grams"].split())}

    def _bags(self, texts: list[list[int]], device: torch.device) -> Tensor:
        """Count each text's n-grams."""
        known = self._numbers
        places = [
            row * len(known) + known[gram]
            for row, text in enumerate(texts)
            for gram in grams_of(ngrams.decode(text))
            if gram in known
        ]
        counts = torch.tensor(places, dtype=torch.long).bincount(minlength=len(texts) * len(known))
        return counts.view(len(texts), -1).float().to(device)

    def head_loss(self, features: list[Tensor], batch: WordBatch) -> Tensor:
        positions, present, bag, length = self.network.predict(features[0])
        device = positions.device
        texts = [ngrams.encode(text).tolist()[: positions.shape[1]] for text in batch.texts]
        wanted, bags = padded(texts, positions.shape[1], device, NULL), self._bags(texts, device)
        right = positions.gather(2, wanted[..., None])
        lengths = torch.tensor(list(map(len, texts)), device=device)
        loss = (length[:, 0] - lengths).abs().sum() - right.clamp(min=-12).sum()
        loss += 0.2 * functional.binary_cross_entropy_with_logits(
            present, bags.clamp(max=1), reduction="sum"
        )

        # The truth must also outscore the strings that differ from it in one likely character.
        leads = (positions - right).scatter(2, wanted[..., None], -99)[..., :NULL]
        leads, changes = leads.masked_fill(wanted[..., None] == NULL, -99).flatten(1).topk(_RIVALS)
        rivals = [
            [*text[: change // NULL], change % NULL, *text[change // NULL + 1 :]]
            for text, some in zip(texts, changes.tolist(), strict=True)
            for change in some
        ]
        differences = self._bags(rivals, device).view(len(texts), _RIVALS, -1) - bags[:, None]
        leads = leads + (differences * bag[:, None]).sum(2)
        return (loss + functional.pad(leads, (0, 1)).logsumexp(1).sum()) / 64
