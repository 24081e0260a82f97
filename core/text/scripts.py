"""Writing systems, named as in ISO 15924, and the languages that use them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import regex

from scenetext.core.errors import SceneTextError

LATIN = "Latn"
#: Stands for any script that no network at hand reads.
UNKNOWN = "Zzzz"

_VIETNAMESE = "đ" + "".join(
    unicodedata.normalize("NFC", vowel + tone)
    for vowel in "aăâeêioôơuưy"
    for tone in ["", *"\u0300\u0301\u0303\u0309\u0323"]
)
_RUSSIAN, _SERBIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя", "абвгдђежзијклљмнњопрстћуфхцчџш"
_ARABIC = "ءآأؤئابتثجحخدذرزسشصضطظعغفقلمنهو"
#: For each script, its languages by ISO 639-1, with the letters that they use beyond ASCII. Where
#: that is None, a language may use any letter of its script.
_LANGUAGES: dict[str, dict[str, str | None]] = {
    LATIN: {
        **{"bs": "čćđšž", "ca": "àçèéíïòóúü", "cs": "áčďéěíňóřšťúůýž", "cy": "âêîôûŵŷáéïö"},
        **{"da": "æøåé", "de": "äöüßé", "en": "é", "es": "áéíñóúü", "et": "äõöüšž", "eu": "ñ"},
        **{"fi": "äöåšž", "fo": "áðíóúýæø", "fr": "àâæçéèêëîïôœùûüÿ", "ga": "áéíóú"},
        **{"gl": "áéíñóúü", "hr": "čćđšž", "hu": "áéíóöőúüű", "id": "", "is": "áðéíóúýþæö"},
        **{"it": "àèéìòù", "lb": "äëéöü", "lt": "ąčęėįšųūž", "lv": "āčēģīķļņšūž", "ms": ""},
        **{"mt": "ċġħżàèìòù", "nl": "áéèëïóöü", "no": "æøåé", "pl": "ąćęłńóśźż"},
        **{"pt": "áâãàçéêíóôõú", "ro": "ăâîșțşţ", "sk": "áäčďéíĺľňóôŕšťúýž", "sl": "čšž"},
        **{"sq": "çë", "sv": "åäöé", "tr": "çğıİöşüâî", "vi": _VIETNAMESE},
    },
    "Cyrl": {
        **{"be": _RUSSIAN + "іў", "bg": _RUSSIAN, "mk": _SERBIAN + "ѓѕќ", "ru": _RUSSIAN},
        **{"sr": _SERBIAN, "uk": _RUSSIAN + "ґєії"},
    },
    "Grek": {"el": "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋΐ"},
    "Arab": {"ar": _ARABIC + "إةكىي", "fa": _ARABIC + "پچژکگیۀ"},
    "Deva": {"hi": None},
    "Beng": {"bn": None},
    "Hani": {"zh": None},
    "Jpan": {"ja": None},
    "Kore": {"ko": None},
}
#: The script of each language.
SCRIPTS = {code: script for script, codes in _LANGUAGES.items() for code in codes}

#: Other scripts in wide use, which a user can add.
OTHERS = (
    *("Hebr", "Thai", "Geor", "Armn", "Taml", "Telu", "Knda", "Mlym", "Gujr", "Guru", "Orya"),
    *("Sinh", "Khmr", "Laoo", "Mymr", "Ethi", "Tibt", "Syrc", "Thaa", "Tfng", "Cher", "Cans"),
)
_PROPERTIES = {"Jpan": r"\p{Hira}\p{Kana}ー", "Kore": r"\p{Hang}", "Hani": r"\p{Hani}"}
_LETTERS = regex.compile(
    "|".join(
        f"(?P<{script}>[{_PROPERTIES.get(script, chr(92) + f'p{{sc={script}}}')}])"
        for script in (*_LANGUAGES, *OTHERS)
    )
)
#: Scripts that are written without spaces, and in columns as well as in rows.
IDEOGRAPHIC = {"Hani", "Jpan"}
_NEEDLESS_SPACE = regex.compile(
    r"(?<=[\p{Hani}\p{Hira}\p{Kana}ー，。、]) (?=[\p{Hani}\p{Hira}\p{Kana}ー，。、])"
)

#: Letters that a picture cannot tell apart, each with the one that stands for it among the classes.
_TWINS = {
    "Cyrl": dict(zip("АВЕКМНОРСТХаеорсухІіЈјЅѕЁёЇї", "ABEKMHOPCTXaeopcyxIiJjSsËëÏï", strict=True)),
    "Grek": dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοόΓΠΦκμ", "ABEZHIKMNOPTYXoóГПФкµ", strict=True)),
}
_FOLD = str.maketrans(_TWINS["Cyrl"] | _TWINS["Grek"])
_RESTORE = {
    script: str.maketrans({shared: own for own, shared in twins.items()})
    for script, twins in _TWINS.items()
}


def languages() -> list[str]:
    """Return the ISO 639-1 codes of the languages that can be asked for."""
    return sorted(SCRIPTS)


def check_languages(codes: str | Iterable[str]) -> tuple[str, ...]:
    """Return codes, given as a list or between commas, in their usual form."""
    given = codes.split(",") if isinstance(codes, str) else codes
    found = tuple(dict.fromkeys(code.strip().lower() for code in given))
    if unknown := [code for code in found or [""] if code not in SCRIPTS]:
        raise SceneTextError(
            f"no language has the code {unknown[0]!r}; choose from {', '.join(languages())}"
        )
    return found


def letters(language: str) -> str | None:
    """Return a language's letters beyond ASCII in both cases, or None if it may use any."""
    lower = _LANGUAGES[SCRIPTS[language]][language]
    return lower and lower + "".join(c.upper() for c in lower if len(c.upper()) == 1)


