"""The head and loss of :class:`~scenetext.deep.detect.east.EAST`."""

from torch import Tensor

from scenetext.deep import losses
from scenetext.deep.detect.east import EAST
from scenetext.deep.detect.training import BoxNetwork, BoxRecipe, Lesson, Neck, Output, SceneBatch


class Network(BoxNetwork):
    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck()
        self.cells = Output(1, 6, finer=2)

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        return [self.cells(self.neck(features))]


def loss(lesson: Lesson) -> Tensor:
    logits, labels, weights = lesson.logits, lesson.labels, lesson.weights
    score = 0.2 * losses.balanced_cross_entropy(logits, labels, weights)
    score = score + 2 * losses.dice(logits.sigmoid(), labels, weights)
    overlap = losses.iou(lesson.values[:, :4].clamp(-6, 6).exp(), lesson.wanted[:, :4].exp())
    angle = 1 - (lesson.values[:, 4] - lesson.wanted[:, 4]).cos()
    return score + lesson.mean(2 * overlap + 30 * angle)


class EASTRecipe(BoxRecipe):
    detector = EAST

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        return loss(self.lesson(features, batch))
