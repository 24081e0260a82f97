"""The bundled English word list."""

from functools import cache

from scenetext.core.lexicon import Lexicon
from scenetext.core.textfiles import read_words
from scenetext.data.paths import ENGLISH


@cache
def english() -> Lexicon:
    """Return the words, and the numbers up to 2,099, which signs use as freely."""
    return Lexicon([*read_words(ENGLISH), *map(str, range(2100))])
