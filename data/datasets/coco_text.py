"""COCO-Text, versions 1 and 2."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from scenetext.core import geometry
from scenetext.core.errors import DataError
from scenetext.data.datasets.files import need
from scenetext.data.datasets.samples import Label, Photo


def _label(annotation: dict[str, Any]) -> Label:
    x, y, width, height = annotation["bbox"]
    outline = annotation.get("mask") or annotation.get("polygon")
    points = (
        np.reshape(outline, (-1, 2)) if outline else geometry.rectangle(x, y, x + width, y + height)
    )
    counts = annotation["legibility"] == "legible" and annotation["language"] == "english"
    return Label(geometry.as_polygon(points), annotation.get("utf8_string", ""), not counts)


def coco_photos(root: Path, split: str) -> list[Photo]:
    """Its validation set is our test split. Illegible and non-English text is don't-care."""
    path, pictures = (
        need(root / "cocotext.v2.json", root / "COCO_Text.json"),
        need(root / "train2014"),
    )
    try:
        data = json.loads(path.read_bytes())
        return [
            Photo(
                name=Path(image["file_name"]).stem,
                path=pictures / image["file_name"],
                labels=tuple(_label(data["anns"][str(i)]) for i in data["imgToAnns"].get(key, [])),
            )
            for key, image in data["imgs"].items()
            if image["set"] == ("train" if split == "train" else "val")
        ]
    except (ValueError, KeyError) as error:
        raise DataError(f"{path}: missing or bad value: {error}") from None
