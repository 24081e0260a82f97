"""The network of :class:`~scenetext.deep.recognize.edit_prob.EditProb`, and its loss."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.deep.recognize.attention_training import (
    AttentionNetwork,
    AttentionRecipe,
    wandering,
)
from scenetext.deep.recognize.batches import WordBatch
from scenetext.deep.recognize.edit_prob import CONSUME, DELETE, INSERT, SPARE
from scenetext.deep.recognize.training import COLUMN, CONTEXT, loosened, padded

_NEVER = -1e3


class Network(AttentionNetwork):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config, COLUMN + CONTEXT)
        features, classes = self.decoder.output.in_features, self.decoder.output.out_features
        self.edits = nn.Linear(features, 3)
        self.missing = nn.Sequential(nn.Linear(features, 48), nn.Linear(48, classes))
        nn.init.zeros_(self.edits.weight)

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        return self.decoder.remember(self.trunk.in_context(self.trunk.convolve(crops)))

    def score(self, features: Tensor) -> list[Tensor]:
        edits = 0.2 * self.edits(features) + features.new_tensor([4.0, 0, 0])
        return [
            *super().score(features),
            edits.log_softmax(-1),
            self.missing(features).log_softmax(-1),
        ]


def log_edit_probability(
    chances: Tensor, edits: Tensor, missing: Tensor, texts: list[list[int]]
) -> Tensor:
    """Return each text's log-probability, from ``(batch, frames, ...)`` log-probabilities."""
    steps = max(map(len, texts)) + 1
    wanted = padded(texts, steps, chances.device)[:, None].expand(-1, chances.shape[1], -1)
    consume = chances.gather(2, wanted) + edits[..., CONSUME, None]
    insert = missing.gather(2, wanted) + edits[..., INSERT, None]
    dropped = functional.pad(edits[..., DELETE].cumsum(1), (1, 0))
    row, totals = dropped, []
    for step in range(steps):
        enters = torch.logaddexp(
            functional.pad(row[:, :-1] + consume[..., step], (1, 0), value=_NEVER),
            functional.pad(row[:, :-1] + insert[..., step], (0, 1), value=_NEVER),
        )
        totals.append(enters.logsumexp(1))
        row = (enters - dropped).logcumsumexp(1) + dropped
    return torch.stack(totals, 1)[range(len(texts)), list(map(len, texts))]


class EditProbRecipe(AttentionRecipe):
    """The decoder is fed its own characters. Fed the true ones, it could copy them a step late."""

    method = "edit-prob"
    kind_of_network = Network

    def head_loss(self, features: list[Tensor], batch: WordBatch) -> Tensor:
        columns, batch = self.shorter(features[1], batch)
        steps = max(map(len, batch.texts)) + 1 + SPARE
        attention, chances, edits, missing = self.network.unroll(columns, steps, None)
        chances, texts = loosened(chances, batch, self.alphabet)
        lengths = torch.tensor(list(map(len, texts)), device=chances.device)
        likely = log_edit_probability(chances, edits, missing, texts)
        return (3 * wandering(attention, lengths) - likely).sum() / 64
