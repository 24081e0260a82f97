"""Training a method by name."""

import os
from collections.abc import Sequence
from pathlib import Path

from scenetext import catalogue
from scenetext.compare.validation import detection_scores, recognition_scores
from scenetext.core.errors import DataError, SceneTextError
from scenetext.core.progress import Monitor
from scenetext.data.corpus import Corpus
from scenetext.data.datasets import Crop
from scenetext.data.runs import Run
from scenetext.data.store import shipped

FilePath = str | os.PathLike[str]


def train(
    name: str,
    *,
    out: FilePath | None = None,
    minutes: float = 30,
    folder: FilePath | None = None,
    start: FilePath | None = None,
    data: FilePath | None = None,
    fonts: Sequence[FilePath] = (),
    rate: float | None = None,
    device: str = "cpu",
    threads: int | None = None,
    seed: int = 0,
    monitor: Monitor | None = None,
) -> Path:
    """Train a method, and return the file of its best weights.

    Parameters
    ----------
    out
        The run's folder, by default ``runs/NAME``. A run that is already there is resumed.
    minutes
        The time budget of the whole run, without validation.
    folder
        Your own labelled pictures, to use in place of the public data sets under ``data``.
    start
        ``"shipped"``, ``"scratch"`` or a weights file. By default a run on your own folder
        fine-tunes the shipped weights, and any other starts from scratch.
    fonts
        More folders of fonts for the synthetic samples.
    """
    from scenetext.data.synth.folders import synthetic_part  # Matplotlib is slow to import

    entry = catalogue.lookup(name)
    if entry.recipe is None:
        trainable = ", ".join(other.name for other in catalogue.methods() if other.recipe)
        raise SceneTextError(f"{name} has nothing of its own to train; choose from {trainable}")
    if not minutes > 0:
        raise SceneTextError(f"minutes must be above 0, not {minutes}")
    recipe = catalogue.resolve(entry.recipe)
    monitor = monitor or Monitor()
    out = Path(out or Path("runs", name))
    font_folders = [Path(path) for path in fonts]
    if folder:
        corpus = Corpus.from_folder(Path(folder), font_folders)
        if entry.task != "recognize" and isinstance(corpus.parts[0].train[0], Crop):
            raise DataError(f"{folder} has a gt.txt of word crops, but {name} learns from photos")
    else:
        corpus = Corpus.public(recipe.datasets, Path(data) if data else None, font_folders)
        if corpus.missing:
            monitor.note(f"Not found, so not trained on: {', '.join(corpus.missing)}")
    held_out = [part for part in corpus.parts if part.validation] or [
        synthetic_part(out / "validation", entry.task == "recognize")
    ]
    measure = recognition_scores if entry.task == "recognize" else detection_scores

    def score(weights: Path) -> dict[str, float]:
        method = catalogue.create_with(name, weights=weights, device=device, threads=threads)
        return measure(method, held_out)

    start = start or ("shipped" if folder else "scratch")
    origin = {"scratch": None, "shipped": shipped(name)}.get(str(start), Path(start))
    run = Run(corpus, out, score, monitor, minutes, origin, rate, device, threads, seed)
    if entry.family == "deep":
        from scenetext.deep.trainer import Trainer

        Trainer(recipe, run).train()
    else:
        recipe(run).train()
    return run.weights
