"""Training batches for the line recognizer: every kind of synthetic crop, and varied real ones."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from random import Random

import cv2
import numpy as np
import torch

from scenetext.core.arrays import Array, Image
from scenetext.core.text.charset import Charset, as_seen
from scenetext.core.text.scripts import LATIN, SCRIPTS
from scenetext.data.corpus import Corpus
from scenetext.data.real_words import real_words
from scenetext.data.synth import Materials, WordCrop
from scenetext.data.synth.phrases import Phrases
from scenetext.data.synth.things import Things
from scenetext.data.synth.vocabulary import Vocabulary, frequencies
from scenetext.data.synth.writing import Writing, Writings
from scenetext.deep.recognize.batches import vary
from scenetext.deep.recognize.inputs import prepare
from scenetext.deep.recognize.line_ctc.inputs import STRIDE, line_width
from scenetext.deep.training.replay import Rows

#: How often each kind of thing is drawn in Latin letters.
THINGS = {"sign": 50, "printed": 15, "plain": 10, "plate": 11, "display": 8, "marking": 7}
# How often a script is drawn beside the others of its network, where not once.
_SCRIPT_SHARES = {"Hani": 3.2, "Jpan": 1.1, "Cyrl": 0.7, "Grek": 0.55, "Arab": 1.2, "Beng": 1.7}
_LONGEST = 26  # graphemes of a real line


@dataclass(frozen=True, eq=False)
class Sample:
    """A crop and its graphemes from left to right. ``spans`` has their ends, as shares of the
    width, if those are known. A text that is not ``exact`` may lack case and punctuation."""

    image: Image
    tokens: list[str]
    spans: Array | None = None
    exact: bool = True
    foreign: bool = False

    @classmethod
    def of(cls, crop: WordCrop, foreign: bool = False) -> "Sample":
        spans = (crop.characters[:, :2, 0] + crop.characters[:, :1:-1, 0]) / 2
        return cls(crop.image, as_seen(crop.text), spans / crop.image.shape[1], True, foreign)


class Labelling(IntEnum):
    """How a crop is labelled. A loose label may lack case and accents, and a bare one also has no
    punctuation. A crop in a foreign script has none."""

    EXACT, LOOSE, BARE, NONE = range(4)


def merged_classes(charset: Charset) -> list[list[int]]:
    """Return, for each labelling, the class that each class counts as."""
    exact, bare = list(range(len(charset))), charset.loose
    return [exact, [merged or index for index, merged in enumerate(bare)], bare, exact]


def latin_words(known: Sequence[str] = ()) -> Callable[[Random], str]:
    """Return what draws words: English, Vietnamese for its many accents, and all the others."""
    lists = {code: frequencies(code) for code, script in SCRIPTS.items() if script == LATIN}
    english, vietnamese = lists.pop("en"), lists.pop("vi")
    accented = [{w: f for w, f in words.items() if not w.isascii()} for words in lists.values()]
    shares = [(english, 44.0), ({w: f for w, f in vietnamese.items() if not w.isascii()}, 24)]
    shares += [(words, 0.8) for words in accented] + [(words, 0.4) for words in lists.values()]
    drawn = [(Vocabulary(words), share) for words, share in shares if words]
    drawn += [(Vocabulary.of(known), 4)] * bool(known)
    vocabularies, weights = zip(*drawn, strict=True)
    return lambda rng: str(rng.choices(vocabularies, weights)[0].pick(rng))


class LineBatches:
    """An endless supply of batches, each of one width so that nothing is padded or squeezed.

    A few crops show upside-down text or none, and have an empty label; a few show other scripts.
    ``columns`` is a batch's summed width.

    A batch has prepared ``images``, their ``labellings``, and their ``texts`` as classes that zeros
    follow. For each column, ``foreign`` is 1 in a foreign script, 0 in ours and -1 if in doubt, and
    ``centres`` has the class of a character whose centre is there.
    """

    def __init__(
        self,
        corpus: Corpus,
        materials: Materials,
        charset: Charset,
        writings: Sequence[Writing],
        stretch: float,
        columns: int,
    ) -> None:
        self._materials, self._charset, self._stretch = materials, charset, stretch
        self._writings, self._columns, self._merged = writings, columns, merged_classes(charset)
        parts = [
            (part, [w for w in real_words(part.train, True) if self._fits(w.text, corpus.own)])
            for part in corpus.parts
            if part.exact_text or not writings
        ]
        self._parts = [(part, words) for part, words in parts if words]
        self._real = (0.5 if corpus.own else 0.04 if writings else 0.25) * bool(self._parts)
        known = [text for _, words in self._parts for word in words for text in word.text.split()]
        word = materials.strings.word if writings else latin_words(known)
        self.things = Things(materials, Phrases(materials.strings, word))
        own = {LATIN, *(writing.script for writing in writings)}
        self._others = Writings(materials, own)

    def _fits(self, text: str, any_length: bool) -> bool:
        return (any_length or len(text) <= _LONGEST) and self._charset.covers(text)

    def sample(self, rng: Random) -> Sample:
        draw = rng.random()
        if draw < 0.012:
            width = round(32 * math.exp(rng.uniform(-0.5, 1.6)))
            return Sample(self._materials.patch(rng, width, 32, rng.uniform(0.5, 3)), [])
        if draw < (0.035 if self._writings else 0.07):
            return Sample.of(self._others.pick(rng).sign(rng), foreign=True)
        if rng.random() < self._real:
            ((part, words),) = rng.choices(self._parts, [part.share for part, _ in self._parts])
            word = rng.choice(words)
            sample = Sample(vary(word, rng), as_seen(word.text), None, part.exact_text)
        elif self._writings and rng.random() < 0.95:
            shares = [_SCRIPT_SHARES.get(writing.script, 1) for writing in self._writings]
            sample = Sample.of(rng.choices(self._writings, shares)[0].sign(rng))
        else:
            (kind,) = rng.choices(list(THINGS), list(THINGS.values()))
            sample = Sample.of(getattr(self.things, kind)(rng))
        lopsided = {t for t in sample.tokens if t not in "0125689HINOSXZlnosuxzdpbqMW.,:'- "}
        if rng.random() < 0.015 and len(lopsided) > 1:
            return Sample(cv2.rotate(sample.image, cv2.ROTATE_180), [])
        return sample

    def stream(self, rng: Random) -> Iterator[Rows]:
        waiting: dict[int, list[Sample]] = defaultdict(list)
        while True:
            sample = self.sample(rng)
            if not (sample.foreign or all(map(self._charset.find, sample.tokens))):
                continue
            width = line_width(sample.image, self._stretch * math.exp(rng.gauss(0, 0.1)))
            width = min(max(width, 16 * math.ceil(len(sample.tokens) * 6 / 16)), 1024)
            width += -width % (16 if width <= 160 else 32 if width <= 320 else 64)
            if len(sample.tokens) <= width // STRIDE:
                waiting[width].append(sample)
            if len(waiting[width]) * width >= self._columns:
                yield self._batch(waiting.pop(width), width)

    def _batch(self, samples: list[Sample], width: int) -> Rows:
        columns = width // STRIDE
        texts, foreign, centres = np.zeros((3, len(samples), columns), np.int16)
        labellings = np.full(len(samples), Labelling.NONE, np.int16)
        for row, sample in enumerate(samples):
            classes = [self._charset.find(token) for token in sample.tokens]
            if readable := all(classes):
                bare = all(self._merged[Labelling.BARE][index] for index in classes)
                loose = Labelling.BARE if bare else Labelling.LOOSE
                labellings[row] = labelling = Labelling.EXACT if sample.exact else loose
                texts[row, : len(classes)] = [self._merged[labelling][index] for index in classes]
            else:
                foreign[row] = -1
            known = np.empty((0, 2)) if sample.spans is None else sample.spans
            spans = (known * columns).clip(0, columns - 1).tolist()
            for index, (start, stop) in zip(classes, spans, strict=False):
                if not index:
                    foreign[row, round(start) : round(stop) + 1] = 1
                elif readable and stop - start > 1:
                    centres[row, round((start + stop) / 2)] = index
        images = np.stack([prepare(sample.image, width) for sample in samples])
        return Rows.of(
            images=torch.from_numpy(images).half().numpy(),
            texts=texts,
            labellings=labellings,
            foreign=foreign,
            centres=centres,
        )
