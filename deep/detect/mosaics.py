"""Training samples for detectors: mosaics of tiles, each cut around a word and scaled to it.

Most of a photo is easy background, so whole photos waste a small budget. The network learns one
range of word heights, and :mod:`~scenetext.deep.detect.pyramid` brings other sizes into it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import cv2
import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Array, Image, Polygon
from scenetext.core.interfaces import Detector
from scenetext.data.corpus import Corpus
from scenetext.data.datasets import Label, Photo
from scenetext.data.synth import Materials, effects, make_scene
from scenetext.deep.detect.walls import wall

SIDE = 256
_SYNTHETIC, _EVERYDAY = 0.2, 0.36  # the share of tiles
_WALLS, _MINED = 0.1, 0.05  # and of those that are added as hard negatives
_AIMED = 10, 56  # the height in pixels that a tile's own word is scaled to
_LEARNED = 7, 72  # words outside this range are ignored...
_SPECK, _HUGE = 4, 110  # ...and outside this one they count as background


@dataclass(frozen=True, eq=False)
class Tile:
    """A part of a mosaic, with its words and don't-care regions in its own coordinates."""

    window: tuple[slice, slice]
    words: list[Label]
    ignored: list[Polygon]


@dataclass(frozen=True, eq=False)
class Mosaic:
    image: Image
    tiles: list[Tile]


