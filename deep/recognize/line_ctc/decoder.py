"""From a line's columns to its words: what the network saw, weighed by a prior where in doubt."""

import itertools
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scenetext.core.arrays import Array
from scenetext.core.results import Span
from scenetext.core.text.charset import Charset, as_seen
from scenetext.core.text.direction import reorder
from scenetext.core.text.lexicon import Lexicon
from scenetext.core.text.scripts import LATIN, SCRIPTS, fold_twins, restore_twins
from scenetext.data.store import Weights
from scenetext.deep.recognize import ctc
from scenetext.deep.recognize.ctc.beam import likely_texts
from scenetext.deep.recognize.ctc.rescoring import BEAM, FAINTEST, over_views
from scenetext.deep.recognize.ctc.symbols import Symbols, align, excerpt
from scenetext.deep.recognize.english.prior import listed_words
from scenetext.deep.recognize.lexicons import listed
from scenetext.deep.recognize.line_ctc.prior import FEATURES, Prior

CLEAR = 0.9  # a reading this probable is never changed
#: No prior saves what a detector found, and reads less probably than this: in Latin letters, and in
#: other scripts, where a stretch may be a whole line.
_ILLEGIBLE = 0.01, 0.003
_MOST_FAVOUR = 8.0  # the log-odds that the prior can give a text over all that were not weighed
_SPACE = 0.55  # a space this probable parts two stretches that are weighed on their own
_NO_PRODUCT = re.compile(r"(?<=\D)×(?=\D)")  # a times sign stands alone or beside a digit
ALIEN = 0.6  # a word whose columns are this surely in another script is not believed
#: The prior's features count anew in a text with digits, and a text's length counts where views
#: may have cut letters off.
TRAITS = 2 * len(FEATURES) + 2
#: What a confidence is computed from.
SIGNS = (
    *("1", "log-odds against its rivals", "log-probability", "clear", "listed", "1 / length"),
    *(
        "log length",
        "has digits",
        "foreign",
        "several views",
        "found",
        "found alone / length",
        "among words",
    ),
)


class Look(NamedTuple):
    """The network's outputs for one view of a crop: logits, and the chance of a foreign script."""

    logits: Array
    foreign: Array


class Rivals(NamedTuple):
    """The texts that were weighed, with their log-probabilities and their traits."""

    texts: list[str]
    scores: Array
    traits: Array


@dataclass
class Stretch:
    """Graphemes from left to right, with their places as shares of the crop's width."""

    tokens: list[str]
    places: list[float]
    confidence: float
    view: int = 0
    signs: list[float] = field(default_factory=list)
    rivals: Rivals | None = None
    foreign: bool = False


