"""What the methods' papers report. These are quotations, and are never mixed with measurements."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Published(NamedTuple):
    """A paper's F or accuracy, in percent, and where we took it from."""

    method: str
    dataset: str
    measure: str
    score: float
    source: str


@cache
def published() -> list[Published]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [Published(m, data, measure, float(score), by) for m, data, measure, score, by in rows]


def focused_figure(method: str | None) -> Published | None:
    """Return a detector's published F on focused text, or failing that on ICDAR 2015."""
    figures = {p.dataset: p for p in published() if (p.method, p.measure) == (method, "detection")}
    order = "ICDAR 2013", "ICDAR 2011", "ICDAR 2003", "ICDAR 2015"
    return next((figures[dataset] for dataset in order if dataset in figures), None)
