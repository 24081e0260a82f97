"""Muon (Jordan et al. 2024) for the weight matrices of hidden layers, and AdamW for the rest."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from scenetext.core.arrays import Array


def orthogonalize(matrices: Tensor) -> Tensor:
    """Bring the singular values of each of a stack of matrices near 1, by Newton–Schulz."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize(matrices.mT).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x.bmm(x.mT)
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Muon(torch.optim.Optimizer):
    """``torch.optim.Muon``, for convolutions as well as matrices, and in any precision.

    PyTorch's always iterates in bfloat16, which takes 15 times as long as float32 on a processor
    without it. Steps are scaled to the size of Adam's (Liu et al. 2025), so one rate serves both.
    """

    def __init__(self, weights: Iterable[Tensor], decay: float, precision: torch.dtype) -> None:
        super().__init__([{"params": list(weights)}], {"lr": 0.0})
        self._decay, self._precision = decay, precision

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        alike = defaultdict(list)  # a GPU takes as long for several small matrices as for one
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            if not (own := self.state[weight]):
                own["exp_avg"] = torch.zeros_like(weight)
            momentum = own["exp_avg"]
            ahead = weight.grad.lerp(momentum.lerp_(weight.grad, 0.05), 0.95)
            alike[weight.shape].append((weight, ahead))
        for shape, pairs in alike.items():
            weights, aheads = zip(*pairs, strict=True)
            matrices = torch.stack(aheads).to(self._precision).flatten(2)
            size = 0.2 * max(matrices.shape[1:]) ** 0.5
            for weight, step in zip(
                weights, orthogonalize(matrices).reshape(-1, *shape), strict=True
            ):
                weight.mul_(1 - group["lr"] * self._decay).add_(step, alpha=-group["lr"] * size)


class Optimizers:
    """Both, each over its own weights of a network.

    ``state`` is their moments as a flat dictionary, which a checkpoint holds without pickling.
    """

    def __init__(self, network: nn.Module, decay: float, precision: torch.dtype) -> None:
        named = dict(network.named_parameters())
        hidden = {
            name: weight
            for name, weight in named.items()
            if weight.ndim > 1 and min(weight.shape[:2]) >= 16 and "output" not in name
        }
        rest = [weight for name, weight in named.items() if name not in hidden]
        groups: list[dict[str, Any]] = [
            {"params": [w for w in rest if w.ndim > 1], "weight_decay": decay},
            {"params": [w for w in rest if w.ndim <= 1], "weight_decay": 0},
        ]
        self._muon = Muon(hidden.values(), decay, precision)
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.99))
        self.state = {"steps": torch.zeros(())}
        for name, weight in named.items():
            own = (self._muon if name in hidden else self._adam).state[weight]
            own["exp_avg"] = self.state[f"momentum.{name}"] = torch.zeros_like(weight)
            if name not in hidden:
                own["exp_avg_sq"] = self.state[f"variance.{name}"] = torch.zeros_like(weight)
                own["step"] = torch.zeros(())

    def load(self, arrays: dict[str, Array]) -> None:
        """Go on from a checkpoint's ``state``."""
        for name, tensor in self.state.items():
            tensor.copy_(torch.tensor(arrays[name]))
        for own in self._adam.state.values():
            own["step"].copy_(self.state["steps"])

    def step(self, rate: float) -> None:
        """Apply the gradients, and clear them."""
        self.state["steps"] += 1
        for optimizer in self._muon, self._adam:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
