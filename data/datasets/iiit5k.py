"""IIIT 5K-word, whose labels are in MATLAB files."""

from pathlib import Path

import numpy as np

from scenetext.core import geometry
from scenetext.data.datasets.files import need, read_lexicons, read_mat
from scenetext.data.datasets.samples import Crop, Label


def iiit5k_crops(root: Path, split: str) -> list[Crop]:
    folder = root / "IIIT5K"
    lexicons = read_lexicons(folder / f"{split}_lexicon_50.tsv")
    if (official := folder / f"{split}data.mat").exists():
        rows = read_mat(official, simplify_cells=True)[official.stem]
        lexicons = {row["ImgName"]: tuple(map(str, row["smallLexi"])) for row in rows}
    bounds = need(folder / f"{split}CharBound.mat")
    crops = []
    for row in read_mat(bounds, simplify_cells=True)[bounds.stem]:
        name, text = row["ImgName"], row["chars"]
        boxes = np.reshape(row["charBB"], (-1, 4)).astype(float) - (1, 1, 0, 0)
        characters = tuple(
            Label(geometry.rectangle(x, y, x + width, y + height), letter)
            for (x, y, width, height), letter in zip(boxes, text, strict=False)
        )
        lexicon = lexicons.get(name, ())
        crops.append(
            Crop(name=name, path=folder / name, text=text, characters=characters, lexicon=lexicon)
        )
    return crops
