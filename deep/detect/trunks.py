"""The trunks that detectors stand on.

Each takes RGB from 0 to 255, with sides that 16 divides, to features at strides 4, 8 and 16.
"""

import torch
from torch import Tensor, nn

from scenetext.core.errors import SceneTextError
from scenetext.deep.networks.backbones import copy_layer, copy_resnet_block, download
from scenetext.deep.networks.blocks import (
    Bottleneck,
    ConvNorm,
    FeaturePyramid,
    InvertedResidual,
    Residual,
)

WIDTHS = 32, 64, 96
MEAN, SPREAD = 115.0, 58.0  # of the values in photos


def standardize(pictures: Tensor) -> Tensor:
    return (pictures - MEAN) / SPREAD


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


class MobileNetTrunk(nn.Module):
    """MobileNetV3-large up to stride 16, under a feature pyramid.

    Squeeze-and-excitation is left out, because it pools over the whole input and would make a
    word's features depend on the size of the photo around it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = ConvNorm(3, 16, 3, 2, activation=nn.Hardswish)
        self.blocks = nn.ModuleList(InvertedResidual(*sizes) for sizes in _MOBILENET.values())
        self.pyramid = FeaturePyramid((24, 40, 112), WIDTHS)

    def forward(self, x: Tensor) -> list[Tensor]:
        return self.deepen(self.stem(standardize(x)))

    def early(self) -> nn.Module:
        """Return the layers finer than stride 16, which cost most to train and gain least."""
        return nn.Sequential(self.stem, *self.blocks[: list(_MOBILENET).index("3.0")])

    def deepen(self, x: Tensor) -> list[Tensor]:
        """Go on from the stem's features, at stride 2."""
        features = []
        for name, block in zip(_MOBILENET, self.blocks, strict=True):
            x = block(x)
            if name in ("1.1", "2.2", "4.1"):
                features.append(x)
        return self.pyramid(features)

    @torch.no_grad()
    def load_imagenet(self, pictures: Tensor) -> None:
        """Load the classifier, and fold each gate's mean over ``pictures`` into the next layer."""
        state = download("timm/mobilenetv3_large_100.ra_in1k")
        self.eval()
        copy_layer(self.stem, state, "conv_stem", "bn1")
        x = self.stem(standardize(pictures))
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
                copy_layer(layer, state, f"{name}.{conv}", f"{name}.bn{index}")
            if f"{name}.se.conv_reduce.weight" in state:
                gate = block.depthwise(block.expand(x)).mean((2, 3), keepdim=True)
                for step, after in ("reduce", torch.relu), ("expand", nn.functional.hardsigmoid):
                    key = f"{name}.se.conv_{step}"
                    gate = after(torch.conv2d(gate, state[f"{key}.weight"], state[f"{key}.bias"]))
                block.project.conv.weight *= gate.mean(0, keepdim=True)
            x = block(x)
        self.train()


# name: block, blocks in each stage, the first stage's width
_RESNETS = {"resnet18": (Residual, (2, 2, 2), 64), "resnet50": (Bottleneck, (3, 4, 6), 256)}


class ResNetTrunk(nn.Module):
    """A ResNet's first three stages, under a feature pyramid."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        block, depths, width = _RESNETS[name]
        widths = width, 2 * width, 4 * width
        self.stem = ConvNorm(3, 64, 7, 2)
        self.stages = nn.ModuleList(
            nn.Sequential(
                block(inputs, outputs, stride), *(block(outputs, outputs) for _ in range(depth - 1))
            )
            for inputs, outputs, stride, depth in zip(
                (64, *widths), widths, (1, 2, 2), depths, strict=False
            )
        )
        self.pyramid = FeaturePyramid(widths, WIDTHS)

    def forward(self, x: Tensor) -> list[Tensor]:
        x = nn.functional.max_pool2d(self.stem(standardize(x)), 3, 2, 1)
        return self.pyramid([x := stage(x) for stage in self.stages])

    def load_imagenet(self, pictures: Tensor) -> None:
        state = download(f"timm/{self.name}.a1_in1k")
        copy_layer(self.stem, state, "conv1", "bn1")
        for number, stage in enumerate(self.stages, 1):
            for index, block in enumerate(stage.children()):
                copy_resnet_block(block, state, f"layer{number}.{index}")


def scene_trunk(backbone: str | None) -> MobileNetTrunk | ResNetTrunk:
    if backbone in (None, "mobilenet"):
        return MobileNetTrunk()
    if backbone not in _RESNETS:
        raise SceneTextError(
            f"no backbone is called {backbone!r}; choose from mobilenet, {', '.join(_RESNETS)}"
        )
    return ResNetTrunk(backbone)
