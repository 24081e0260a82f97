"""The first layers of ImageNet classifiers, and the loading of their weights for training."""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from scenetext.core.errors import WeightsError
from scenetext.deep.blocks import ConvNorm, FeaturePyramid, InvertedResidual, Residual


def _download(name: str) -> dict[str, Tensor]:
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        return load_file(hf_hub_download(name, "model.safetensors"))
    except OSError as error:
        raise WeightsError(f"cannot fetch {name} from huggingface.co: {error}") from None


def _copy(layer: nn.Module, state: dict[str, Tensor], conv: str, norm: str) -> None:
    names = {
        key: key.replace("conv", conv).replace("norm.", f"{norm}.") for key in layer.state_dict()
    }
    layer.load_state_dict({key: state[name] for key, name in names.items()})


class WordResNet(nn.Module):
    """ResNet-18's first two stages, with the second's stride made vertical only.

    A crop 32 pixels high and W wide becomes 4 by W / 4 vectors of 128 features.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = ConvNorm(3, 64, 7, 2)
        self.pool = nn.MaxPool2d(3, 2, 1)
        self.blocks = nn.Sequential(
            Residual(64, 64), Residual(64, 64), Residual(64, 128, (2, 1)), Residual(128, 128)
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.blocks(self.pool(self.stem(x)))

    def load_imagenet(self) -> None:
        state = _download("timm/resnet18.a1_in1k")
        _copy(self.stem, state, "conv1", "bn1")
        for index, block in enumerate(self.blocks):
            assert isinstance(block, Residual)
            name = f"layer{index // 2 + 1}.{index % 2}"
            _copy(block.first, state, f"{name}.conv1", f"{name}.bn1")
            _copy(block.second, state, f"{name}.conv2", f"{name}.bn2")
            if isinstance(block.shortcut, ConvNorm):
                _copy(block.shortcut, state, f"{name}.downsample.0", f"{name}.downsample.1")


# name in the classifier: inputs, hidden, outputs, kernel, stride, hard swish
_MOBILENET = {
    "0.0": (16, 16, 16, 3, 1, False),
    "1.0": (16, 64, 24, 3, 2, False),
    "1.1": (24, 72, 24, 3, 1, False),
    "2.0": (24, 72, 40, 5, 2, False),
    "2.1": (40, 120, 40, 5, 1, False),
    "2.2": (40, 120, 40, 5, 1, False),
    "3.0": (40, 240, 80, 3, 2, True),
    "3.1": (80, 200, 80, 3, 1, True),
    "3.2": (80, 184, 80, 3, 1, True),
    "3.3": (80, 184, 80, 3, 1, True),
    "4.0": (80, 480, 112, 3, 1, True),
    "4.1": (112, 672, 112, 3, 1, True),
}


class SceneTrunk(nn.Module):
    """MobileNetV3-large up to stride 16, under a feature pyramid.

    It takes RGB from 0 to 255 with sides that 16 divides, and returns features at strides 4, 8
    and 16. Squeeze-and-excitation is left out, because it pools over the whole input and would
    make a word's features depend on the size of the photo around it.
    """

    widths = (32, 64, 96)

    def __init__(self) -> None:
        super().__init__()
        self.stem = ConvNorm(3, 16, 3, 2, activation=nn.Hardswish)
        self.blocks = nn.ModuleList(InvertedResidual(*sizes) for sizes in _MOBILENET.values())
        self.pyramid = FeaturePyramid((24, 40, 112), self.widths)

    def forward(self, x: Tensor) -> list[Tensor]:
        x = self.stem((x - 115.0) / 58.0)
        features = []
        for name, block in zip(_MOBILENET, self.blocks, strict=True):
            x = block(x)
            if name in ("1.1", "2.2", "4.1"):
                features.append(x)
        return self.pyramid(features)

    @torch.no_grad()
    def load_imagenet(self, pictures: Tensor) -> None:
        """Load the classifier, and fold each gate's mean over ``pictures`` into the next layer."""
        state = _download("timm/mobilenetv3_large_100.ra_in1k")
        self.eval()
        _copy(self.stem, state, "conv_stem", "bn1")
        x = self.stem((pictures - 115.0) / 58.0)
        for number, block in zip(_MOBILENET, self.blocks, strict=True):
            assert isinstance(block, InvertedResidual)
            name = f"blocks.{number}"
            layers = {
                "conv_pw": block.expand,
                "conv_dw": block.depthwise,
                "conv_pwl": block.project,
            }
            if not isinstance(block.expand, ConvNorm):
                layers = {"conv_dw": block.depthwise, "conv_pw": block.project}
            for index, (conv, layer) in enumerate(layers.items(), 1):
                _copy(layer, state, f"{name}.{conv}", f"{name}.bn{index}")
            if f"{name}.se.conv_reduce.weight" in state:
                gate = block.depthwise(block.expand(x)).mean((2, 3), keepdim=True)
                for step, after in ("reduce", torch.relu), ("expand", nn.functional.hardsigmoid):
                    key = f"{name}.se.conv_{step}"
                    gate = after(torch.conv2d(gate, state[f"{key}.weight"], state[f"{key}.bias"]))
                block.project.conv.weight *= gate.mean(0, keepdim=True)
            x = block(x)
        self.train()
