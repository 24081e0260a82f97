"""The head and loss of :class:`~scenetext.deep.detect.pixellink.PixelLink`."""

from torch import Tensor

from scenetext.deep import losses
from scenetext.deep.detect.pixellink import PixelLink
from scenetext.deep.detect.training import BoxNetwork, BoxRecipe, Lesson, Neck, Output, SceneBatch


class Network(BoxNetwork):
    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck()
        self.cells = Output(1, 9, finer=2)

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        return [self.cells(self.neck(features))]


class PixelLinkRecipe(BoxRecipe):
    """Every word weighs the same, whatever its area, and so do the two kinds of link."""

    detector = PixelLink

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        ((maps, weights),) = self.targets(batch, features[0].device)
        for picture in weights[:, 0]:
            balance = losses.instance_weights(picture[1].long())
            picture[1] = balance * (picture[1] > 0)
            picture[0] *= balance
        lesson = Lesson.of(self.network.predict(features), [(maps, weights)])
        linked = (lesson.wanted > 0).float()
        shares = lesson.shares[:, None].expand_as(linked)
        link = losses.balanced_cross_entropy(lesson.values, linked, shares)
        return 4 * lesson.mined_loss() + 2 * link