class Decoder:
    """Decodes for one network. Its weights hold the prior and the calibration."""

    def __init__(self, weights: Weights, languages: Sequence[str], allow: str | None) -> None:
        config = weights.config
        self._latin = config["scripts"] == [LATIN]
        asked = [SCRIPTS[code] for code in languages]
        self._scripts = [*(asked or [LATIN, *config["scripts"]]), LATIN]
        self._english = self._latin and allow is None and (not languages or "en" in languages)
        self._illegible = _ILLEGIBLE[not self._latin]
        self.charset = Charset(config["tokens"])
        self.symbols = Symbols(self.charset, self._latin, languages, allow and allow + " ")
        self._lexical = Charset((name[0] for name in self.symbols.names[1:] if self._latin), True)
        self._digits = [row for row, name in enumerate(self.symbols.names) if name.isdigit()]
        self._prior = Prior(weights.arrays, config["languages"], languages)
        self._odds = np.array(config["prior"]) * (allow is None)
        self._calibration = config["calibration"]

    def stretches(self, looks: Sequence[Look], found: bool) -> list[Stretch]:
        """Read a line. Several views are weighed as wholes, and a single one word by word.

        ``found`` tells that a detector chose the crop, so that it may hold no text.
        """
        views = [self.symbols.pooled(look.logits) for look in looks]
        parts = [slice(0, None)] if len(looks) > 1 else self._between_spaces(views[0])
        read = (self._weigh(looks, views, part, found, len(parts) > 1) for part in parts)
        return [stretch for stretch in read if stretch]

    def _between_spaces(self, rows: Array) -> list[slice]:
        spaces = np.flatnonzero(rows[self.symbols.numbers[" "]] > _SPACE).tolist()
        edges = itertools.pairwise([-1, *spaces, rows.shape[1]])
        return [slice(before + 1, after) for before, after in edges if after - before > 1]

    def _weigh(
        self, looks: Sequence[Look], views: list[Array], part: slice, found: bool, among: bool
    ) -> Stretch | None:
        space = self.symbols.numbers[" "]
        parts = [excerpt(rows, part.start, part.stop or rows.shape[1], space) for rows in views]
        views, (_, text, steps), view, rivals = [rows for rows, _, _ in parts], parts[0], 0, None
        if not len(text) and len(views) == 1:
            return None
        chance = ctc.probability(views[0][0], views[0], text)
        if len(views) == 1 and (chance >= CLEAR or (found and chance < self._illegible)):
            chance += 1e-12
            evidence = math.log(chance / (1.0005 - chance))
        else:
            written, texts, chances = self._candidates(views, found)
            rivals = self._rivals(written, chances)
            odds = rivals.traits @ self._odds
            best = int((rivals.scores + odds).argmax())
            if not len(text := np.array(texts[best], np.int64)):
                return None
            # Not every view can suit the word, so only the best two speak for the odds.
            order = np.argsort(-chances[:, best])
            view, mean = int(order[0]), chances[order[:2]].mean(axis=0)
            favour = min(max(odds[best] - statistics.median(odds.tolist()), -30), _MOST_FAVOUR)
            rest = (max(1 - mean.sum(), 0) + 5e-4) * math.exp(-favour)
            others = np.delete(mean * np.exp((odds - odds[best]).clip(None, 30)), best).sum()
            chance = float(mean[best]) + 1e-12
            evidence, steps = math.log(chance / (others + rest + 1e-30)), align(views[view], text)
        clear = rivals is None and chance >= CLEAR
        look, steps = looks[view], steps + part.start
        tokens = self._cased(text.tolist(), look.logits[steps])
        signs = self._signs(self._written(text.tolist()), evidence, chance, clear)
        foreign = statistics.fmean(look.foreign[max(steps[0] - 1, 0) : steps[-1] + 2].tolist())
        signs += [foreign, len(views) > 1, found, (found and not among) / len(tokens), among]
        logit = sum(sign * weight for sign, weight in zip(signs, self._calibration, strict=True))
        places = ((steps + 0.5) / len(look.logits)).tolist()
        confidence, alien = 1 / (1 + math.exp(min(-logit, 50))), foreign > ALIEN
        confidence = min(confidence, 1 - ALIEN) if alien and found else confidence
        return Stretch(tokens, places, confidence, view, signs, rivals, alien)

    def _signs(self, text: str, evidence: float, chance: float, clear: bool) -> list[float]:
        features, length = self._prior.features(text), len(text)
        odds = [1, max(min(evidence, 9), -9), max(math.log(chance), -12), clear]
        return [*odds, features[1] / length, 1 / length, math.log(length), features[7] > 0]

    def _cased(self, text: list[int], logits: Array) -> list[str]:
        tokens: list[str] = []
        for _, run in itertools.groupby(text, lambda row: self.symbols.names[row].isalpha()):
            word = list(run)
            tokens += self.symbols.cased(word, logits[len(tokens) :][: len(word)], self._scripts)
        return tokens

    def _written(self, text: Sequence[int]) -> str:
        """Return symbols as the prior knows text."""
        tokens = [self.symbols.names[row] for row in text]
        if self._latin:
            return "".join(tokens)
        words = "".join(token for _, token in reorder(tokens)).split(" ")
        return " ".join(restore_twins(words, self._scripts)).lower()

    def _candidates(
        self, views: list[Array], found: bool
    ) -> tuple[list[str], list[tuple[int, ...]], Array]:
        """Return likely texts, their symbols, and each one's probability in each view.

        Those that differ only in their case count as one. The search is wider in other scripts,
        where more classes are in doubt at once, and in a crop that is known to hold text.
        """
        beam = BEAM * (4 if not self._latin else 1 if found else 3)
        tried: dict[tuple[int, ...], None] = {}
        for rows in views:
            likely = np.flatnonzero(rows[1:].max(axis=1) > 1e-3) + 1
            texts, lengths = likely_texts(rows[0], rows[likely if len(likely) else [1]], beam)
            for text, length in zip(texts, lengths.tolist(), strict=True):
                tried[tuple(likely[text[:length]].tolist())] = None
            if self._english and rows[self._digits].max(initial=0) < CLEAR:
                word, _ = ctc.search(
                    self._lexical, rows.T, listed_words(), FAINTEST[len(views) > 1]
                )
                if all(symbols := tuple(self.symbols.numbers.get(c, 0) for c in word)) and word:
                    tried[symbols] = None
        sequences = list(tried)
        chances = np.array([ctc.text_probabilities(rows, sequences) for rows in views])
        same = defaultdict(list)
        for index in np.argsort(-chances.sum(axis=0), kind="stable").tolist():
            same[self._written(sequences[index])].append(index)
        firsts = [sequences[indices[0]] for indices in same.values()]
        order = np.concatenate(list(same.values()))
        starts = np.cumsum([0, *map(len, same.values())])[:-1]
        return list(same), firsts, np.add.reduceat(chances[:, order], starts, axis=1)

    def _rivals(self, written: list[str], chances: Array) -> Rivals:
        scores = over_views(chances)
        features = np.array([self._prior.features(text) for text in written], np.float64)
        coded, length = features[scores.argmax(), 7] > 0, features[:, [4]] + features[:, [7]]
        cut = length * (len(chances) > 1, len(chances) > 5)
        return Rivals(written, scores, np.hstack([features * ~coded, features * coded, cut]))

    def spans(self, stretches: Sequence[Stretch]) -> list[Span]:
        """Return a line's words in the order of reading."""
        seen = [
            item
            for s in stretches
            for item in zip([*s.tokens, " "], [*s.places, 0], itertools.repeat(s))
        ]
        ordered = [(token, *seen[at][1:]) for at, token in reorder([item[0] for item in seen])]
        runs = itertools.groupby(ordered, lambda item: item[0] == " ")
        words = [tuple(zip(*run, strict=True)) for space, run in runs if not space]
        texts = [_NO_PRODUCT.sub("x", "".join(tokens)) for tokens, _, _ in words]
        texts = texts if self._latin else restore_twins(texts, self._scripts)
        return [
            Span(text, min(s.confidence for s in own), tuple(sorted(places)), own[0].foreign)
            for text, (_, places, own) in zip(texts, words, strict=True)
        ]

    def entry(self, look: Look, part: slice, seen: str, lexicon: Lexicon) -> tuple[str, float]:
        """Return the entry that some columns show best, and the confidence in it.

        Latin is searched exactly. In other scripts, the entries nearest to likely texts compete.
        """
        rows = self.symbols.pooled(look.logits[part])
        rows = excerpt(rows, 0, rows.shape[1], self.symbols.numbers[" "])[0]
        if self._latin:
            word, chance = ctc.search(self._lexical, rows.T, lexicon.trie)
            return lexicon.spell(word, seen), listed(chance, lexicon)
        likely = self._candidates([rows], False)[0]
        entries = dict.fromkeys(lexicon.nearest(text)[0] for text in (seen, *likely))
        chances = {entry: self._chance(rows, entry) for entry in entries}
        best = max(chances, key=chances.__getitem__)
        return best, listed(chances[best], lexicon)

    def _chance(self, rows: Array, entry: str) -> float:
        cases = dict.fromkeys([entry, entry.lower(), entry.upper(), entry.title()])
        texts = [[self.symbols.numbers.get(fold_twins(t), 0) for t in as_seen(c)] for c in cases]
        return float(ctc.text_probabilities(rows + 1e-9, texts) @ np.array(list(map(all, texts))))
