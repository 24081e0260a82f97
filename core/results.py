"""What methods return."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import PIL.Image

from scenetext.core import geometry
from scenetext.core.arrays import Polygon
from scenetext.core.drawing import draw_readings, svg
from scenetext.core.image import ImageSource, load_image
from scenetext.core.reading.layout import arrange
from scenetext.core.text.direction import is_right_to_left
from scenetext.core.text.scripts import join_words, main_script


@dataclass(frozen=True, eq=False)
class Region:
    """Where a detector found a word. ``polygon`` runs clockwise from the text's own top left."""

    polygon: Polygon
    confidence: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "polygon", geometry.as_polygon(self.polygon))

    def to_dict(self) -> dict[str, Any]:
        return {
            "confidence": round(float(self.confidence), 4),
            "polygon": self.polygon.round(2).tolist(),
        }


@dataclass(frozen=True)
class Reading:
    """What a recognizer read in a crop; empty, at confidence 0, if it saw no text."""

    text: str
    confidence: float = 1.0


@dataclass(frozen=True)
class Span:
    """A word of a line's reading. ``places`` has where its characters were seen, from left to
    right, as shares of the crop's width. A ``foreign`` one is in a script that was not read, and
    may have no text."""

    text: str
    confidence: float
    places: tuple[float, ...]
    foreign: bool = False


@dataclass(frozen=True, eq=False)
class Word:
    """A word, found and read. ``polygon`` runs clockwise from the text's own top left."""

    text: str
    confidence: float
    polygon: Polygon

    def __post_init__(self) -> None:
        object.__setattr__(self, "polygon", geometry.as_polygon(self.polygon))

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text} | Region(self.polygon, self.confidence).to_dict()


@dataclass(frozen=True, eq=False)
class Line:
    """Words that follow one another, or a row of a table, in the order of reading."""

    words: list[Word]

    @property
    def text(self) -> str:
        return join_words([word.text for word in self.words])

    @property
    def script(self) -> str:
        """The ISO 15924 code of its script. Digits and signs alone count as Latin."""
        return main_script(self.text)

    @property
    def polygon(self) -> Polygon:
        polygons = [word.polygon for word in self.words]
        if is_right_to_left(self.text):
            along = geometry.rotation(-geometry.direction(polygons[0]))[:, 0]
            polygons.sort(key=lambda polygon: polygon.mean(axis=0) @ along)
        return geometry.join(polygons)


class Result:
    """The text of one picture of ``width`` by ``height`` pixels, in reading order.

    ``unread`` has the places where text was found but not read well enough.
    """

    def __init__(
        self, words: list[Word], width: int, height: int, unread: Sequence[Region] = ()
    ) -> None:
        order = arrange([word.polygon for word in words], [word.text for word in words])
        self.lines = [Line([words[index] for index in line]) for line in order]
        self.words = [word for line in self.lines for word in line.words]
        self.width, self.height, self.unread = width, height, list(unread)

    @property
    def text(self) -> str:
        """The lines, joined by newlines."""
        return "\n".join(line.text for line in self.lines)

    def __repr__(self) -> str:
        return f"<Result {self.width}×{self.height} {self.text!r}>"

    def _repr_html_(self) -> str:
        drawn = svg([(word.polygon, word.text) for word in self.words], self.width, self.height)
        return f"{drawn}<pre>{html.escape(self.text)}</pre>"

    def to_dict(self) -> dict[str, Any]:
        """Return plain data, as ``scenetext read --format jsonl`` prints it."""
        scripts = [line.script for line in self.lines]
        words = [
            word.to_dict() | {"script": script}
            for line, script in zip(self.lines, scripts, strict=True)
            for word in line.words
        ]
        unread = [region.to_dict() for region in self.unread]
        return {"width": self.width, "height": self.height, "words": words, "unread": unread}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Result":
        """Rebuild a result from :meth:`to_dict`'s data."""
        words = [Word(w["text"], w["confidence"], w["polygon"]) for w in data["words"]]
        unread = [Region(r["polygon"], r["confidence"]) for r in data.get("unread", ())]
        return cls(words, data["width"], data["height"], unread)

    def draw(self, image: ImageSource) -> PIL.Image.Image:
        """Return a copy of the picture that was read, with the words outlined and written out, and
        what is unread outlined in orange. A dense page gets its readings on a panel beside it."""
        words = [(word.polygon, word.text) for word in self.words]
        return draw_readings(load_image(image), words, [region.polygon for region in self.unread])
