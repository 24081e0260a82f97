"""Signs and print in scripts other than Latin."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from random import Random

import cv2
import numpy as np
import regex

from scenetext.core.errors import DataError
from scenetext.core.text.charset import as_seen, graphemes
from scenetext.core.text.scripts import (
    IDEOGRAPHIC,
    OTHERS,
    SCRIPTS,
    letters,
    main_script,
    script_of,
)
from scenetext.data.synth.fonts import Font, FontSet
from scenetext.data.synth.materials import Materials
from scenetext.data.synth.scenes import Block
from scenetext.data.synth.shaping import UNJOINED, ScriptFace, covering
from scenetext.data.synth.signage import street_photo, street_shot, wobbled
from scenetext.data.synth.strings import fill, in_any_case
from scenetext.data.synth.typeset import Style, stretched, typeset
from scenetext.data.synth.vocabulary import Vocabulary, frequencies, traditional
from scenetext.data.synth.words import WordCrop, character_quads

_DIGITS = {"Arab": ["٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹"], "Deva": ["०१२३४५६७८९"], "Beng": ["০১২৩৪৫৬৭৮৯"]}
_MARKS = {"Arab": "،؟", "Deva": "।", "Beng": "।", "Hani": "，。、《》·", "Jpan": "。、「」・々"}
#: The share of a script's text that its classes cover, where it has too many graphemes for all.
_COVERED = {"Hani": 0.9965, "Jpan": 0.996, "Kore": 0.9995, "Deva": 0.998, "Beng": 0.997}
#: How much finer than Latin a script's letters are.
_DETAIL = {"Hani": 1.7, "Jpan": 1.6, "Kore": 1.45, "Cyrl": 1.1, "Grek": 1.15}
_NUMBERS = ["#", "##", "###", "####", "######", "##.##", "##-###"] * 2
_NUMBERS += ["#", "#" * 8, "#" * 11, "#:##", "##:##-##:##", "#/#", "##%"]
_WEIGHTS = {"en": 1.0, "vi": 0.3, "ru": 1.0, "fa": 0.2}


class Writing:
    """One script: its words, and the fonts that have it."""

    def __init__(self, script: str, words: Vocabulary, materials: Materials) -> None:
        self.script, self.words, self._materials = script, words, materials
        self._practice = 0.205 if script in IDEOGRAPHIC else 0.075  # for rare graphemes
        # Japanese fonts lend their brush lettering to whichever Chinese words they can write.
        lent = (c for c in self._letters if script != "Hani" or c.encode("shift_jis", "ignore"))
        sample = "".join(islice(lent, 12))
        if not (fonts := covering(materials.fonts.fonts, sample)):
            raise DataError(
                f"no font has the letters {sample}; give a folder of fonts with --fonts, "
                "or run `make assets`"
            )
        self._fonts = FontSet(fonts)

    @classmethod
    def of(cls, script: str, materials: Materials) -> "Writing":
        """Take the words of a script's languages, or make some up if we know none."""
        words: dict[str, float] = {}
        for listed in word_lists(script).values():
            words |= {word: f for word, f in listed.items() if f > words.get(word, 0)}
        return cls(script, Vocabulary(words or _made_up(script)), materials)

    @classmethod
    def of_words(cls, words: Sequence[str], materials: Materials) -> "Writing":
        """Take a plain list of words, whose script is whichever most of them are in."""
        return cls(main_script("".join(words)), Vocabulary.of(words), materials)

    def natural(self) -> "Writing":
        """Return the same with real words alone, nearly as often as they occur."""
        other = copy.copy(self)
        other._practice, other.words = 0, Vocabulary(self.words.frequencies, 0.8)
        return other

    @cached_property
    def _letters(self) -> list[str]:
        return self.words.commonest(_COVERED.get(self.script, 0.9999))

    @cached_property
    def tokens(self) -> list[str]:
        """The graphemes that are worth a class."""
        own = "".join(letters(code) or "" for code, s in SCRIPTS.items() if s == self.script)
        capitals = [c.upper() for c in self._letters if len(c.upper()) == 1] * self._cased
        signs = "".join(_DIGITS.get(self.script, [])) + _MARKS.get(self.script, "")
        return [*self._letters, *capitals, *own, *signs]

    @property
    def _cased(self) -> bool:
        return self.script in {"Latn", "Cyrl", "Grek", "Armn"}

    def _word(self, rng: Random) -> str:
        draw = rng.random()
        if draw < 0.07:
            number = fill(rng.choice(_NUMBERS), rng)
            digits = rng.choice(["0123456789", *_DIGITS.get(self.script, []) * 2])
            return number.translate(str.maketrans("0123456789", digits))
        if draw < 0.125:
            short = fill(rng.choice(["@", "@#", "@@", "@##"]), rng)
            return short if draw < 0.082 else self._materials.strings.pick(rng)[:9].strip()
        if draw < 0.125 + self._practice:
            return "".join(rng.choices(self._letters, k=rng.randint(1, 3)))
        word = self.words.pick(rng)
        return rng.choice(_marked(self.script)).format(word) if rng.random() < 0.09 else word

    def phrase(self, rng: Random) -> str:
        counts = [1, 1, 2, 2, 3, *[3, 4, 6] * (self.script in {"Hani", "Jpan"})]
        words = [self._word(rng) for _ in range(rng.choice(counts))]
        text = ("" if self.script in IDEOGRAPHIC else " ").join(words)
        if not self._cased and rng.random() < 0.07:  # a bilingual sign
            english = " ".join(self._materials.strings.word(rng)[:9] for _ in words[:3])
            text = rng.choice(["{0} {1}", "{0} {1}", "{1} {0}"]).format(text, english)
        if not self._cased:
            return text
        text = in_any_case(text, rng) if rng.random() < 0.8 else text
        return text.translate(str.maketrans("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ")) if text.isupper() else text

    def compose(self, rng: Random, lines: int = 1) -> tuple[list[str], ScriptFace, Style]:
        """Return some lines, a font that has them, and a style that suits the script."""
        while True:
            texts = [self.phrase(rng) for _ in range(lines)]
            for font in (self._font(rng) for _ in range(8)):
                apart = rng.uniform(0.6, 1.1) if not self._cased and rng.random() < 0.4 else None
                full_width = self.script in IDEOGRAPHIC and rng.random() < 0.65
                face = ScriptFace(font, self._materials.fonts.pick(rng), apart, full_width)
                if rng.random() < self._fitness(font) and all(map(face.has, map(graphemes, texts))):
                    return texts, face, self._style(rng, face)

    def _font(self, rng: Random) -> Font:
        """Chinese and Japanese have few families, and those with many faces are on most signs."""
        by_face = self.script in IDEOGRAPHIC and rng.random() < 0.4
        return rng.choice(self._fonts.fonts) if by_face else self._fonts.any(rng)

    def _fitness(self, font: Font) -> float:
        """Judge a font by its Latin letters, where those are drawn to match its own."""
        if self._cased:
            return font.fitness * (not font.capitals_only)
        return 0.4 + 0.6 * font.fitness**2 if self.script in _DETAIL else 1

    def _style(self, rng: Random, face: ScriptFace) -> Style:
        style = Style.of_sign(rng, face, False)
        if self._cased:
            return style
        thicken = rng.choice([0, 0, 2] if self.script in _DETAIL else [0, 0, 2, 2, 3])
        if self.script not in UNJOINED:
            return Style(
                space=rng.uniform(-0.05, 0.2), leading=style.leading + 0.2, thicken=thicken
            )
        tracking = rng.uniform(0.1, 0.9) if rng.random() < 0.2 else rng.uniform(-0.05, 0.1)
        tracking = tracking if self.script in IDEOGRAPHIC else style.tracking
        return replace(style, tracking=tracking, leading=style.leading + 0.1, thicken=thicken)

    def block(self, rng: Random) -> Block:
        """Return some lines for a scene, or a column of Chinese or Japanese."""
        texts, face, style = self.compose(rng, rng.choice([1, 1, 2, 3]))
        lines = list(map(as_seen, texts))
        column = [token for token in lines[0] if script_of(token) in IDEOGRAPHIC]
        if len(column) > 1 and rng.random() < 0.22:
            style = replace(style, leading=rng.uniform(1, 1.4), tracking=0)
            sheet, rows = typeset(column, face, rng, style)
            return Block(sheet, [column], [np.concatenate(rows)])
        sheet, rows = typeset(lines, face, rng, style)
        return Block(sheet, lines, rows)

    def sign(self, rng: Random) -> WordCrop:
        """Return a crop, whose ``characters`` are its graphemes' from left to right."""
        texts, face, style = self.compose(rng, rng.choices([1, 2, 3], [8, 1, 1])[0])
        row = rng.randrange(len(texts))
        sheet, rows = typeset([as_seen(text) for text in texts], face, rng, style)
        boxes = rows[row]
        if not np.ptp(boxes.reshape(-1, 2), axis=0).all():  # a font with blank glyphs
            return self.sign(rng)
        if rng.random() < 0.35:
            sheet = wobbled(sheet, rng)
        if self.script in _DETAIL and rng.random() < 0.2:  # a broad nib, held either way
            sheet = cv2.dilate(sheet, np.ones(rng.choice([(1, 3), (1, 3), (3, 1)]), np.uint8))
        if rng.random() < 0.75:  # these scripts are seldom as narrow as Latin
            wider = rng.uniform(*rng.choices([(1, 1.35), (1, 1.8), (0.65, 1)], [13, 5, 3])[0])
            sheet, boxes = stretched(sheet, boxes, wider)
        shot = street_shot(rng, boxes, 0.75, rng.choice([0, 0.5]))
        detail = max(_DETAIL.get(self.script, 1.5) * rng.uniform(0.7, 1.05), 1)
        image = street_photo(self._materials, rng, sheet, shot, detail)
        return WordCrop(image, texts[row], character_quads(boxes, shot.view))


