"""Detected regions that are read as one line, and the words that are cut from that reading."""

import bisect
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from scenetext.core import geometry
from scenetext.core.arrays import Image, Polygon
from scenetext.core.crops import resize, straighten
from scenetext.core.reading.layout import find_lines
from scenetext.core.results import Region, Span, Word

#: Room around a line, along and across it, in text heights. A detector's ends clip marks.
MARGINS = 0.12, 0.02
_WIDEST_GAP, _SLACK = 2.0, 0.6
_WIDEST_LETTER = 1.6  # in heights: an M or a W, with the room that a detector leaves
_THICKEST = 1.35  # a line's box, against its highest region


class Group(NamedTuple):
    """Words, and the regions that they lie in and share with no other word."""

    regions: list[Region]
    words: list[Word]
    foreign: bool = False


@dataclass(frozen=True, eq=False)
class Chain:
    """Regions that follow one another, and a ``polygon`` around them all."""

    regions: Sequence[Region]
    polygon: Polygon

    @classmethod
    def of(cls, region: Region) -> "Chain":
        return cls([region], region.polygon)

    @cached_property
    def _framed(self) -> Polygon:
        return geometry.grow(self.polygon, *MARGINS)

    def crop(self, image: Image) -> Image:
        """A line's box is higher than its words, which are widened to make up for that."""
        crop = straighten(image, self._framed, 48)
        if len(self.regions) == 1:
            return crop
        usual = statistics.median(geometry.size(region.polygon)[1] for region in self.regions)
        wider = min(geometry.size(self.polygon)[1] / usual, _THICKEST)
        return resize(crop, round(crop.shape[1] * wider), len(crop))

    def turned(self, quarters: int) -> "Chain":
        """Return the same place for text that is turned clockwise by right angles."""
        regions = [Region(geometry.turn(r.polygon, quarters), r.confidence) for r in self.regions]
        if len(regions) == 1:
            return Chain.of(regions[0])
        return Chain(regions[::-1], geometry.turn(self.polygon, quarters))

    def cut(self, spans: Sequence[Span]) -> list[Group]:
        """Give each word the regions that its characters were seen in, or its part of them.

        A region in which nothing was read becomes a word without text.
        """
        spans = sorted(spans, key=lambda span: span.places)
        ends, borders = self._ends, self.borders
        owned = [
            range(bisect.bisect(borders, s.places[0]), bisect.bisect(borders, s.places[-1]) + 1)
            for s in spans
        ]
        length, height = geometry.size(self._framed)
        groups: list[Group] = []
        for index, (span, own) in enumerate(zip(spans, owned, strict=True)):
            polygons = [self.regions[at].polygon for at in own]
            polygon = geometry.join(polygons) if len(own) > 1 else polygons[0]
            first, last = span.places[0], span.places[-1]
            reach = 0.5 * height / length  # from a character's place to beyond its edge
            reach = (
                min(reach, 0.7 * (last - first) / (len(span.places) - 1))
                if last > first
                else 0.7 * reach
            )
            start, stop = low, high = ends[own[0]][0], ends[own[-1]][1]
            if (index and own[0] in owned[index - 1]) or first < low:
                start = first - reach
            if (index + 1 < len(spans) and own[-1] in owned[index + 1]) or last > high:
                stop = last + reach
            if (start, stop) != (low, high) and stop > start:
                polygon = _part(polygon, (start - low) / (high - low), (stop - low) / (high - low))
            if not index or own[0] not in owned[index - 1]:
                groups.append(Group([], [], span.foreign))
            groups[-1].regions.extend(
                self.regions[at] for at in own if self.regions[at] not in groups[-1].regions
            )
            groups[-1].words.append(Word(span.text, span.confidence, polygon))
        empty = (self.regions[at] for at in sorted(set(range(len(ends))).difference(*owned)))
        return groups + [Group([region], [Word("", 0.0, region.polygon)]) for region in empty]

    @cached_property
    def borders(self) -> list[float]:
        """Where one region gives way to the next, as shares of the crop's width."""
        return [(before[1] + after[0]) / 2 for before, after in pairwise(self._ends)]

    @cached_property
    def _ends(self) -> list[tuple[float, float]]:
        """Where each region starts and stops, as shares of the crop's width."""
        if self.regions[0].polygon is self.polygon:
            margin = max(
                1 - geometry.size(self.polygon)[0] / max(geometry.size(self._framed)[0], 1e-6), 0
            )
            return [(min(margin, 0.98) / 2, 1 - min(margin, 0.98) / 2)]
        start, stop = np.add(*geometry.sides(self._framed))[[0, -1]] / 2
        axis = (stop - start) / ((stop - start) ** 2).sum()
        along = [(region.polygon - start) @ axis for region in self.regions]
        return [(float(shares.min()), float(shares.max()) + 1e-9) for shares in along]


