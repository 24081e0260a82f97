"""The optimiser that every network is trained with."""

import torch
from torch import Tensor, nn


def orthogonalize(matrix: Tensor) -> Tensor:
    """Bring a matrix's singular values near 1 by Newton–Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalize(matrix.T).T
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Optimizer:
    """Muon (Jordan et al. 2024) for the weight matrices of hidden layers, AdamW for the rest.

    Muon's steps are scaled to the size of Adam's (Liu et al. 2025), so one rate serves both. The
    state is a flat dictionary of tensors, which a checkpoint holds without pickling.
    """

    def __init__(self, network: nn.Module, decay: float, precision: torch.dtype) -> None:
        self._parameters = dict(network.named_parameters())
        self._decay, self._precision = decay, precision
        self.state = {"steps": torch.zeros(())}
        for name, weight in self._parameters.items():
            self.state[f"momentum.{name}"] = torch.zeros_like(weight)
            hidden = weight.ndim > 1 and min(weight.shape[:2]) >= 16 and "output" not in name
            if not hidden:
                self.state[f"variance.{name}"] = torch.zeros_like(weight)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Apply the gradients, and clear them."""
        steps = float(self.state["steps"].add_(1))
        for name, weight in self._parameters.items():
            if (gradient := weight.grad) is None:
                continue
            momentum, variance = self.state[f"momentum.{name}"], self.state.get(f"variance.{name}")
            if weight.ndim > 1:
                weight.mul_(1 - rate * self._decay)
            if variance is None:
                ahead = gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95)
                matrix = ahead.to(self._precision).flatten(1)
                size = 0.2 * max(matrix.shape) ** 0.5
                weight.add_(orthogonalize(matrix).reshape(weight.shape), alpha=-rate * size)
            else:
                momentum.lerp_(gradient, 0.1)
                variance.lerp_(gradient.square(), 0.01)
                spread = (variance / (1 - 0.99**steps)).sqrt_().add_(1e-8)
                weight.addcdiv_(momentum, spread, value=-rate / (1 - 0.9**steps))
            weight.grad = None
