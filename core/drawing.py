"""Drawing words on the picture that they were read from."""

import html
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import PIL.Image
from PIL import ImageDraw, ImageFont

from scenetext.core import geometry
from scenetext.core.arrays import Image, Polygon

GREEN = (0, 230, 118)

#: The comment in picture files that we drew, by which we know that they may be replaced.
MARK = "Drawn by scenetext"


@cache
def label_font(size: int) -> ImageFont.FreeTypeFont:
    import matplotlib

    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), size)


def draw(
    image: Image, words: Sequence[tuple[Polygon, str]], colour: tuple[int, int, int] = GREEN
) -> PIL.Image.Image:
    """Return a copy of the picture with each polygon outlined, and its text above it."""
    picture = PIL.Image.fromarray(image).copy()
    pen = ImageDraw.Draw(picture, "RGBA")
    unit = max(1.0, (picture.width * picture.height) ** 0.5 / 600)
    for polygon, _ in words:
        points = [*polygon.ravel().tolist(), *polygon[0].tolist()]
        pen.line(points, colour, round(1.5 * unit), "curve")
    for polygon, text in words:
        if not text:
            continue
        font = label_font(round(min(max(0.4 * geometry.size(polygon)[1], 8 * unit, 11), 18 * unit)))
        wide, tall = font.getlength(text) + 4, font.size * 1.2
        start = geometry.sides(polygon)[0][0]
        x, y = max(0, min(start[0], picture.width - wide)), max(0, start[1] - tall)
        pen.rectangle((x, y, x + wide, y + tall), (0, 0, 0, 190))
        pen.text((x + 2, y), text, (255, 255, 255), font)
    return picture


def svg(words: Sequence[tuple[Polygon, str]], width: int, height: int) -> str:
    """Return a blank page of a picture's shape, with each text set in its polygon."""
    shapes = []
    for polygon, text in words:
        (x, y), (length, tall) = polygon.mean(axis=0), geometry.size(polygon)
        points = " ".join(f"{value:.1f}" for value in polygon.ravel())
        angle = math.degrees(geometry.direction(polygon))
        shapes.append(
            f'<polygon points="{points}" fill="none" stroke="rgb{GREEN}" stroke-width="0.3%"/>'
            f'<text transform="translate({x:.1f} {y:.1f}) rotate({angle:.1f})" dy="0.35em" '
            f'font-size="{0.7 * tall:.1f}" textLength="{0.9 * length:.1f}" '
            f'lengthAdjust="spacingAndGlyphs">{html.escape(text)}</text>'
        )
    return (
        f'<svg viewBox="0 0 {width} {height}" text-anchor="middle" font-family="sans-serif" '
        f'style="max-width:480px;max-height:480px;background:#f4f4f4">{"".join(shapes)}</svg>'
    )
