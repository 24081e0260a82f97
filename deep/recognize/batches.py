"""Training batches for word recognizers: synthetic crops mixed with varied real ones."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor

from scenetext.core import geometry
from scenetext.core.arrays import Array, Image
from scenetext.core.crops import straighten
from scenetext.core.text.charset import Charset
from scenetext.data.corpus import Corpus
from scenetext.data.real_words import RealWord, real_words
from scenetext.data.synth import Materials, effects, make_word
from scenetext.deep.recognize.inputs import input_width, prepare
from scenetext.deep.training import variation
from scenetext.deep.training.replay import Rows

_FINE_TUNING_COLUMNS = 1500  # a short run needs many steps more than it needs large ones


def _recut(word: RealWord, rng: Random) -> Image:
    """Cut a word out afresh: straightened as a detector would, or boxed, turned and bent."""
    height = min(geometry.size(word.polygon))
    angle = geometry.direction(word.polygon)
    if rng.random() < 0.45:
        grown = geometry.grow(word.polygon, rng.uniform(-0.02, 0.2), rng.uniform(-0.05, 0.15))
        shaken = [[rng.gauss(0, 0.045 * height) for _ in "xy"] for _ in grown]
        return straighten(word.image, grown + shaken)
    length = geometry.size(word.polygon)[0]
    room = min(1.0, 3 * height / max(length, 1))
    angle = angle * (abs(angle) > 0.6 or rng.random() < 0.3) + rng.gauss(0, 0.1 * room)
    box = geometry.rectangle_along(word.polygon, angle)
    box = geometry.grow(box, rng.uniform(-0.02, 0.15), rng.uniform(-0.04, 0.1))
    crop = straighten(word.image, box + [[rng.gauss(0, 0.04 * height) for _ in "xy"] for _ in box])
    return _bend(crop, rng) if len(word.polygon) == 4 and rng.random() < 0.12 else crop


def _bend(crop: Image, rng: Random) -> Image:
    height, width = crop.shape[:2]
    rise = height * rng.uniform(0.2, 0.8)
    along = np.linspace(-1, 1, width, dtype=np.float32)
    drop = (along + rng.uniform(-0.6, 0.6)) ** 2 * rng.choice([-1, 1])
    y, x = np.indices((height + round(rise), width), np.float32)
    y -= (drop - drop.min()) / (np.ptp(drop) + 1e-6) * rise
    return cv2.remap(crop, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _is_crisp(crop: Image) -> bool:
    """Tell whether a crop has the sharp, strong edges that survive being degraded."""
    return bool(cv2.meanStdDev(cv2.Laplacian(crop, cv2.CV_16S))[1].max() > 14)


def vary(word: RealWord, rng: Random) -> Image:
    crop = _recut(word, rng)
    if rng.random() < 0.5:
        crop = effects.recolour(crop, rng)
    if rng.random() < 0.2:
        crop = effects.relight(crop, rng)
    height = min(geometry.size(word.polygon))
    if height > 20 and min(crop.shape[:2]) > 8 and rng.random() < 0.6 and _is_crisp(crop):
        crop = effects.degrade(crop, 0.65 * height, rng)
    return crop


def crops_of(batch: Rows) -> Tensor:
    """Return a batch's prepared ``images``. Replayed ones are varied, but keep their columns."""
    crops = batch["images"].float()
    if not batch.replayed:
        return crops
    with torch.autocast(crops.device.type, enabled=False):
        crops = crops.permute(0, 3, 1, 2)
        crops = variation.warped(crops, variation.distortion(crops, 0, 0.14, 0.2, 0.9))
        crops = variation.recoloured(variation.cluttered(crops), inverted=0.4)
    return crops.permute(0, 2, 3, 1).contiguous()


@dataclass(frozen=True, eq=False)
class WordBatch:
    """Prepared crops of one width. ``exact`` is false where a text lacks case or punctuation.

    ``targets`` has, for a head that needs more than texts, the arrays that it wants.
    """

    images: Array
    texts: list[str]
    exact: list[bool]
    targets: dict[str, list[Array]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.texts)


class WordBatches:
    """An endless supply of batches, each of one width so that nothing is padded or squeezed.

    A few crops show upside-down text or none, and have an empty label. They teach the network to
    refuse false detections and wrong orientations. ``columns`` is a batch's summed width.
    """

    def __init__(self, corpus: Corpus, charset: Charset, columns: int = 7000) -> None:
        parts = [
            (part, [word for word in real_words(part.train, True) if charset.covers(word.text)])
            for part in corpus.parts
        ]
        self._parts = [(part, words) for part, words in parts if words]
        self._shares = [part.share for part, _ in self._parts]
        self._real = (0.5 if corpus.own else 0.28) if self._parts else 0
        self._columns = _FINE_TUNING_COLUMNS if corpus.own else columns
        vocabulary = sorted(
            {text for _, words in self._parts for word in words for text in word.text.split()}
        )
        alphabet = "".join(charset.tokens)
        self._materials = Materials(corpus.fonts, [vocabulary], corpus.backgrounds, alphabet)

    def sample(self, rng: Random) -> tuple[Image, str, bool]:
        """Return a crop, its text, and whether that text is exact."""
        if rng.random() < 0.012:
            width = round(32 * math.exp(rng.uniform(-0.5, 1.6)))
            return self._materials.patch(rng, width, 32, rng.uniform(0.5, 3)), "", True
        if rng.random() < self._real:
            ((part, words),) = rng.choices(self._parts, self._shares)
            word = rng.choice(words)
            image, text, exact = vary(word, rng), word.text, part.exact_text
        else:
            made = make_word(self._materials, rng)
            image, text, exact = made.image, made.text, True
        if rng.random() < 0.02 and len(set(text) - set("0689HINOSXZlnosuxzdpbqMW.,'-")) > 1:
            return cv2.rotate(image, cv2.ROTATE_180), "", True
        return image, text, exact

    def stream(self, rng: Random) -> Iterator[WordBatch]:
        waiting: dict[int, list[tuple[Array, str, bool]]] = defaultdict(list)
        while True:
            image, text, exact = self.sample(rng)
            width = input_width(image, math.exp(rng.gauss(0, 0.1)))
            width = min(max(width, 16 * math.ceil(len(text) * 6 / 16)), 1024)
            if width > 192:
                width += width % 32
            waiting[width].append((prepare(image, width), text, exact))
            if len(waiting[width]) * width >= self._columns:
                images, texts, exacts = zip(*waiting.pop(width), strict=True)
                yield WordBatch(np.stack(images), list(texts), list(exacts))