def _part(polygon: Polygon, start: float, stop: float) -> Polygon:
    """Return a polygon's part between shares of its length, which may lie a little beyond it."""
    length, height = geometry.size(polygon)
    beyond = max(-start, stop - 1, 0)
    longer = geometry.grow(polygon, beyond * length / max(min(length, height), 1e-6), 0)
    return geometry.section(
        longer, *((share + beyond) / (1 + 2 * beyond) for share in (start, stop))
    )


def chain(regions: Sequence[Region]) -> list[Chain]:
    """Join regions into straight lines. A mark that lies within a line is left to that line."""
    found = find_lines([region.polygon for region in regions], _WIDEST_GAP, _SLACK)
    lines = _bridged([[regions[index] for index in line] for line in found])
    chains = [part for line in lines for part in _straight(line)]
    shapes = geometry.shapes([line.polygon for line in chains])
    inner, outer = shapely.STRtree(shapes).query(shapes)
    areas = shapely.area(shapes)
    inner, outer = (side[4 * areas[inner] < areas[outer]] for side in (inner, outer))
    within = shapely.area(shapely.intersection(shapes[inner], shapes[outer])) > 0.8 * areas[inner]
    marks = set(inner[within].tolist())
    return [line for index, line in enumerate(chains) if index not in marks]


def _bridged(lines: list[list[Region]]) -> list[list[Region]]:
    """Join runs of lone characters across the gap of a missed one, as on a letter-spaced sign."""
    lone = [
        all(np.divide(*geometry.size(r.polygon)) < _WIDEST_LETTER for r in line) for line in lines
    ]
    runs = list(compress(lines, lone))
    if all(len(run) == 1 for run in runs):
        return lines
    bridged = [line for line, letters in zip(lines, lone, strict=True) if not letters]
    polygons = [geometry.join([region.polygon for region in run]) for run in runs]
    for row in find_lines(polygons, 1.75 * _WIDEST_GAP, _SLACK):
        parts = [runs[index] for index in row]
        bridged += [sum(parts, [])] if max(map(len, parts)) > 1 else parts  # noqa: RUF017
    return bridged


def _straight(regions: list[Region]) -> Iterator[Chain]:
    """Halve a line at its worst joint until each part fits a box little higher than its text."""
    if len(regions) == 1:
        yield Chain.of(regions[0])
        return
    polygons = [region.polygon for region in regions]
    box, heights = geometry.join(polygons), [geometry.size(polygon)[1] for polygon in polygons]
    if len(box) == 4 and geometry.size(box)[1] <= _THICKEST * max(heights):
        yield Chain(regions, box)
        return
    middle = len(regions) / 2
    steps = np.abs(np.diff(np.log(heights))) - 0.3 * np.abs(np.arange(1, len(regions)) / middle - 1)
    joint = int(steps.argmax()) + 1
    yield from _straight(regions[:joint])
    yield from _straight(regions[joint:])
