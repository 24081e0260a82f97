"""Building the tables of the prior from word lists."""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import regex

from scenetext.core.arrays import Array
from scenetext.deep.recognize.line_ctc.prior import ORDER, key

_WORDS = 130_000  # in all the languages of a network
_GRAMS = 90_000
_LABELLED = 2e-4  # the frequency that a word gains for each label that has it


def with_labels(
    lists: Mapping[str, Mapping[str, float]], texts: Iterable[str]
) -> dict[str, dict[str, float]]:
    """Make the words of pictures' labels commoner, since signs and forms do not read like prose.

    One that no list has counts as English, unless it has accents.
    """
    raised = {language: dict(words) for language, words in lists.items()}
    for word, count in Counter(regex.findall(r"\p{L}{2,}", " ".join(texts).lower())).items():
        owners = [words for words in raised.values() if word in words]
        for words in owners or [raised["en"]] * word.isascii():
            words[word] = words.get(word, 0) + _LABELLED * count
    return raised


def prior_tables(lists: Mapping[str, Mapping[str, float]]) -> dict[str, Array]:
    """Take each language's words with their frequencies, already weighed by language.

    Words and n-grams are stored as sorted checksums. An n-gram's cost is its last letter's negative
    log-probability, in sixteenths, and a word's level is its Zipf frequency, in thirty-seconds.
    """
    best: dict[str, float] = defaultdict(float)
    owners: dict[str, int] = defaultdict(int)
    for bit, words in enumerate(lists.values()):
        for word, frequency in words.items():
            best[word] = max(best[word], frequency)
            owners[word] |= 1 << bit
    commonest = heapq.nlargest(_WORDS, best, key=best.__getitem__)
    counts: dict[str, float] = defaultdict(float)
    contexts: dict[str, float] = defaultdict(float)
    for word in commonest:
        padded, weight = f" {word} ", best[word] ** 0.5
        for stop, order in itertools.product(range(2, len(padded) + 1), range(1, ORDER + 1)):
            if order <= stop:
                counts[padded[stop - order : stop]] += weight
                contexts[padded[stop - order : stop - 1]] += weight
    grams = heapq.nlargest(_GRAMS, counts, key=lambda gram: counts[gram] / len(gram) ** 2)
    costs = {key(g): min(-16 * math.log(counts[g] / contexts[g[:-1]]), 255) for g in grams}
    listed = dict(sorted((key(word), word) for word in commonest))
    levels = [np.clip(32 * (9 + math.log10(best[word])), 0, 255) for word in listed.values()]
    return {
        "prior.grams": np.array(sorted(costs), np.uint32),
        "prior.costs": np.array([costs[gram] for gram in sorted(costs)], np.uint8),
        "prior.words": np.array(list(listed), np.uint32),
        "prior.levels": np.array(levels, np.uint8),
        "prior.languages": np.array(
            [owners[word] for word in listed.values()], np.min_scalar_type(2 ** len(lists) - 1)
        ),
    }
