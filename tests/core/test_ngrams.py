import numpy as np
import pytest

from scenetext.core import ngrams
from scenetext.core.attributes import phoc


def test_n_grams_stop_at_the_edges_of_words():
    table, symbols = ngrams.counts(["Ab", "a-b", "é"], 3), ngrams.SYMBOLS + "_"
    found = {"".join(symbols[c] for c in gram): table[*gram] for gram in np.argwhere(table)}
    assert found == {"__a": 2, "_ab": 2, "ab_": 2, "__e": 1, "_e_": 1}


def test_every_context_has_a_distribution():
    chances = np.exp(ngrams.model(("open", "opera", "pen"), 3))
    assert chances.sum(axis=2) == pytest.approx(1, abs=1e-5)
    assert chances[*ngrams.encode("pe")].argmax() == ngrams.code("n")


def test_the_pyramid_of_a_word():
    regions = [ngrams.decode(np.flatnonzero(row)) for row in phoc(["Beyond"]).reshape(14, -1)]
    assert regions[:5] == ["bey", "dno", "be", "oy", "dn"]