class _Picture:
    """A decoded photo, with halved copies to shrink it from."""

    def __init__(self, image: Image, labels: tuple[Label, ...] | list[Label]) -> None:
        self.levels = [image]
        self.labels = labels
        self.heights = [max(min(geometry.size(label.polygon)), 1.0) for label in labels]
        self.boxes = np.reshape([geometry.bounds(label.polygon) for label in labels], (-1, 4))
        self.words = [index for index, label in enumerate(labels) if not label.ignore]
        self.false_alarms: list[Array] = []

    def warp(self, matrix: Array, scale: float, width: int, height: int) -> Image:
        level = max(0, math.floor(math.log2(1.4 / scale)))
        while len(self.levels) <= level and min(self.levels[-1].shape[:2]) > 1:
            self.levels.append(
                cv2.resize(self.levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )
        level = min(level, len(self.levels) - 1)
        linear = matrix[:, :2] * 2**level
        shift = matrix[:, 2] + linear.sum(axis=1) / 2 - 0.5  # OpenCV counts from pixel centres
        fill = cv2.mean(self.levels[level][::16, ::16])
        affine = np.column_stack([linear, shift])
        return cv2.warpAffine(self.levels[level], affine, (width, height), borderValue=fill)

    def busy_point(self, rng: Random) -> Array:
        """Return a random point, more likely where there are edges to mistake for text."""
        if self.false_alarms:
            return rng.choice(self.false_alarms) + np.array([rng.gauss(0, 12), rng.gauss(0, 8)])
        image = self.levels[0]
        points = [(rng.randrange(image.shape[1]), rng.randrange(image.shape[0])) for _ in range(3)]

        def contrast(point: tuple[int, int]) -> float:
            x, y = point
            part = image[max(y - 24, 0) : y + 24, max(x - 24, 0) : x + 24]
            return float(cv2.norm(cv2.Laplacian(part, cv2.CV_16S), cv2.NORM_L1))

        return np.array(max(points, key=contrast), float)


class _Pool:
    """Keeps a changing few pictures decoded, so that memory does not grow with the data set."""

    def __init__(self, load: Callable[[Random], _Picture], size: int, uses: int) -> None:
        self._load, self._size, self._uses = load, size, uses
        self._pictures: list[_Picture] = []

    def pick(self, rng: Random) -> _Picture:
        filling = len(self._pictures) < self._size
        if not self._pictures or rng.random() < (0.5 if filling else 1 / self._uses):
            self._pictures = [*self._pictures, self._load(rng)][-self._size :]
            return self._pictures[-1]
        return rng.choice(self._pictures)


def _load_photo(photos: list[Photo], odds: list[float], lines: bool, rng: Random) -> _Picture:
    (photo,) = rng.choices(photos, odds)
    # A label with spaces is a line, whose words' places are not known.
    labels = [
        replace(x, ignore=True) if " " in x.text.strip() and lines else x for x in photo.labels
    ]
    return _Picture(photo.load(), labels)


def _load_wall(materials: Materials, rng: Random) -> _Picture:
    image = wall(materials, rng, 384, 288)
    if rng.random() < 0.7:
        return _Picture(image, [])
    scene = make_scene(materials, rng, 384, 288, behind=image)
    return _Picture(scene.image, scene.words)


def _mine(pools: list[_Pool], detector: Detector, rng: Random) -> _Picture:
    """Try a few parts of pictures for one where text is found that no label touches."""
    for _ in range(6):
        photo = rng.choice(pools).pick(rng)
        image, words, ignored = _cut_tile(photo, *_aim_anywhere(photo, rng), SIDE, SIDE, rng)
        part = _Picture(image, [*words, *(Label(polygon, ignore=True) for polygon in ignored)])
        for region in detector.detect(image):
            box = geometry.bounds(region.polygon)
            if not geometry.box_intersections(box[None], part.boxes).any():
                part.false_alarms.append(region.polygon.mean(axis=0))
        if part.false_alarms:
            break
    return part


class Mosaics:
    """An endless supply of mosaics from real photos and synthetic scenes.

    ``background`` is the share of tiles that are cut anywhere, and not around a word. With
    ``everyday``, more of them are synthetic, and show pages, things and every script.
    """

    def __init__(self, corpus: Corpus, background: float = 0.22, everyday: bool = False) -> None:
        self._background = background
        self._materials = materials = Materials(corpus.fonts, (), corpus.backgrounds)
        draw, synthetic = partial(make_scene, materials, width=512, height=384), _SYNTHETIC
        if everyday:
            from scenetext.data.synth.everyday import Everyday

            draw, synthetic = partial(Everyday(materials).scene), _EVERYDAY

        def synthesize(rng: Random) -> _Picture:
            scene = draw(rng)
            return _Picture(scene.image, scene.words)

        self._pools, self._shares = [_Pool(synthesize, 60, 12)], [synthetic]
        total = sum(part.share for part in corpus.parts)
        for part in corpus.parts:
            photos = [photo for photo in part.train if isinstance(photo, Photo)]
            odds = [(1 + sum(not label.ignore for label in p.labels)) ** 0.6 for p in photos]
            pixels = math.prod(photos[0].load().shape[:2])
            size = min(len(photos), 150, max(150_000_000 // pixels, 8))
            self._pools.append(_Pool(partial(_load_photo, photos, odds, everyday), size, 14))
            self._shares.append((1 - synthetic) * part.share / total)

    def add_hard_negatives(self, detector: Detector | None) -> None:
        """Also show repeated textures, and whatever in those or in photos fools ``detector``."""
        self._pools.append(_Pool(partial(_load_wall, self._materials), 100, 8))
        self._shares.append(_WALLS)
        if detector:
            self._pools.append(_Pool(partial(_mine, self._pools[1:], detector), 40, 10))
            self._shares.append(_MINED)

    def sample(self, rng: Random) -> Mosaic:
        image, tiles = np.empty((SIDE, SIDE, 3), np.uint8), []
        rows = _cuts(rng, rng.choice([2, 3, 3, 3]))
        for top, bottom in rows:
            for left, right in _cuts(rng, rng.choice([1, 2, 2, 2])):
                window = np.s_[top:bottom, left:right]
                picture = rng.choices(self._pools, self._shares)[0].pick(rng)
                size = right - left, bottom - top
                anywhere = rng.random() < self._background or not picture.words
                anywhere = anywhere or bool(picture.false_alarms)
                aim = _aim_anywhere(picture, rng) if anywhere else _aim_at_word(picture, *size, rng)
                image[window], words, ignored = _cut_tile(picture, *aim, *size, rng)
                tiles.append(Tile(window, words, ignored))
        return Mosaic(image, tiles)


def _cuts(rng: Random, count: int) -> list[tuple[int, int]]:
    inner = [2 * round(SIDE / 2 * (i + rng.uniform(-0.18, 0.18)) / count) for i in range(1, count)]
    return list(zip([0, *inner], [*inner, SIDE], strict=True))


def _aim_anywhere(picture: _Picture, rng: Random) -> tuple[Array, float]:
    """Choose the point of a photo that a tile shows in its middle, and the scale."""
    return picture.busy_point(rng), math.exp(rng.uniform(-1.8, 0.35) if rng.random() < 0.5 else 0)


def _aim_at_word(picture: _Picture, width: int, height: int, rng: Random) -> tuple[Array, float]:
    # Short words are the easiest to miss, so they come up more often.
    choices = rng.choices(picture.words, k=rng.choice([1, 1, 1, 4]))
    index = min(choices, key=lambda i: len(picture.labels[i].text))
    tall = picture.heights[index]
    if rng.random() < 0.065 and tall > 60:  # parts of huge letters, for a finer level to pass over
        scale = rng.uniform(_HUGE, max(1.6 * _HUGE, tall)) / tall
    else:
        highest = min(_AIMED[1], 1.7 * tall, 0.75 * height)
        lowest = min(max(_AIMED[0], min(0.6 * tall, 13)), highest)
        scale = math.exp(rng.uniform(math.log(lowest), math.log(highest))) / tall
    along = np.array([rng.uniform(0.2, 0.8)])
    point = np.mean(geometry.sample_sides(picture.labels[index].polygon, along), axis=(0, 1))
    offset = np.array([rng.uniform(-0.25, 0.25) * width, rng.uniform(-0.25, 0.25) * height])
    return point + offset / scale, scale


def _cut_tile(
    picture: _Picture, centre: Array, scale: float, width: int, height: int, rng: Random
) -> tuple[Image, list[Label], list[Polygon]]:
    draw = rng.random()
    angle = 0 if draw < 0.45 else rng.gauss(0, 0.13)
    if draw > 0.9:
        angle += rng.choice([-0.5, 0.5, 1, rng.uniform(-1, 1), rng.uniform(-0.3, 0.3)]) * math.pi
    linear = geometry.rotation(-angle) @ np.diag([scale * math.exp(rng.gauss(0, 0.12)), scale])
    shift = np.array([width, height]) / 2 - linear @ centre
    image = picture.warp(np.column_stack([linear, shift]), scale, width, height)
    if rng.random() < 0.35:
        image = effects.recolour(image, rng)
    if rng.random() < 0.5:
        gain = rng.uniform(0.55, 1.25)
        image = cv2.addWeighted(image, gain, image, 0, rng.uniform(0, 200) * (1 - gain))
    if scale < 0.8 and rng.random() < 0.2:
        image = effects.degrade(image, 14, rng, coarse=0)

    words, ignored = [], []
    shown = geometry.bounds(
        (geometry.rectangle(0, 0, width, height) - shift) @ np.linalg.inv(linear).T
    )
    near = (picture.boxes[:, :2] < shown[2:]) & (picture.boxes[:, 2:] > shown[:2])
    for index in np.flatnonzero(near.all(axis=1)):
        label, tall = picture.labels[index], picture.heights[index]
        polygon = label.polygon @ linear.T + shift
        if not label.ignore and _LEARNED[0] <= tall * scale <= _LEARNED[1]:
            letters = (Label(x.polygon @ linear.T + shift, x.text) for x in label.characters)
            words.append(Label(polygon, label.text, characters=tuple(letters)))
        elif tall * scale > _SPECK and (label.ignore or tall * scale < _HUGE):
            ignored.append(polygon)
    return image, words, ignored
