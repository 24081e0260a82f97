"""What data sets hold: labelled photos and labelled word crops."""

from dataclasses import dataclass
from pathlib import Path

from scenetext.core.arrays import Image, Polygon
from scenetext.core.image import load_image


@dataclass(frozen=True, eq=False)
class Label:
    """A word, line or character in a picture. ``ignore`` marks a don't-care region."""

    polygon: Polygon
    text: str = ""
    ignore: bool = False
    characters: tuple["Label", ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """A labelled picture file.

    ``exif`` tells whether the labels refer to the picture as a viewer turns it. Those of the
    public benchmarks refer to the stored pixels.
    """

    name: str
    path: Path
    lexicon: tuple[str, ...] = ()
    exif: bool = False

    def load(self) -> Image:
        """Return the pixels that the labels refer to."""
        return load_image(self.path, exif=self.exif)


@dataclass(frozen=True, eq=False, kw_only=True)
class Photo(Sample):
    """A scene, with its words or, in some data sets, its lines."""

    labels: tuple[Label, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Crop(Sample):
    """A picture of one word."""

    text: str
    characters: tuple[Label, ...] = ()
