"""The two stages of :class:`~scenetext.deep.detect.rrpn.RRPN`, and their loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scenetext.core.arrays import Array
from scenetext.deep import losses
from scenetext.deep.blocks import sample
from scenetext.deep.detect import anchors, boxes, rrpn
from scenetext.deep.detect.training import BoxNetwork, BoxRecipe, Lesson, Neck, Output, SceneBatch
from scenetext.deep.detect.trunks import WIDTHS
from scenetext.deep.detect.truth import Truth

_PROPOSALS = 32  # for each picture


class Network(BoxNetwork):
    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck()
        self.cells = Output(len(rrpn.ANCHORS.shapes), 6)
        pooled = WIDTHS[0] * rrpn.SAMPLES[0] * rrpn.SAMPLES[1] // 4
        self.hidden = nn.Sequential(nn.Linear(pooled, 128), nn.LayerNorm(128), nn.ReLU())
        self.output = nn.Linear(128, 6)
        nn.init.zeros_(self.output.weight)

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        return [self.cells(self.neck(features)), features[0]]

    def refine(self, features: Tensor, points: Tensor) -> Tensor:
        """Return a score and five offsets for each proposal of each picture."""
        sampled = sample(features, points).transpose(1, 2).reshape(-1, WIDTHS[0], *rrpn.SAMPLES)
        return self.output(self.hidden(functional.max_pool2d(sampled, 2).flatten(1))).float()


def _second_targets(cells: Array, truth: Truth, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the first stage's proposals, with shaken words to fill up, and for each its label,
    its offsets, and the weights of both."""
    words = rrpn.lengthwise(truth.boxes) if len(truth.boxes) else np.array([[-99, -99, 9, 9, 0.0]])
    found = rrpn.propose(cells, 0.15, 200)[1][: _PROPOSALS * 3 // 4]
    shaken = words[rng.integers(len(words), size=_PROPOSALS - len(found))]
    shaken = anchors.decode(shaken, rng.normal(0, (0.12, 0.12, 0.22, 0.16, 0.06), shaken.shape))
    proposals = np.concatenate([found, shaken])
    ious = boxes.overlaps(boxes.corners(proposals), boxes.corners(words))
    offsets, best = anchors.encode(proposals, words[ious.argmax(axis=1)]), ious.max(axis=1)
    x, y = (proposals[:, :2] / 2).clip(0, np.array(truth.cared.shape[::-1]) - 1).astype(int).T
    label = np.clip((best - 0.35) / 0.3, 0, 1) * bool(len(truth.boxes))
    moves = (best > 0.35) & (np.abs(offsets[:, 4]) < 0.7)
    return proposals, np.column_stack([label, offsets, np.maximum(truth.cared[y, x], label), moves])


class RRPNRecipe(BoxRecipe):
    detector = rrpn.RRPN
    network: Network

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        cells, fine = self.network.predict(features)
        first = Lesson.of([cells], self.targets(batch, cells.device)).anchor_loss()
        rng = np.random.default_rng(int(torch.randint(2**31, ())))
        pictures = zip(cells.detach().cpu().numpy(), batch.truths, strict=True)
        proposals, rows = zip(
            *(_second_targets(*picture, rng) for picture in pictures), strict=True
        )
        points = torch.from_numpy(np.stack([rrpn.samples(some) for some in proposals]))
        verdicts = self.network.refine(fine, points.to(cells.device))
        wanted = torch.from_numpy(np.concatenate(rows)).to(verdicts)
        errors = losses.smooth_l1(verdicts[:, 1:] - wanted[:, 1:6], 3).sum(dim=1)
        moved = (errors * wanted[:, 7]).sum() / (wanted[:, 7].sum() + 1e-6)
        return first + losses.cross_entropy(verdicts[:, 0], wanted[:, 0], wanted[:, 6]) + 2 * moved

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        points = torch.zeros(1, 3, rrpn.SAMPLES[0] * rrpn.SAMPLES[1], 2)
        return super().examples() | {"refine": (torch.zeros(1, WIDTHS[0], 16, 24), points)}
