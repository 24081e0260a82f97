"""The regression losses and their slopes, as in the survey's Figure 8. Writes losses.png."""

import torch
from matplotlib.figure import Figure

from scenetext.deep import losses

figure = Figure((9, 4), layout="constrained")
values, slopes = figure.subplots(1, 2, subplot_kw={"xlabel": "error"})
for loss in losses.squared, losses.smooth_l1, losses.smooth_ln:
    errors = torch.linspace(-4, 4, 201, requires_grad=True)
    loss(errors).sum().backward()
    values.plot(errors.detach(), loss(errors).detach(), label=loss.__name__)
    slopes.plot(errors.detach(), errors.grad)
values.set(title="Loss", ylim=(0, 6))
slopes.set(title="Slope: how hard an outlier pulls", ylim=(-3, 3))
values.legend()
figure.savefig("losses.png")