class Writings:
    """Every script that the fonts have, but for those to ``omit``. Each is set up when met."""

    def __init__(self, materials: Materials, omit: Collection[str] = ()) -> None:
        self._of = cache(lambda script: Writing.of(script, materials))
        read = [*dict.fromkeys(SCRIPTS.values()), "Hani"]
        shares = [*read * 4, *OTHERS[:4], *OTHERS]
        self._scripts = [script for script in shares if script not in omit]

    def pick(self, rng: Random) -> Writing:
        while self._scripts:
            try:
                return self._of(script := rng.choice(self._scripts))
            except DataError:  # no font has it
                self._scripts = [other for other in self._scripts if other != script]
        raise DataError("the fonts have no other script")


def word_lists(script: str) -> dict[str, dict[str, float]]:
    """Return the words of each of a script's languages, with frequencies weighed by language."""
    lists = {}
    for code in (code for code, own in SCRIPTS.items() if own == script):
        weight = _WEIGHTS.get(code, 0.03 if script == "Latn" else 0.2 if script == "Cyrl" else 1)
        words = {word: weight * frequency for word, frequency in frequencies(code).items()}
        if code == "zh":
            words = {word: f / 20 for word, f in traditional(words).items()} | words
        if words:
            lists[code] = words
    return lists


