"""Total-Text: curved words as polygons."""

from pathlib import Path

from scenetext.data.datasets.files import need, read_photos
from scenetext.data.datasets.samples import Photo

HELD_OUT = 100


def total_text_photos(root: Path, split: str) -> list[Photo]:
    """Read a split. Where the test split is absent, 100 evenly spread training photos stand in.

    Those 100 are never part of the training split.
    """
    part = "test" if split == "test" and (root / "test_images").exists() else "train"
    truth = need(root / f"{part}_gts")
    photos = read_photos(root / f"{part}_images", lambda p: truth / f"{p.name}.txt")
    if part == "test":
        return photos
    held_out = {index * len(photos) // HELD_OUT for index in range(HELD_OUT)}
    return [photo for i, photo in enumerate(photos) if (i in held_out) == (split == "test")]
