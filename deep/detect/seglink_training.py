"""The head and loss of :class:`~scenetext.deep.detect.seglink.SegLink`."""

from torch import Tensor

from scenetext.deep import losses
from scenetext.deep.blocks import ConvNorm
from scenetext.deep.detect.seglink import CHANNELS, SegLink
from scenetext.deep.detect.training import WIDTH, BoxNetwork, BoxRecipe, Neck, Output, SceneBatch


class Network(BoxNetwork):
    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck()
        self.deeper = ConvNorm(WIDTH, WIDTH, 3, 2)
        self.fine = Output(1, CHANNELS, finer=2)
        self.middle = Output(1, CHANNELS)
        self.coarse = Output(1, CHANNELS)

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        x = self.neck(features)
        return [self.fine(x), self.middle(x), self.coarse(self.deeper(x))]


class SegLinkRecipe(BoxRecipe):
    detector = SegLink

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        lesson = self.lesson(features, batch)
        linked = (lesson.wanted[:, 5:] > 0).float()
        weights = lesson.shares[:, None] * (2 - linked)
        link = losses.cross_entropy(lesson.values[:, 5:], linked, weights)
        return 3 * lesson.mined_loss() + lesson.offset_loss(slice(5)) + 3 * link