def _made_up(script: str) -> Mapping[str, float]:
    rng = Random(script)
    block = [c for c in map(chr, range(0x370, 0x2E00)) if script_of(c) == script]
    block = [c for c in block if ord(c) < ord(block[0]) + 0x100]
    bases: Sequence[str] = [c for c in block if c.isalpha() and not c.isupper()][:48]
    signs = [c for c in block if regex.match(r"\p{InSC=Vowel_Dependent}", c)][:12]
    weights = [1 / (1 + abs(index - len(bases) / 2) / 8) for index in range(len(bases))]
    syllables = (rng.choices(bases, weights, k=rng.randint(2, 7)) for _ in range(1500))
    return {"".join(c + rng.choice([""] * 12 + signs) for c in word): 1.0 for word in syllables}


def _marked(script: str) -> list[str]:
    own = ["{}" + mark for mark in _MARKS.get(script, "") if mark not in "《》「」"]
    own += ["《{}》", "{}:", "{}:", "{}，"] * (script == "Hani") + ["「{}」"] * (script == "Jpan")
    return [
        *own * 2,
        "({})",
        "({})",
        "{}:",
        '"{}"',
        "{}/",
        "{}!",
        "{}-",
        *["{},", "{}."] * (script not in IDEOGRAPHIC),
    ]
