"""The figures of a report."""

import io
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from scenetext.compare.degradations import KINDS
from scenetext.compare.measures import Measurement
from scenetext.compare.published import focused_figure
from scenetext.compare.report.tables import HEIGHT_BINS, ranked, robustness_curves
from scenetext.core.arrays import Array

_FAMILIES = {
    "classic": ("#2166ac", "traditional"),
    "hybrid": ("#8856a7", "hybrid"),
    "deep": ("#d6302b", "deep"),
    "own": ("#1a9850", "your own"),
    "peer": ("#808080", "other software"),
}
STYLE = {
    "text.parse_math": False,  # a $ in a name is only a $
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "legend.frameon": False,
    "svg.hashsalt": "scenetext",
}


@dataclass(frozen=True)
class Picture:
    """A finished figure."""

    name: str
    png: bytes
    svg: bytes

    @classmethod
    def of(cls, name: str, figure: Figure) -> "Picture":
        figure.savefig(png := io.BytesIO(), format="png", dpi=130)
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        return cls(name, png.getvalue(), svg.getvalue())


def _family(measurement: Measurement) -> tuple[str, str]:
    return _FAMILIES.get(measurement.trial.entrant.family, _FAMILIES["own"])


def _panels(count: int, across: int = 3, width: float = 4.0) -> tuple[Figure, list[Axes]]:
    rows, columns = -(-count // across), min(count, across)
    figure = Figure((width * columns + 1.5, 3.3 * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def _score_name(measurement: Measurement) -> str:
    return "accuracy, %" if measurement.task == "recognition" else "F, %"


def figure_two(rivals: Sequence[Measurement]) -> Figure:
    """The survey's Figure 2: each detector's F, by year, with its paper's own figure beside it."""
    rivals = sorted(
        rivals, key=lambda m: (m.trial.entrant.family == "peer", m.trial.entrant.year or 9999)
    )
    figure = Figure((max(7.5, 0.6 * len(rivals) + 1.5), 5.2), layout="constrained")
    axes, quoted = figure.add_subplot(), False
    for x, m in enumerate(rivals):
        low, high = np.multiply(m.interval, 100)
        axes.bar(x, 100 * m.value, 0.5, color=_family(m)[0])
        axes.plot([x, x], [low, high], color="black", linewidth=1)
        axes.text(x, high + 1, f"{100 * m.value:.1f}", ha="center", va="bottom", weight="bold")
        if paper := focused_figure(m.trial.entrant.paper):
            axes.plot(x + 0.42, paper.score, "D", color="black", markerfacecolor="white")
            label = f"paper: {paper.score:g} on {paper.dataset}"
            axes.text(x + 0.42, paper.score - 3, label, rotation=90, ha="center", va="top", size=8)
            quoted = True
    names = [f"{m.method} {m.trial.entrant.year or ''}".strip() for m in rivals]
    axes.set_xticks(range(len(rivals)), names, rotation=35, ha="right", rotation_mode="anchor")
    first = rivals[0]
    axes.set(ylim=(0, 108), xlim=(-0.6, len(rivals) - 0.3), ylabel=f"F ({first.protocol}), %")
    axes.set_title(f"Text detection on {first.dataset}, measured on {len(first.samples)} pictures")
    handles: list[Patch | Line2D] = [
        Patch(color=c, label=n) for c, n in dict.fromkeys(map(_family, rivals))
    ]
    handles.append(
        Line2D([], [], color="black", marker="|", markersize=12, linestyle="", label="95% interval")
    )
    if quoted:
        style = {"color": "black", "marker": "D", "markerfacecolor": "white", "linestyle": ""}
        handles.append(Line2D([], [], label="published, not measured", **style))  # type: ignore[arg-type]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), fontsize=9)
    return figure


def pareto_front(rivals: Sequence[Measurement]) -> list[Measurement]:
    """Return the methods that no other beats on both time and score, fastest first."""
    front: list[Measurement] = []
    for m in sorted(rivals, key=lambda m: (m.seconds, -m.value)):
        if not front or m.value > front[-1].value:
            front.append(m)
    return front


def time_figure(measurements: Sequence[Measurement]) -> Figure:
    contests = ranked(measurements)
    figure, panels = _panels(len(contests))
    for axes, rivals in zip(panels, contests, strict=True):
        front = np.array([(m.seconds, 100 * m.value) for m in pareto_front(rivals)])
        axes.step(*front.T, where="post", color="black", linewidth=0.8, linestyle="--")
        for index, m in enumerate(rivals):
            point = m.seconds or 0, 100 * m.value
            axes.plot(*point, "o", color=_family(m)[0])
            offset = 0, -12 if index % 2 else 6
            axes.annotate(m.method, point, offset, textcoords="offset points", ha="center", size=8)
        axes.set(
            xscale="log", ylim=(-5, 108), xlabel="seconds a picture", ylabel=_score_name(rivals[0])
        )
        times = [m.seconds or 0 for m in rivals]
        axes.set_xlim(min(times) / 3.3, max(times) * 3.3)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_title(f"{rivals[0].dataset}, {rivals[0].protocol}")
    return figure


class _Curves:
    """Draws each method in its family's colour with a marker of its own, and lists them once."""

    def __init__(self) -> None:
        self._markers, self._lines = itertools.cycle("os^vD<>P*X"), dict[str, Line2D]()

    def plot(self, axes: Axes, m: Measurement, values: Sequence[float] | Array) -> None:
        known = self._lines.get(m.method)
        marker = known.get_marker() if known else next(self._markers)
        (self._lines[m.method],) = axes.plot(
            values, color=_family(m)[0], marker=marker, markersize=5
        )

    def finish(self, figure: Figure) -> Figure:
        figure.legend(self._lines.values(), list(self._lines), loc="outside right center")
        return figure


def robustness_figure(spoilt: Sequence[Measurement]) -> Figure:
    tasks = list(dict.fromkeys(m.task for m in spoilt))
    (figure, panels), curves = _panels(len(tasks) * len(KINDS), len(KINDS), 2.4), _Curves()
    for axes, (task, kind) in zip(panels, itertools.product(tasks, KINDS), strict=True):
        chosen = [m for m in spoilt if m.task == task]
        for curve in robustness_curves(chosen, kind):
            curves.plot(axes, curve[0], [100 * m.value for m in curve])
        label, amounts = KINDS[kind]
        axes.set_xticks(range(len(amounts)), [f"{amount:g}" for amount in amounts])
        axes.set(ylim=(0, 102), xlabel=label, title=kind.capitalize())
        if kind == next(iter(KINDS)):
            axes.set_ylabel(f"{task} {_score_name(chosen[0])}\n{chosen[0].dataset}")
    return curves.finish(figure)


def height_figure(found: Sequence[tuple[Measurement, Array]]) -> Figure:
    datasets = list(dict.fromkeys(m.dataset for m, _ in found))
    (figure, panels), curves = _panels(len(datasets)), _Curves()
    for m, counts in found:
        axes = panels[datasets.index(m.dataset)]
        curves.plot(axes, m, 100 * counts[:, 0] / np.where(counts[:, 1], counts[:, 1], np.nan))
        labels = [
            f"{name}\n({words:.0f})" for name, words in zip(HEIGHT_BINS, counts[:, 1], strict=True)
        ]
        axes.set_xticks(range(len(labels)), labels, size=7)
        axes.set(
            ylim=(0, 102), title=m.dataset, xlabel="height in pixels (words)", ylabel="recall, %"
        )
    return curves.finish(figure)
