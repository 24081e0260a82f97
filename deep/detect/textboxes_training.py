"""The heads of the detectors in :mod:`~scenetext.deep.detect.textboxes`."""

from torch import Tensor

from scenetext.deep.blocks import ConvNorm
from scenetext.deep.detect.textboxes import LEVELS, TextBoxes, TextBoxesPlusPlus
from scenetext.deep.detect.training import WIDTH, BoxNetwork, BoxRecipe, Neck, Output, SceneBatch
from scenetext.deep.detect.trunks import WIDTHS


class Network(BoxNetwork):
    filters, channels = (1, 5), 5

    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck(self.filters)
        self.deeper = ConvNorm(WIDTHS[2], WIDTH, self.filters)
        self.fine, self.coarse = (Output(len(level.shapes), self.channels) for level in LEVELS)

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        return [self.fine(self.neck(features)), self.coarse(self.deeper(features[2]))]


class OrientedNetwork(Network):
    filters, channels = (3, 5), 13


class TextBoxesRecipe(BoxRecipe):
    detector = TextBoxes


class TextBoxesPlusPlusRecipe(BoxRecipe):
    detector = TextBoxesPlusPlus

    def head_loss(self, features: list[Tensor], batch: SceneBatch) -> Tensor:
        lesson = self.lesson(features, batch)
        return 4 * lesson.mined_loss() + lesson.offset_loss()
