"""The head of :class:`~scenetext.deep.detect.scout.Scout`."""

from torch import Tensor, nn

from scenetext.deep.detect.psenet.network import PSENetNetwork
from scenetext.deep.networks.blocks import ConvNorm, Residual


class ScoutNetwork(PSENetNetwork):
    """PSENet's network, and the scout's."""

    def __init__(self) -> None:
        super().__init__(None)
        layers = ConvNorm(3, 16, 3, 2), ConvNorm(16, 32, 3, 2), ConvNorm(32, 32)
        self.scout = nn.Sequential(*layers, ConvNorm(32, 48, 3, 2), Residual(48, 48))
        self.scout.add_module("output", nn.Conv2d(48, 2, 1))

    def survey(self, halves: Tensor) -> Tensor:
        """Take pictures at half their size to logits for each cell of 16 full-size pixels.

        The first is for the full-size level of the pyramid, and the second for a halved one.
        """
        return self.scout(halves.permute(0, 3, 1, 2)).float()
