"""Scoring the readings of cropped words."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from scenetext.core.arrays import Array


@dataclass(frozen=True, eq=False)
class WordScore:
    """``counts`` has a row for each crop: 1 if it is right, its edit similarity, and 1."""

    counts: Array

    @property
    def accuracy(self) -> float:
        return float(self.headline(self.counts.sum(axis=0)))

    @property
    def one_minus_ned(self) -> float:
        return float(self.counts[:, 1].sum() / max(len(self.counts), 1))

    @staticmethod
    def headline(totals: Array) -> Array:
        """Return the accuracy for summed counts, which may be stacked."""
        return totals[..., 0] / np.maximum(totals[..., 2], 1)

    def to_dict(self) -> dict[str, float]:
        return {"accuracy": self.accuracy, "one_minus_ned": self.one_minus_ned}

    def __repr__(self) -> str:
        return f"WordScore(accuracy={self.accuracy:.4f}, one_minus_ned={self.one_minus_ned:.4f})"


def comparable(text: str) -> str:
    """Return a text's letters and digits, in lower case."""
    return "".join(character for character in text.lower() if character.isalnum())


def score_words(truths: list[str], readings: list[str]) -> WordScore:
    """Compare lower-case letters and digits. No sample is dropped."""
    pairs = zip(map(comparable, truths), map(comparable, readings), strict=True)
    counts = [(a == b, Levenshtein.normalized_similarity(a, b), 1) for a, b in pairs]
    return WordScore(np.array(counts, float).reshape(-1, 3))
