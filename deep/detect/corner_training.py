"""The head and loss of :class:`~scenetext.deep.detect.corner.Corner`."""

from torch import Tensor

from scenetext.deep import losses
from scenetext.deep.detect.corner import ANCHORS, Corner
from scenetext.deep.detect.training import BoxNetwork, BoxRecipe, Lesson, Neck, Output, SceneBatch


class Network(BoxNetwork):
    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck()
        self.corners = Output(4 * len(ANCHORS.shapes), 4, finer=2)
        self.quarters = Output(4, 1, finer=2)

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        x = self.neck(features)
        return [self.corners(x), self.quarters(x)]


class CornerRecipe(BoxRecipe):
    detector = Corner

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        corners, quarters = self.network.predict(features)
        first, (marks, weights) = self.targets(batch, corners.device)
        dice = losses.dice(quarters.sigmoid(), (marks[:, :, 0] > 0).float(), weights[:, :, 0])
        return 0.7 * Lesson.of([corners], [first]).anchor_loss() + 3 * dice
