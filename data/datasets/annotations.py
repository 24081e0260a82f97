"""The line formats of the Robust Reading Competition, which most data sets and results share."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from scenetext.core import geometry
from scenetext.core.errors import DataError
from scenetext.core.textfiles import quote, unquote
from scenetext.data.datasets.samples import Label

T = TypeVar("T")

DONT_CARE = "###"

_NUMBER = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:\s*,|\s+|$)")
_NAMED = re.compile(r'\s*"?(.+?\.[A-Za-z]{3,4})"?\s*[,;\t ]\s*(.*)')


def parse_lines(
    lines: Iterable[tuple[int, str]], source: object, parse: Callable[[str], T]
) -> list[T]:
    """Parse numbered lines, and name the file and line of any that is malformed."""
    parsed = []
    for number, line in lines:
        try:
            parsed.append(parse(line))
        except ValueError as error:
            raise DataError(f"{source}, line {number}: {error}: {line[:80]!r}") from None
    return parsed


def parse_label(line: str, *, count: int | None = None, text: bool = True) -> Label:
    """Parse ``x1,y1,x2,y2,...,transcription``, with commas or spaces between the numbers.

    Four numbers are the inclusive pixel bounds of an upright box, and more are a polygon.
    ``count`` says how many there are. Without it the transcription is whatever follows the last
    whole pair, and at least the last field; ``text=False`` says that there may be none.
    """
    numbers, ends = [], [0]
    while len(numbers) != count and (match := _NUMBER.match(line, ends[-1])):
        numbers.append(float(match[1]))
        ends.append(match.end())
    if count is None:
        last_is_text = text and ends[-1] == len(line) and not line.rstrip().endswith(",")
        count = max((len(numbers) - last_is_text) // 2 * 2, 4)
    if len(numbers) < count:
        raise ValueError(f"expected {count} coordinates" + " and a transcription" * text)
    if count == 4:
        xs, ys = sorted(numbers[0:4:2]), sorted(numbers[1:4:2])
        polygon = geometry.rectangle(xs[0], ys[0], xs[1], ys[1])
    else:
        polygon = geometry.as_polygon(np.reshape(numbers[:count], (-1, 2)))
    transcription = unquote(line[ends[count] :])
    return Label(polygon, transcription, ignore=transcription == DONT_CARE)


def format_label(label: Label) -> str:
    """Return the line that :func:`parse_label` reads."""
    numbers = ",".join(f"{round(value, 1):g}" for value in label.polygon.ravel().tolist())
    return f"{numbers},{quote(label.text)}"


def parse_named(line: str) -> tuple[str, str]:
    """Parse ``word_1.png, "text"``, or the same with a tab, a semicolon or no quotes."""
    if not (match := _NAMED.fullmatch(line)):
        raise ValueError("expected a picture's file name, then its text")
    return match[1].replace("\\", "/"), unquote(match[2])
