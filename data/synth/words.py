"""Synthetic word crops."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Array, Image
from scenetext.data.synth import effects
from scenetext.data.synth.fonts import SIZE
from scenetext.data.synth.materials import Materials
from scenetext.data.synth.typeset import View, outline, typeset

_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3]]


@dataclass(frozen=True, eq=False)
class WordCrop:
    """A picture of a word. ``characters`` has a quadrilateral for each character of ``text``."""

    image: Image
    text: str
    characters: Array


def character_quads(boxes: Array, view: View) -> Array:
    """Return the ``(N, 4, 2)`` corners of typeset boxes in the picture."""
    return view.project(boxes[:, _CORNERS])


def make_word(materials: Materials, rng: Random) -> WordCrop:
    """Return a crop, 32 to 44 pixels high, cut as a detector or a person might cut it."""
    font = materials.fonts.pick(rng)
    text = materials.text(rng, font)
    before, after = (
        materials.text(rng, font).replace(" ", "")[:2] if rng.random() < 0.2 else "" for _ in "ab"
    )
    above, below = (
        [(materials.text(rng, font) * 2)[: len(text) + 2]] if rng.random() < 0.2 else []
        for _ in "ab"
    )
    sheet, rows = typeset([*above, f"{before} {text} {after}", *below], font, rng)
    boxes = rows[len(above)][len(before) + 1 :][: len(text)]
    region = outline(boxes, 7)
    tall = max(region[-1, 1] - region[0, 1], 0.5 * SIZE)

    view, height = _random_view(rng, region, len(text))
    seen = view.project(region)
    spread = rng.choices([(-0.05, 0.03), (-0.02, 0.16), (0, 0.45)], [20, 55, 25])[0]
    margins = [tall * rng.uniform(*spread) for _ in range(4)]
    low, high = seen.min(axis=0) - margins[:2], seen.max(axis=0) + margins[2:]
    wide, high_px = np.maximum(high - low, (4, 0.4 * SIZE)).tolist()
    scale = height / high_px
    view.place(scale, (low + high - (wide, high_px)) / 2)
    width = max(round(wide * scale), 4)

    letter_height = tall * scale
    if scale < 0.6:
        sheet = cv2.blur(sheet, (3, 3) if scale < 0.4 else (2, 2))
    image = effects.paint(
        _ground(materials, rng, width, height), view.draw(sheet, width, height), letter_height, rng
    )
    if rng.random() < 0.05:
        image = effects.scratch(image, letter_height, rng)
    if rng.random() < 0.3:
        image = effects.relight(image, rng)
    return WordCrop(effects.degrade(image, letter_height, rng), text, character_quads(boxes, view))


def _random_view(rng: Random, region: Array, letters: int) -> tuple[View, int]:
    """Return a level, slanted or curved view, and a crop height that keeps its letters legible."""
    left, top, right, bottom = geometry.bounds(region).tolist()
    room = min(1.0, 4 * (bottom - top) / (right - left))  # long words would shrink to nothing
    draw = rng.random()
    if draw < 0.13 and letters > 2:
        arc = rng.choice([-1, 1, 1]) * rng.uniform(0.4, 2.4) * min(1, letters / 6) * room**0.5
        return View.random(rng, region, arc, rng.gauss(0, 0.16 * room), 0.04), 44
    if draw < 0.38:
        return View.random(rng, region, 0, rng.gauss(0, 0.19 * room), 0.18 * room), 40
    return View.random(rng, region, 0, rng.gauss(0, 0.02 * room), 0.02 * room), 32


def _ground(materials: Materials, rng: Random, width: int, height: int) -> Image:
    colour = effects.random_colour(rng)
    ground = effects.flat(colour, width, height)
    if rng.random() < 0.5:
        share = rng.uniform(0.1, 0.6)
        texture = materials.patch(rng, width, height, rng.uniform(0.7, 3))
        ground = cv2.addWeighted(ground, 1 - share, texture, share, 0)
    if rng.random() < 0.2:  # the edge of the sign
        x, y = rng.choice([0, width]), rng.choice([0, height])
        ends = [(0, y + rng.randint(-3, 3)), (width, y + rng.randint(-3, 3))]
        if rng.random() < 0.3:
            ends = [(x + rng.randint(-2, 2), 0), (x + rng.randint(-2, 2), height)]
        cv2.line(ground, *ends, effects.random_colour(rng), rng.randint(2, 6), cv2.LINE_AA)
    return ground
