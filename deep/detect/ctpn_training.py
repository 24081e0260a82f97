"""The head of :class:`~scenetext.deep.detect.ctpn.CTPN`."""

import torch
from torch import Tensor, nn

from scenetext.deep.detect.ctpn import ANCHORS, CTPN
from scenetext.deep.detect.training import WIDTH, BoxNetwork, BoxRecipe, Neck, Output


class Network(BoxNetwork):
    def __init__(self, backbone: str | None) -> None:
        super().__init__(backbone)
        self.neck = Neck()
        self.lstm = nn.LSTM(WIDTH, 16, batch_first=True, bidirectional=True)
        self.cells = Output(len(ANCHORS.shapes), 5, inputs=WIDTH + 32)

    def predict(self, features: list[Tensor]) -> list[Tensor]:
        x = self.neck(features).permute(0, 2, 3, 1)
        context = self.lstm(x.flatten(0, 1))[0].reshape(x.shape[0], x.shape[1], x.shape[2], 32)
        return [self.cells(torch.cat([x, context], 3).permute(0, 3, 1, 2))]


class CTPNRecipe(BoxRecipe):
    detector = CTPN
