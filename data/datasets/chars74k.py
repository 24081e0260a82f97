"""Chars74K: single characters from photos."""

import string
from pathlib import Path

from scenetext.core.errors import MissingData
from scenetext.core.image import find_pictures
from scenetext.data.datasets.files import need, read_crops
from scenetext.data.datasets.samples import Crop

_CLASSES = string.digits + string.ascii_uppercase + string.ascii_lowercase


def chars74k_crops(root: Path, split: str) -> list[Crop]:
    """Read a listed folder, or the official ``Sample001`` to ``Sample062``."""
    if split == "test":
        raise MissingData("Chars74K has no test split")
    if (root / "gt.txt").exists():
        return read_crops(root)
    return [
        Crop(name=path.name, path=path, text=_CLASSES[int(path.parent.name[-3:]) - 1])
        for path in find_pictures(need(root / "English" / "Img" / "GoodImg" / "Bmp"))
    ]
