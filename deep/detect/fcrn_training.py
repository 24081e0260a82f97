"""The head and loss of :class:`~scenetext.deep.detect.fcrn.FCRN`."""

from torch import Tensor, nn

from scenetext.deep import losses
from scenetext.deep.detect.fcrn import FCRN
from scenetext.deep.detect.training import BoxNetwork, BoxRecipe, Neck, Output, SceneBatch

_SCALES = 1, 6, 3, 5, 4, 10  # an error across a word costs more overlap than one along it


class Network(BoxNetwork):
    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck()
        self.cells = Output(1, 7)
        nn.init.zeros_(self.cells.get_parameter("output.bias"))

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        return [self.cells(self.neck(features))]


class FCRNRecipe(BoxRecipe):
    detector = FCRN

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        lesson = self.lesson(features, batch)
        confidence = (losses.squared(lesson.logits - lesson.labels) * lesson.weights).mean()
        errors = losses.squared(lesson.values - lesson.wanted)
        return 30 * confidence + lesson.mean((errors * errors.new_tensor(_SCALES)).sum(dim=1))
