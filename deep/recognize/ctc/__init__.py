"""From a CTC network's columns to text, freely or through a lexicon."""

import itertools
from collections.abc import Sequence

import numpy as np

from scenetext.core.arrays import Array
from scenetext.core.kernels import brief_kernel, kernel
from scenetext.core.results import Reading
from scenetext.core.text.charset import Charset
from scenetext.core.text.lexicon import Lexicon
from scenetext.core.text.trie import Trie
from scenetext.deep.recognize.ctc.symbols import Symbols
from scenetext.deep.recognize.lexicons import affinity, listed

_FLOOR = 1e-9  # keeps words with characters that the network lacks comparable


@kernel
def _extend(parent: Array, child: Array, blank: Array, letter: Array, repeats: bool) -> float:
    """Advance CTC's forward variables by one character; return the new prefix's probability.

    Row 0 holds, for each number of columns, the probability of having written the prefix and ended
    on a blank, and row 1 of having ended on its last character.
    """
    child[0, 0] = child[1, 0] = prefix = 0.0
    for t in range(len(blank)):
        enters = (parent[0, t] if repeats else parent[0, t] + parent[1, t]) * letter[t]
        child[0, t + 1] = (child[0, t] + child[1, t]) * blank[t]
        child[1, t + 1] = child[1, t] * letter[t] + enters
        prefix += enters
    return prefix


@kernel
def _start(blank: Array, depth: int) -> Array:
    forward = np.zeros((depth + 1, 2, len(blank) + 1))
    forward[0, 0, 0] = 1.0
    for t in range(len(blank)):
        forward[0, 0, t + 1] = forward[0, 0, t] * blank[t]
    return forward


@brief_kernel
def probability(blank: Array, letters: Array, text: Array) -> float:
    """Return the probability of a text, summed over its alignments.

    ``letters`` has a row for each symbol and, like ``blank``, a column for each step.
    """
    forward = _start(blank, 1)
    for i in range(len(text)):
        repeats = i > 0 and text[i] == text[i - 1]
        _extend(forward[i % 2], forward[1 - i % 2], blank, letters[text[i]], repeats)
    return forward[len(text) % 2, 0, -1] + forward[len(text) % 2, 1, -1]


@brief_kernel
def probabilities(blank: Array, letters: Array, texts: Array, lengths: Array) -> Array:
    """Return the :func:`probability` of each of several texts that stand end to end."""
    found, start = np.empty(len(lengths)), 0
    for i, length in enumerate(lengths):
        found[i] = probability(blank, letters, texts[start : start + length])
        start += length
    return found


@kernel
def likeliest(
    blank: Array,
    letters: Array,
    symbol: Array,
    end: Array,
    word: Array,
    levels: Array,
    depth: int,
    least: float,
) -> tuple[int, float]:
    """Return the likeliest word of a trie and its probability, or -1 if none is above ``least``.

    No word is likelier than its prefix, so subtrees under a bar are skipped. The bar starts high
    and falls until a word clears it, which keeps the search exact.
    """
    forward, last = _start(blank, depth), np.full(depth + 1, -1)
    prefixes, masses = np.ones(depth + 1), letters.sum(axis=1)
    for bar in (1e-3, 1e-8, 1e-20, -1.0):
        found, best, node = -1, max(bar, least), 1
        while node < len(symbol):
            level = levels[node]
            if prefixes[level - 1] * masses[symbol[node]] <= best:  # a bound on the prefix
                node = end[node]
                continue
            last[level], child = symbol[node], forward[level]
            repeats = last[level] == last[level - 1]
            prefix = _extend(forward[level - 1], child, blank, letters[symbol[node]], repeats)
            prefixes[level] = prefix
            following = node + 1 if prefix > best else end[node]
            if prefix > best and word[node] >= 0 and child[0, -1] + child[1, -1] > best:
                found, best = word[node], child[0, -1] + child[1, -1]
            node = following
        if found >= 0 or bar <= least:
            break
    return found, best


@kernel
def _mix(table: Array, columns: Array) -> Array:
    """Return ``table @ columns.T`` for a sparse table. BLAS would wake threads that then spin."""
    rows = np.zeros((len(table), len(columns)))
    for row in range(len(table)):
        for known in range(table.shape[1]):
            if table[row, known]:
                for t in range(len(columns)):
                    rows[row, t] += table[row, known] * columns[t, known]
    return rows


def search(charset: Charset, columns: Array, trie: Trie, least: float = -1.0) -> tuple[str, float]:
    """Return a trie's likeliest key above ``least``, and its probability."""
    rows = _mix(affinity(charset, trie.symbols), columns) + _FLOOR
    index, likelihood = likeliest(rows[0], rows[1:], *trie.nodes, least)
    return (trie.keys[index], likelihood) if index >= 0 else ("", 0.0)


def text_probabilities(rows: Array, texts: Sequence[Sequence[int]]) -> Array:
    """Return the probability of each text, whose symbols number the ``rows`` after the blank's."""
    joined = np.fromiter(itertools.chain.from_iterable(texts), np.int64)
    return probabilities(rows[0], rows, joined, np.array(list(map(len, texts))))


class Decoder:
    """Decodes columns of probabilities over a character set's classes, into its :class:`Symbols`.

    Letters are chosen with their two cases pooled, and the case afterwards.
    """

    def __init__(self, charset: Charset, allow: str | None = None) -> None:
        self.charset, self.symbols = charset, Symbols(charset, True, (), allow)

    def decode(self, columns: Array, lexicon: Lexicon | None = None) -> Reading:
        """Read ``(steps, classes)`` probabilities."""
        free = self._read_freely(columns)
        if lexicon is None:
            return free
        word, likelihood = search(self.charset, columns, lexicon.trie)
        return Reading(lexicon.spell(word, free.text), listed(likelihood, lexicon))

    def pooled(self, columns: Array) -> Array:
        """Return a row of probabilities for each symbol, with a column for each step."""
        rows = _mix(self.symbols.table, columns)
        return rows / rows.sum(axis=0)

    def _read_freely(self, columns: Array) -> Reading:
        rows = self.pooled(columns)
        path = rows.argmax(axis=0)
        steps = np.flatnonzero((path > 0) & (np.diff(path, prepend=0) != 0))
        text = self.charset.decode(self.symbols.likeliest(path[steps], columns[steps])).strip()
        return Reading(text, min(1.0, probability(rows[0], rows, path[steps])) if text else 0.0)
