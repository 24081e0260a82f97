"""Word lists that readings are chosen from."""

import itertools
import os
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from scenetext.core.arrays import Array
from scenetext.core.errors import DataError
from scenetext.core.text.trie import Trie, build_trie
from scenetext.core.text.wordlists import read_entries

MAX_WORDS = 2_000_000
MAX_LENGTH = 200
MAX_CHARACTERS = 30_000_000
#: A list of this many entries is taken for a dictionary, which no picture keeps to.
DICTIONARY = 10_000

_TOO_LONG = f"over the limit of {MAX_CHARACTERS:,} characters in all"

LexiconSource: TypeAlias = Iterable[str] | os.PathLike[str]


def fold(text: str) -> str:
    """Return the form in which words compare, whatever their letter case."""
    folded = unicodedata.normalize("NFC", text).lower()
    return text if folded == text else folded  # so that a long list is not held twice


def letters(text: str) -> str:
    """Return the form in which phrases compare, whatever their case, spaces and punctuation."""
    return "".join(c for c in fold(text) if unicodedata.category(c)[0] in "LMN")


def _by_hash(texts: Sequence[str]) -> tuple[Array, Array]:
    """Return the texts' hashes in order, and the place of each. A ``dict`` of millions would take
    several times as long to fill, since it outgrows the processor's cache."""
    hashes = np.fromiter(map(hash, texts), np.int64, len(texts))
    places = hashes.argsort()
    return hashes[places], places


def _distinct(texts: list[str]) -> Iterable[str]:
    """Leave out each text that came before."""
    hashes, places = _by_hash(texts)
    twins = np.flatnonzero(hashes[1:] == hashes[:-1])
    doubtful = np.union1d(places[twins], places[twins + 1])
    kept = np.ones(len(texts), bool)
    kept[doubtful] = False
    kept[list({texts[at]: at for at in doubtful[::-1].tolist()}.values())] = True
    return itertools.compress(texts, kept.tolist())


class Lexicon(tuple[str, ...]):
    """Words in the user's own spelling. Build it once to use a long list many times.

    Parameters
    ----------
    closed
        Whether a picture is to yield nothing but entries. If not, other words are read too, and
        the entries settle those in doubt. By default a list of under 10,000 entries is closed.
    """

    closed: bool

    def __new__(cls, words: Iterable[str], closed: bool | None = None) -> "Lexicon":
        if isinstance(words, str):
            raise DataError("a lexicon is a list of words or a pathlib.Path, not one string")
        entries = list(itertools.islice(words, MAX_WORDS + 1))
        if len(entries) > MAX_WORDS:
            raise DataError(f"the lexicon is over the limit of {MAX_WORDS:,} words")
        if not (entries := list(filter(None, map(str.strip, entries)))):
            raise DataError("the lexicon has no words")
        if len(longest := max(entries, key=len)) > MAX_LENGTH:
            raise DataError(
                f"the lexicon entry {longest[:30]!r}… is over the limit of {MAX_LENGTH} characters"
            )
        if sum(map(len, entries)) > MAX_CHARACTERS:
            raise DataError(f"the lexicon is {_TOO_LONG}")
        lexicon = super().__new__(cls, _distinct(entries))
        lexicon.closed = len(lexicon) < DICTIONARY if closed is None else closed
        return lexicon

    @cached_property
    def _folded(self) -> Sequence[str]:
        return self if fold(whole := "\n".join(self)) == whole else list(map(fold, self))

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        return _by_hash(self._folded)

    def _spellings(self, text: str) -> list[str]:
        """Return the entries that equal a text but for case, in their order."""
        (hashes, places), folded = self._index, fold(text)
        alike = places[hashes.searchsorted(key := hash(folded)) : hashes.searchsorted(key, "right")]
        return [self[at] for at in sorted(alike.tolist()) if self._folded[at] == folded]

    def spell(self, text: str, seen: str = "") -> str:
        """Return the entry that equals ``text`` but for case, preferring one spelt as ``seen``."""
        if not (spellings := self._spellings(text)):
            raise KeyError(text)
        return seen if seen in spellings else spellings[0]

    def lists(self, text: str) -> bool:
        """Tell whether a text is an entry, in any letter case."""
        return bool(self._spellings(text))

    def entry(self, text: str) -> str | None:
        """Return the entry that a text is. Unless the lexicon is closed, any other text stands."""
        if self.lists(text):
            return self.spell(text, text)
        return None if self.closed else self.phrase(letters(text)) or text

    @cached_property
    def _phrases(self) -> dict[str, str]:
        several = itertools.filterfalse(str.isalnum, reversed(self))
        return {letters(entry): entry for entry in several if len(entry.split()) > 1}

    @cached_property
    def longest_phrase(self) -> int:
        """The most :func:`letters` in an entry of several words; 0 if there is none."""
        return max(map(len, self._phrases), default=0)

    def phrase(self, spelt: str) -> str | None:
        """Return the entry of several words that has these :func:`letters`."""
        return self._phrases.get(spelt) if spelt else None

    @property
    def pieces(self) -> "Lexicon":
        """What a spotter is to look for: the entries, and each word of those that have several."""
        return self._with_pieces if self.longest_phrase else self

    @cached_property
    def _with_pieces(self) -> "Lexicon":
        words = (word for phrase in self._phrases.values() for word in phrase.split())
        pieces = tuple.__new__(Lexicon, _distinct([*self, *words]))
        pieces.closed = self.closed
        return pieces

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[tuple[str, ...], bool]]:
        return Lexicon, (tuple(self), self.closed)  # the indexes are quicker built than sent

    def nearest(self, text: str) -> tuple[str, float]:
        """Return the entry within the fewest edits of a text, and their likeness from 0 to 1."""
        key = process.extract(fold(text), self._folded, scorer=Levenshtein.distance, limit=1)[0][0]
        return self.spell(key, text), Levenshtein.normalized_similarity(fold(text), key)

    @cached_property
    def trie(self) -> Trie:
        return build_trie([key for key, _ in itertools.groupby(sorted(self._folded))])


_remembered = lru_cache(maxsize=4)(Lexicon)


def as_lexicon(source: LexiconSource | None) -> Lexicon | None:
    """Return a lexicon from words, or from a file with one a line. Recent ones are reused."""
    if source is None or isinstance(source, Lexicon):
        return source
    if isinstance(source, os.PathLike):
        if (path := Path(source)).is_file() and path.stat().st_size > 4 * MAX_CHARACTERS:
            raise DataError(f"{path}: {_TOO_LONG}")
        source = read_entries(path)
    return _remembered(tuple(source)) if isinstance(source, list | tuple) else Lexicon(source)
