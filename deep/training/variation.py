"""Changing whole batches of ``(batch, 3, height, width)`` pictures, on the device that holds them.

The pictures have values about zero, with a spread of about one.
"""

import torch
from torch import Tensor
from torch.nn import functional


def _uniform(like: Tensor, low: float, high: float, chance: float = 1.0) -> Tensor:
    """Return a number for each picture, which is 0 but for a ``chance``."""
    draws = torch.rand(2, len(like), 1, 1, 1, device=like.device)
    return (low + (high - low) * draws[0]) * (draws[1] < chance)


def _waves(like: Tensor, channels: int, length: int) -> Tensor:
    """Return smooth noise whose bumps are ``length`` pixels apart."""
    size = like.shape[2:]
    noise = torch.randn(len(like), channels, *(2 + s // length for s in size), device=like.device)
    return functional.interpolate(noise, size, mode="bilinear", align_corners=True)


def recoloured(pictures: Tensor, inverted: float) -> Tensor:
    """Mix the colours anew, light them unevenly and add grain. A share is ``inverted``."""
    keys = torch.rand_like(pictures[..., :1, :1]) * _uniform(pictures, 1, 1, 0.5)
    shuffled = pictures.gather(1, keys.argsort(dim=1, stable=True).expand_as(pictures))
    grey = shuffled.mean(1, keepdim=True)
    mixed = grey.lerp(shuffled, 1 + _uniform(pictures, -0.6, 0.4, 0.5))
    sign = 1 - _uniform(pictures, 2, 2, inverted)
    gain, shade = (_waves(pictures, 2, 40) * _uniform(pictures, 0, 0.25, 0.4)).split(1, 1)
    grain = torch.randn_like(grey) * _uniform(pictures, 0, 0.12, 0.25)
    return mixed * (sign * gain.exp()) + (shade + grain)


def cluttered(pictures: Tensor) -> Tensor:
    """Let some pictures show a faint trace of another, which is on its head."""
    return pictures + pictures.roll(1, 0).flip(2) * _uniform(pictures, 0, 0.22, 0.2)


def distortion(pictures: Tensor, wider: float, higher: float, shear: float, bend: float) -> Tensor:
    """Return a grid for :func:`warped` that leaves a third of the pictures as sharp as they are.

    The others are stretched by up to the shares ``wider`` and ``higher``, leant by up to ``shear``,
    and bent by up to about ``bend`` pixels.
    """
    height, width = pictures.shape[2:]
    y, x = (torch.arange(n, device=pictures.device) - (n - 1) / 2 for n in (height, width))
    y = y[:, None]
    dx = x * _uniform(pictures, -wider, wider) + y * _uniform(pictures, -shear, shear)
    dy = y * _uniform(pictures, -higher / 2, higher)
    dy = dy + (x / width + _uniform(pictures, -0.5, 0.5)) * _uniform(pictures, -3, 3)
    shifts = torch.cat([dx, dy], 1) + _waves(pictures, 2, 9) * _uniform(pictures, 0, bend, 0.6)
    dx, dy = (shifts * _uniform(pictures, 1, 1, 2 / 3)).unbind(1)
    return torch.stack([(x + dx) * (2 / width), (y + dy) * (2 / height)], 3)


def warped(maps: Tensor, grid: Tensor, beyond: str = "border") -> Tensor:
    """Resample pictures, or maps of them at a coarser stride."""
    grid = functional.avg_pool2d(grid.permute(0, 3, 1, 2), grid.shape[1] // maps.shape[2])
    return functional.grid_sample(
        maps, grid.permute(0, 2, 3, 1), padding_mode=beyond, align_corners=False
    )
