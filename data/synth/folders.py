"""Writing synthetic pictures as labelled folders, in the layout that users' own folders have."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import PIL.Image

from scenetext.data.corpus import Part
from scenetext.data.datasets import Label, own_samples
from scenetext.data.datasets.annotations import format_label, quote
from scenetext.data.synth.materials import Materials
from scenetext.data.synth.scenes import make_scene
from scenetext.data.synth.words import make_word


def _write_labels(path: Path, labels: list[Label]) -> None:
    path.write_text("".join(format_label(label) + "\n" for label in labels), encoding="utf-8")


def write_words(materials: Materials, folder: Path, count: int, seed: int) -> Iterator[Path]:
    """Write word crops and their ``gt.txt``, and yield each picture's path.

    Picture number ``n`` depends on the seed and ``n`` alone.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "gt.txt").open("w", encoding="utf-8") as listing:
        for index in range(count):
            word = make_word(materials, Random(f"{seed} {index}"))
            path = folder / f"word_{index:06}.png"
            PIL.Image.fromarray(word.image).save(path, compress_level=1)
            listing.write(f"{path.name}, {quote(word.text)}\n")
            yield path


def write_scenes(materials: Materials, folder: Path, count: int, seed: int) -> Iterator[Path]:
    """Write scenes with their words, characters and masks, and yield each picture's path."""
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        scene = make_scene(materials, Random(f"{seed} {index}"))
        path = folder / f"scene_{index:06}.jpg"
        PIL.Image.fromarray(scene.image).save(path, quality=95)
        PIL.Image.fromarray(scene.mask).save(path.with_suffix(".mask.png"))
        _write_labels(path.with_suffix(".txt"), scene.words)
        _write_labels(path.with_suffix(".chars.txt"), [c for w in scene.words for c in w.characters])
        yield path


def synthetic_part(folder: Path, words: bool) -> Part:
    """Write a small fixed set to validate on, for runs that have no real pictures."""
    write, count = (write_words, 300) if words else (write_scenes, 16)
    list(write(Materials(installed=False), folder, count, -1))
    return Part("synthetic", [], own_samples(folder))
