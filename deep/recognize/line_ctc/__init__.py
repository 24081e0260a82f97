"""The everyday recognizer: it reads words or whole lines, in any script that we ship."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from scenetext.core.arrays import Image
from scenetext.core.cores import side_by_side, thread_count
from scenetext.core.errors import SceneTextError
from scenetext.core.image import ImageSource, load_image
from scenetext.core.results import Reading, Span
from scenetext.core.stages import recorded
from scenetext.core.text.lexicon import Lexicon, LexiconSource, as_lexicon
from scenetext.core.text.scripts import (
    IDEOGRAPHIC,
    LATIN,
    SCRIPTS,
    UNKNOWN,
    check_languages,
    main_script,
    script_of,
)
from scenetext.data.store import Weights, WeightsPath, load_weights, shipped
from scenetext.deep.identify.script_id import ScriptID
from scenetext.deep.method import Module
from scenetext.deep.recognize.line_ctc import views
from scenetext.deep.recognize.line_ctc.decoder import ALIEN
from scenetext.deep.recognize.line_ctc.model import DOUBTFUL, HOPELESS, SURE, Attempt, LineModel
from scenetext.deep.recognize.line_ctc.stages import draw_stages

METHOD = "line-ctc"
#: The shipped networks, and the scripts of each. All of them also read digits and English words.
NETWORKS = {
    METHOD: (LATIN,),
    f"{METHOD}.alphabets": ("Cyrl", "Grek", "Arab", "Deva", "Beng"),
    f"{METHOD}.cjk": ("Hani", "Jpan", "Kore"),
}
# A line that the first network finds this foreign, or suspect if its reading is in doubt, is shown
_FOREIGN, _SUSPECT = 0.4, 0.12
_PLAUSIBLE, _LIKELY = 0.02, 0.15  # to networks with such a chance; the latter if it may be no text
_HANDICAP = 0.8  # and the first reading's merit falls by this, times how foreign it is
_TALL = 1.2  # a crop this much higher than wide may hold a word that runs up or down
_GAIN = 1.3  # how much more another view must read than the first


def shipped_for(script: str) -> Path:
    """Return the shipped network that reads a script, or else the Latin one."""
    return shipped(next((name for name, own in NETWORKS.items() if script in own), METHOD))


class LineCTC:
    """Convolutions and an LSTM turn a line into columns, and CTC reads its characters, spaces and
    punctuation from them. Where each character was seen places the words.

    Three networks share the design: one for Latin, one for Chinese, Japanese and Korean, and one
    for the other scripts. Each also marks columns of scripts that it does not read. A line goes to
    the Latin one first; if that marks it, ``script-id`` says which others to load and ask. A word
    that is in doubt is weighed against word lists and n-grams, and a clear one never is.

    The design is ours, after Shi, Bai and Yao (2016).

    Parameters
    ----------
    languages
        ISO 639-1 codes, which narrow the scripts, the letters and the word lists.
    second_look
        Whether a short line that reads badly is also tried recut in a few ways.
    weights
        A file from ``scenetext train line-ctc``. It takes the place of the shipped network for its
        scripts, or adds a new script.
    device, threads
        ``cpu``, ``cuda`` or ``cuda:N``, and how many CPU threads to use.
    """

    method = METHOD
    _allow: str | None = None

    def __init__(
        self,
        *,
        languages: Sequence[str] | None = None,
        second_look: bool = True,
        weights: WeightsPath | Weights = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        self.second_look, self.device, self._threads = second_look, device, thread_count(threads)
        self.weights = load_weights(METHOD, weights)
        self._identifier = cache(partial(ScriptID, device=device, threads=1))
        self._choose(() if languages is None else check_languages(languages))

    def _choose(self, languages: tuple[str, ...]) -> None:
        """List the networks for some languages, Latin first, and load that one."""
        own, known = tuple(self.weights.config["scripts"]), set(SCRIPTS.values())
        sources: dict[tuple[str, ...], Path | Weights] = {
            scripts: shipped(name) for name, scripts in NETWORKS.items() if set(scripts) - set(own)
        }
        sources = {own: self.weights} | sources if LATIN in own else sources | {own: self.weights}
        wanted, added = {SCRIPTS[code] for code in languages} or known, set(own) - known

        def load(scripts: tuple[str, ...]) -> LineModel:
            weights = load_weights(METHOD, sources[scripts])
            return LineModel(weights, self.device, () if added & set(scripts) else languages)

        self.languages = languages
        self._models: dict[tuple[str, ...], Callable[[], LineModel]] = {
            scripts: cache(partial(load, scripts))
            for scripts in sources
            if (wanted | added) & set(scripts) - (set() if scripts == own else set(own))
        }
        self._first()

    def _first(self) -> LineModel:
        return next(iter(self._models.values()))()

    def network(self) -> Module:
        """Return an untrained PyTorch network that ``weights`` fits."""
        return LineModel.build(self.weights.config)

    def in_languages(self, languages: Sequence[str]) -> "LineCTC":
        """Return a recognizer of those languages alone."""
        narrowed = copy.copy(self)
        narrowed._choose(check_languages(languages))
        return narrowed

    def restricted(self, allow: str) -> "LineCTC":
        """Return a recognizer that writes only the characters of ``allow``."""
        scripts = {script_of(character) for character in allow} - {None, LATIN}
        narrowed = copy.copy(self)
        narrowed._allow = allow
        narrowed._models = {
            own: cache(partial(_restricted, load, allow))
            for index, (own, load) in enumerate(self._models.items())
            if not index or scripts & set(own)
        }
        if not any(load().decoder.symbols.names[2:] for load in narrowed._models.values()):
            raise SceneTextError(f"{METHOD} reads none of the allowed characters {allow!r}")
        return narrowed

    def recognize(
        self, crops: Iterable[ImageSource], lexicon: LexiconSource | None = None
    ) -> list[Reading]:
        """Read each crop of a word or a line, as the entry of ``lexicon`` that fits best if there
        is one."""
        read = partial(self._recognize, lexicon=as_lexicon(lexicon))
        threads = self._threads if recorded() is None else 1
        return side_by_side(read, [load_image(crop) for crop in crops], threads)

    def _recognize(self, crop: Image, lexicon: Lexicon | None) -> Reading:
        if not crop.size:
            return Reading("", 0.0)
        attempt = self.attempt(crop)
        text, confidence = attempt.entry(lexicon) if lexicon else (attempt.text, attempt.confidence)
        if not lexicon and self._allow is not None and " " not in self._allow:
            text = text.replace(" ", "")
        _explain(attempt, reading := Reading(text, confidence))
        return reading

    def read_line(
        self, crop: Image, lexicon: Lexicon | None, column: bool, gaps: Sequence[float]
    ) -> list[Span]:
        """Return the words of a level line that a detector found."""
        attempt = self.attempt(crop, True, column, gaps)
        _explain(attempt, Reading(attempt.text, attempt.confidence))
        if not attempt.spans and attempt.foreign > ALIEN:
            return [Span("", 0.0, (0.5,), foreign=True)]
        return attempt.entries(lexicon) if lexicon else attempt.spans

    def once_placed(self, confidence: float) -> float:
        """Return how often a word of this confidence is right in both its text and its place."""
        slope = self._first().weights.config.get("placed", 1.0)
        return float(confidence**slope / (confidence**slope + (1 - min(confidence, 1)) ** slope))

    def attempt(
        self, crop: Image, found: bool = False, column: bool = False, gaps: Sequence[float] = ()
    ) -> Attempt:
        """Read one crop. One that was ``found`` is level, a ``column`` is laid on its side, and
        spaces are likelier at ``gaps``."""
        best = self._in_any_script(crop, found, gaps)
        tall = not found and len(crop) > _TALL * crop.shape[1]
        stacked = column or (tall and _is_ideographic(best))  # one character may be read of many
        if not self.second_look or min(best.confidence, best.merit if stacked else 1) >= SURE:
            return best
        if tall:
            turned = [np.ascontiguousarray(np.rot90(crop, quarters)) for quarters in (1, 3)]
            for view in turned:
                best = _better(best, self._in_any_script(view, found))
            column, crop = True, turned[0]
        column |= not found and (best.foreign > _FOREIGN or _is_ideographic(best))
        if column and crop.shape[1] > 1.5 * len(crop):
            best = self._unstacked(crop, found, best)
        if not found and best.confidence < DOUBTFUL:
            for view in views.unbent(best.views[0]):
                if (straight := best.model.read([view], found)).confidence >= DOUBTFUL:
                    best = _better(best, straight)
        if best.deserves_another_look(found):
            return best.model.read(views.others(best.views[0], found), found, best)
        return best

    def _unstacked(self, crop: Image, found: bool, best: Attempt) -> Attempt:
        """Ideographs that lie on their sides can pass for others, so those are always stood up."""
        if best.merit >= DOUBTFUL and not _is_ideographic(best):
            return best
        for view in views.unstacked(crop):
            upright = self._in_any_script(view, found)
            best = upright if upright.merit > best.merit + 0.1 else best
            if best.merit >= DOUBTFUL or (found and not _is_ideographic(upright)):
                break
        return best

    def _in_any_script(self, crop: Image, found: bool, gaps: Sequence[float] = ()) -> Attempt:
        best = self._first().read([crop], found, gaps=gaps)
        others = list(self._models.items())[1:]
        misread = best.spans and best.confidence < SURE
        marked = best.foreign >= (_SUSPECT if misread else _FOREIGN)
        stumped = not found and best.confidence < HOPELESS  # a crop is known to hold some text
        if not others or not (marked or stumped):
            return best
        chances = {} if self.languages else self._identifier().chances(crop)
        merit = best.merit * (1 - _HANDICAP * best.foreign)
        for scripts, load in others:
            known = chances.keys() >= set(scripts)
            chance = sum(chances[script] for script in scripts) if known else 1.0
            expected = marked and chance >= (_LIKELY if found else _PLAUSIBLE)
            if expected or (stumped and (marked or chance >= _PLAUSIBLE)):
                against_unknown = chance / (chance + chances.get(UNKNOWN, 0) + 1e-9)
                other = load().read([crop], found).doubted(min(2 * against_unknown, 1))
                believed = expected or other.confidence >= DOUBTFUL
                if believed and other.merit > merit and main_script(other.text) != LATIN:
                    best, merit = other, other.merit
        return best


def _better(first: Attempt, other: Attempt) -> Attempt:
    letters = [len(a.text) * a.confidence for a in (first, other)]
    return other if letters[1] > _GAIN * letters[0] + 0.3 else first


def _explain(attempt: Attempt, reading: Reading) -> None:
    if (stages := recorded()) is not None:
        stages += draw_stages(attempt, reading)


def _restricted(load: Callable[[], LineModel], allow: str) -> LineModel:
    return load().restricted(allow)


def _is_ideographic(attempt: Attempt) -> bool:
    return not IDEOGRAPHIC.isdisjoint(attempt.model.scripts)
