"""A detector and a recognizer of lines, joined into a spotter."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Image
from scenetext.core.cores import side_by_side
from scenetext.core.interfaces import Detector, LineRecognizer, Proposer
from scenetext.core.reading.chains import Chain, Group, chain
from scenetext.core.reading.ideographs import has_ideographs, to_their_ends, with_columns
from scenetext.core.reading.orientation import letters_read, read_upright
from scenetext.core.reading.unlisted import keeps_unlisted
from scenetext.core.results import Region, Word
from scenetext.core.stages import recorded
from scenetext.core.text.lexicon import Lexicon
from scenetext.core.text.scripts import LATIN, fold_twins, main_script

_BELIEVED = 0.6  # what only a doubtful region holds must be read this surely, or is no text at all
_HOPELESS, _DOUBTED = 0.06, 0.7  # between these, a word of a line is also read by itself
_SPLIT = 0.8  # the handicap of such readings, if they part what the line read as one word
_GARBLED = 0.3  # a line with no word this sure is also tried upside down
_TURNED = 0.6  # the handicap of a reading that is turned from the detector's direction
_SLACK = 0.06  # the room above and below the ink that our detectors leave, in heights
_LEGIBLE = 14  # pixels; smaller text fails to read for other reasons than its direction


@dataclass(frozen=True)
class LinePipeline:
    """Detects regions, chains them into lines, reads each line, and cuts words from the reading.

    Spaces and punctuation are the recognizer's to decide. A place where text was found but none
    was read comes back as a word without text.
    """

    detector: Detector
    recognizer: LineRecognizer
    threads: int = 1

    @keeps_unlisted
    def spot(self, image: Image, lexicon: Lexicon | None = None) -> list[Word]:
        read = partial(self._find_and_read, lexicon=lexicon)
        words, placed = read_upright(image, read(image), read), self.recognizer.once_placed
        if isinstance(self.detector, Proposer):
            words = [replace(w, polygon=geometry.grow(w.polygon, 0, -_SLACK)) for w in words]
        return [replace(word, confidence=placed(word.confidence)) for word in words]

    def _find_and_read(self, image: Image, lexicon: Lexicon | None) -> list[Word]:
        chains, least = find_chains(self.detector, image)
        read = partial(self._read_all, _LineReader(image, self.recognizer, lexicon, least))
        lines = dict(zip(chains, read(chains), strict=True))
        if any(map(has_ideographs, lines.values())):
            lines = to_their_ends(with_columns(lines, read), read)
        return [word for words in lines.values() for word in words]

    def _read_all(self, read: "_LineReader", chains: Sequence[Chain]) -> list[list[Word]]:
        """Each core takes whole lines, the longest first."""
        order = sorted(chains, key=lambda line: -np.divide(*geometry.size(line.polygon)))
        threads = self.threads if recorded() is None else 1
        found = dict(zip(order, side_by_side(read, order, threads), strict=True))
        return [found[line] for line in chains]


def find_chains(detector: Detector, image: Image) -> tuple[list[Chain], float]:
    """Return a picture's lines, and the confidence under which a region is doubtful."""
    if isinstance(detector, Proposer):
        return chain(detector.propose(image)), detector.threshold
    return chain([Region(r.polygon, r.confidence) for r in detector.detect(image)]), 0.0


@dataclass(frozen=True, eq=False)
class _LineReader:
    """Reads the lines of one picture. Regions under ``least`` are doubtful."""

    image: Image
    recognizer: LineRecognizer
    lexicon: Lexicon | None
    least: float

    def __call__(self, line: Chain) -> list[Word]:
        """Other scripts on their heads pass for Latin, far more often than the reverse."""
        groups = self._groups(line)
        words, foreign = self._words(line, groups), any(group.foreign for group in groups)
        if max(region.confidence for region in line.regions) < self.least:
            return [word for word in words if word.confidence >= _BELIEVED]
        merit = max(letters_read(words), 0.7)
        for quarters in _other_turns(line, words):
            other = line.turned(quarters)
            turned = self._words(other, self._groups(other))
            passing = foreign and quarters == 2 and _is_mostly_latin(turned)
            if _TURNED * letters_read(turned) > merit and not passing:
                words, merit = turned, _TURNED * letters_read(turned)
        return words

    def _words(self, line: Chain, groups: list[Group]) -> list[Word]:
        """Where a word is in doubt, its regions are also read one by one: they fit it more closely
        than the line's box does. But the line tells their script better."""
        for group in groups if len(line.regions) > 1 else ():
            least = min(word.confidence for word in group.words)
            if _HOPELESS <= least < _DOUBTED and not group.foreign:
                alone = (self._groups(Chain.of(region)) for region in group.regions)
                words = [word for some in alone for one in some for word in one.words]
                handicap = _SPLIT if len(words) > len(group.words) else 1
                if handicap * letters_read(words) > letters_read(group.words):
                    group.words[:] = [_spelled_as(word, group.words) for word in words]
        return [word for group in groups for word in group.words]

    def _groups(self, line: Chain) -> list[Group]:
        column = math.sin(geometry.direction(line.polygon)) > 0.7
        crop = line.crop(self.image)
        return line.cut(self.recognizer.read_line(crop, self.lexicon, column, line.borders))


def _is_mostly_latin(words: list[Word]) -> bool:
    latin = [word for word in words if main_script(word.text) == LATIN]
    return letters_read(latin) > letters_read(words) / 2


def _spelled_as(word: Word, line: list[Word]) -> Word:
    """Only its line shows whether a word of look-alikes is in capitals, and in which script."""
    shapes = {fold_twins(other.text.upper()): other.text for other in line}
    return replace(word, text=shapes.get(fold_twins(word.text.upper()), word.text))


def _other_turns(line: Chain, words: list[Word]) -> tuple[int, ...]:
    length, height = geometry.size(line.polygon)
    best = max(word.confidence for word in words)
    if height > (1.3 if best < 0.9 else 2.2) * length:
        return 1, 3
    # The recognizer writes little for text on its head, and plenty for text that is only blurred.
    sparse = sum(len(word.text) for word in words) * height <= length
    return (2,) if best < _GARBLED and sparse and _LEGIBLE <= height < length else ()
