"""MSRA-TD500: rotated rectangles around whole lines, with no transcriptions."""

from pathlib import Path

from scenetext.core import geometry
from scenetext.data.datasets.files import read_photos
from scenetext.data.datasets.samples import Label, Photo


def parse_msra(line: str) -> Label:
    """Parse ``index difficult x y width height angle``: a box that is turned about its centre."""
    if len(fields := line.split()) != 7:
        raise ValueError("expected index, difficult, x, y, width, height and angle")
    _, difficult, x, y, width, height, angle = map(float, fields)
    polygon = geometry.rotated_rectangle((x + width / 2, y + height / 2), width, height, angle)
    return Label(geometry.as_polygon(polygon), ignore=bool(difficult))


def msra_photos(root: Path, split: str) -> list[Photo]:
    return read_photos(root / "MSRA-TD500" / split, lambda p: p.with_suffix(".gt"), parse_msra)
