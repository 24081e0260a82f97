"""CRNN under a prior for English words."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from scenetext.core.alphabet import plain
from scenetext.core.arrays import Array
from scenetext.core.image import ImageSource
from scenetext.core.lexicon import Lexicon, LexiconSource
from scenetext.core.results import Reading
from scenetext.core.textfiles import read_words
from scenetext.data.paths import ENGLISH
from scenetext.deep.recognize.crnn import CRNN

_ODDS = 20  # how much likelier a listed word is taken to be than any other string
_TRUST = 3  # how much being listed raises the odds that a reading is right
_CERTAIN = 0.95
# The model is too sure of words that a detector has cut badly. Set on the validation photos.
_CALIBRATION = (0, 0.6, 0.96, 1), (0, 0.6, 0.9, 1)
_WORD = re.compile(r"""([("'\[]?)([A-Za-z]{3,})([)"'\].,:;!?]*)""")


@cache
def _english() -> Lexicon:
    return Lexicon(word for word in read_words(ENGLISH) if len(word) > 2)


class EnglishCRNN(CRNN):
    """``crnn``'s network and weights, decoded under a prior that favours English words.

    A doubtful reading gives way to a word of the bundled list that the network finds at least a
    twentieth as likely. Only runs of unaccented letters are ever changed, so numbers, prices,
    addresses and codes with a digit stay as they were seen. With a lexicon or ``allow`` the prior
    is off. The parameters are :class:`~scenetext.deep.recognize.crnn.CRNN`'s.
    """

    def recognize(
        self, crops: Iterable[ImageSource], lexicon: LexiconSource | None = None
    ) -> list[Reading]:
        return [
            Reading(reading.text, float(np.interp(reading.confidence, *_CALIBRATION)))
            for reading in super().recognize(crops, lexicon)
        ]

    def decode(self, columns: Array, lexicon: Lexicon | None) -> Reading:
        seen = super().decode(columns, lexicon)
        parts = _WORD.fullmatch(seen.text)
        if lexicon or self.allow is not None or not parts or seen.confidence >= _CERTAIN:
            return seen
        before, letters, after = parts.groups()
        skipped = 0.5 ** len(before + after)  # what the search charges for the punctuation
        least = max(seen.confidence / _ODDS, 1e-3) * skipped
        word, likelihood = self._decoder.search(columns, _english(), least)
        if not word:
            return seen
        if plain(word) != letters.lower():
            letters = _cased_like(word, letters)
        likelihood = min(likelihood / skipped, 1.0)
        confidence = _TRUST * likelihood / (_TRUST * likelihood + 1 - likelihood)
        return Reading(before + letters + after, confidence)


def _cased_like(word: str, model: str) -> str:
    if 2 * sum(map(str.isupper, model[1:])) >= len(model) - 1:
        return word.upper()
    return word.capitalize() if model[0].isupper() else word
