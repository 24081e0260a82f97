"""A detector and a recognizer, joined into a spotter."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from scenetext.core import geometry
from scenetext.core.alphabet import plain
from scenetext.core.arrays import Image
from scenetext.core.crops import straighten
from scenetext.core.interfaces import Detector, Recognizer
from scenetext.core.lexicon import Lexicon
from scenetext.core.results import Word

_MARGINS = 0.1, 0.04  # along and across the text, in text heights
_SURE = 0.7  # a reading this confident is not tried the other way up
_AGAINST_THE_GRAIN = 0.55  # the handicap of a reading that is turned unlike the other words


@dataclass(frozen=True)
class Pipeline:
    """Detects words, straightens each, and reads it whichever way up it reads best.

    A word's confidence is the recognizer's.
    """

    detector: Detector
    recognizer: Recognizer

    def spot(self, image: Image, lexicon: Lexicon | None = None) -> list[Word]:
        polygons = [geometry.as_polygon(region.polygon) for region in self.detector.detect(image)]
        tried: list[dict[int, Word]] = [{} for _ in polygons]  # by clockwise quarter turns

        def attempt(wanted: list[list[int]]) -> None:
            jobs = [(i, q) for i, turns in enumerate(wanted) for q in turns if q not in tried[i]]
            if not jobs:
                return
            turned = [geometry.turn(polygons[i], quarters) for i, quarters in jobs]
            crops = [straighten(image, geometry.grow(polygon, *_MARGINS)) for polygon in turned]
            readings = self.recognizer.recognize(crops, lexicon)
            for (i, quarters), polygon, reading in zip(jobs, turned, readings, strict=True):
                tried[i][quarters] = Word(reading.text, float(reading.confidence), polygon)

        attempt([[0]] * len(polygons))
        attempt([_other_turns(words[0]) for words in tried])
        usual = _usual_turn(tried)
        attempt([[usual]] * len(polygons))
        chosen = [_best(words, usual) for words in tried]
        return [
            part for word in chosen for part in ([word] if lexicon else _split(word)) if part.text
        ]


def _other_turns(word: Word) -> list[int]:
    length, height = geometry.size(word.polygon)
    doubtful = word.confidence < _SURE
    sideways = height > 1.3 * length or (doubtful and height > 0.8 * length)
    return [1, 3] * sideways + [2] * (doubtful and height < 3 * length)


def _merit(word: Word) -> float:
    """A long confident reading is stronger evidence than a short one."""
    length, height = geometry.size(word.polygon)
    if len(word.text) > 1 + 5 * length / max(height, 1):  # the recognizer has turned it by itself
        return 0
    return word.confidence * math.sqrt(1 + min(len(plain(word.text)), 6))


def _best(words: dict[int, Word], usual: int) -> Word:
    return words[
        max(words, key=lambda q: _merit(words[q]) * (1 if q == usual else _AGAINST_THE_GRAIN))
    ]


def _usual_turn(tried: list[dict[int, Word]]) -> int:
    """Return the way that most letters are turned. It settles ``6`` or ``9``, ``NO`` or ``ON``."""
    votes = Counter({0: 0})
    for words in tried:
        quarters = max(words, key=lambda q: _merit(words[q]))
        if words[quarters].confidence >= _SURE and len(words[quarters].text) > 2:
            votes[quarters] += len(words[quarters].text)
    return votes.most_common(1)[0][0]


def _split(word: Word) -> list[Word]:
    """Part words that were detected as one, in proportion to their letters."""
    parts, size = list(re.finditer(r"\S+", word.text)), len(word.text)
    if len(parts) == 1:
        return [Word(parts[0][0], word.confidence, word.polygon)]
    return [
        Word(
            m[0], word.confidence, geometry.section(word.polygon, m.start() / size, m.end() / size)
        )
        for m in parts
    ]
