"""The layers that the recognizers share."""

from typing import Any

import torch
from torch import Tensor, nn

from scenetext.deep.networks.backbones import WordResNet
from scenetext.deep.networks.blocks import ConvNorm, Residual

COLUMN, CONTEXT = 192, 256  # features from the convolutions, and from the LSTM


def standardize_words(cut: Tensor) -> Tensor:
    """Give ``(words, channels, rows, columns)`` pictures or features the contrast of a crop."""
    cut = cut - cut.mean((2, 3), keepdim=True)
    return cut / (cut.square().mean((1, 2, 3), keepdim=True) + 1e-4).sqrt()


class WordTrunk(nn.Module):
    """The layers of ``crnn`` below its output, with more ``blocks`` after the backbone, and
    ``depth`` more along the columns."""

    def __init__(self, depth: int = 0, blocks: int = 0) -> None:
        super().__init__()
        self.backbone = WordResNet()
        self.further = nn.Sequential(*(Residual(128, 128) for _ in range(blocks)))
        self.lower = ConvNorm(128, COLUMN, 3, (2, 1))
        self.columns = ConvNorm(2 * COLUMN, COLUMN, 1)
        self.along = nn.Sequential(*(Residual(COLUMN, COLUMN, kernel=(1, 3)) for _ in range(depth)))
        for name, scale in [*self.further.named_parameters(), *self.along.named_parameters()]:
            if name.endswith("second.norm.weight"):  # so that a block can join trained layers
                nn.init.zeros_(scale)
        self.lstm = nn.LSTM(COLUMN, CONTEXT // 2, batch_first=True, bidirectional=True)

    @staticmethod
    def of(config: dict[str, Any]) -> "WordTrunk":
        return WordTrunk(config.get("depth", 0), config.get("blocks", 0))

    def convolve(self, crops: Tensor) -> Tensor:
        """Take ``(batch, 32, width, 3)`` crops to ``(batch, width / 4, COLUMN)`` features."""
        return self.flatten(self.backbone(crops.permute(0, 3, 1, 2)))

    def flatten(self, maps: Tensor) -> Tensor:
        """Go on from the backbone's maps."""
        rows = self.lower(self.further(maps))
        columns = self.along(self.columns(torch.cat([rows[:, :, :1], rows[:, :, 1:]], 1)))
        return columns.flatten(2).transpose(1, 2)

    def in_context(self, columns: Tensor) -> Tensor:
        """Add the LSTM's features to each column."""
        return torch.cat([columns, self.lstm(columns)[0]], 2)


class CharacterCounter(nn.Module):
    """Learns how much of a character each column holds, so that the sum is the word's length."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.output = nn.Conv1d(inputs, 1, 5, padding=2)
        nn.init.zeros_(self.output.weight)

    def forward(self, columns: Tensor) -> tuple[Tensor, Tensor]:
        """Return each column's share, and how many characters come before its middle."""
        shares = (self.output(columns.transpose(1, 2))[:, 0].float() - 1).sigmoid()
        return shares, shares.cumsum(1) - shares / 2