@cache
def script_of(character: str) -> str | None:
    """Return the script of a letter; None for the digits and signs that all scripts share."""
    if match := _LETTERS.match(character):
        return match.lastgroup
    return UNKNOWN if unicodedata.category(character[0]) == "Lo" else None


def is_used(token: str, codes: Sequence[str]) -> bool:
    """Tell whether a class can occur in some languages. Digits, signs and ASCII always can."""
    script = script_of(token)
    if not codes or script is None or token.isascii():
        return True
    for code in codes:
        if (own := letters(code)) is not None and token.isalpha():
            used = token in fold_twins(own)
        elif code == "ja" and script == "Hani":
            used = _encodes(token, "cp932")
        else:
            used = script == SCRIPTS[code]
        if used:
            return True
    return False


def _encodes(text: str, standard: str) -> bool:
    return text.encode(standard, "ignore").decode(standard) == text


def main_script(text: str) -> str:
    """Return the script of a text. Latin words within another script do not make it Latin."""
    counts = Counter(script for c in text if (script := script_of(c)) and script != LATIN)
    if mixed := [script for script in ("Kore", "Jpan") if script in counts]:
        counts[mixed[0]] += counts.pop("Hani", 0)
    script = counts.most_common(1)[0][0] if counts else LATIN
    if script == "Hani":  # some characters were simplified in Japan alone
        han = "".join(c for c in text if script_of(c) == "Hani")
        if _encodes(han, "shift_jis") and not (_encodes(han, "gb2312") or _encodes(han, "big5")):
            return "Jpan"
    return script


def join_words(words: Sequence[str]) -> str:
    """Put spaces between words, but none between Chinese or Japanese characters."""
    return _NEEDLESS_SPACE.sub("", " ".join(words))


def fold_twins(text: str) -> str:
    """Replace each letter that looks like another script's by the one that stands for both."""
    return text.translate(_FOLD)


def restore_twins(words: Sequence[str], scripts: Sequence[str]) -> list[str]:
    """Undo :func:`fold_twins` in a line's words, each by the script that its other letters show.

    A word that could be in several follows the rest of the line, and else the first of ``scripts``.
    """
    if _TWINS.keys().isdisjoint(scripts):
        return list(words)
    options = [[s for s in scripts if _fits(word, s)] for word in words]
    votes = Counter(fitting[0] for fitting in options if len(fitting) == 1)
    restored = []
    for word, fitting in zip(words, options, strict=True):
        likely = fitting if _is_word(word) or LATIN not in fitting else [LATIN]
        script = max(
            likely or [main_script(word)], key=lambda s: (votes[s] > 0) * (1 + (s != LATIN))
        )
        restored.append(word.translate(_RESTORE.get(script, {})))
    return restored


def _fits(word: str, script: str) -> bool:
    return {*map(script_of, word.translate(_RESTORE.get(script, {})))} <= {script, None}


def _is_word(word: str) -> bool:
    return not any(map(str.isdigit, word))
