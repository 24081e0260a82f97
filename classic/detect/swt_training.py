"""Fitting the two classifiers of :class:`~scenetext.classic.detect.swt.SWT`."""

import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar

import numpy as np

from scenetext.classic import selection
from scenetext.classic.boosting import Trees
from scenetext.classic.detect import swt
from scenetext.classic.grouping import Proposals
from scenetext.classic.letters import Letters
from scenetext.core import geometry
from scenetext.core.arrays import Array, Image
from scenetext.core.errors import SceneTextError
from scenetext.data.datasets import Label, Photo
from scenetext.data.runs import Run, describe
from scenetext.data.store import Weights
from scenetext.data.synth import Materials, make_scene

_FOLDS = 2
_SYNTHETIC = 60  # scenes
_UNSURE = -1


@dataclass(frozen=True, eq=False)
class _Example:
    """A picture's labels, and the letter candidates and scale of each pass over it."""

    labels: Sequence[Label]
    found: list[tuple[Letters, float]]


def _shared(boxes: Array, labels: Sequence[Label]) -> tuple[Array, Array, Array, Array]:
    """Return the area that each box shares with each label's bounds, the boxes' areas, and the
    labels' areas and don't-care flags."""
    truth = np.reshape([geometry.bounds(label.polygon) for label in labels], (-1, 4))
    areas = geometry.box_areas(boxes)[:, None]
    ignored = np.array([label.ignore for label in labels], bool)
    return geometry.box_intersections(boxes, truth), areas, geometry.box_areas(truth), ignored


def letter_targets(boxes: Array, labels: Sequence[Label]) -> Array:
    """A candidate is a letter if it lies in a word and has about half its height or more."""
    shared, areas, _, ignored = _shared(boxes, labels)
    heights = np.array([geometry.size(label.polygon)[1] for label in labels])
    share = (boxes[:, 3] - boxes[:, 1])[:, None] / np.maximum(heights, 1)
    inside = shared > 0.8 * areas
    letter = (inside & ~ignored & (share > 0.45) & (share < 1.3)).any(axis=1)
    return np.where(
        letter, 1, np.where((inside & (ignored | (share > 0.3))).any(axis=1), _UNSURE, 0)
    )


def word_targets(boxes: Array, labels: Sequence[Label]) -> Array:
    """A proposal is right if it covers most of a word, and little else."""
    shared, areas, truths, ignored = _shared(boxes, labels)
    right = ((shared > 0.7 * (areas + truths - shared)) & ~ignored).any(axis=1)
    return np.where(right, 1, np.where(((shared > 0.5 * areas) & ignored).any(axis=1), _UNSURE, 0))


class SWTRecipe:
    """Every candidate on the training photos that is not text serves as a hard negative.

    The word classifier learns from letter scores of photos that the letter classifier has not
    seen, since those are what it will meet. Half the time budget goes to gathering candidates,
    which ends sooner if the photos do.
    """

    datasets: ClassVar[dict[str, float]] = {"icdar2013": 1.0, "total_text": 1.0, "icdar2015": 0.3}

    def __init__(self, run: Run) -> None:
        if run.weights.exists():
            raise SceneTextError(f"{run.weights} exists; choose another folder with --out")
        self.run = run

    def train(self) -> None:
        run, began = self.run, time.monotonic()
        if run.start:
            run.monitor.note("Trees cannot be fine-tuned, so swt is fitted afresh")
        examples, counts = [], dict[str, int]()
        for name, image, labels in self._pictures():
            examples.append(
                _Example(labels, [(p.strokes().letters, p.scale) for p in swt.passes(image)])
            )
            counts[name] = counts.get(name, 0) + 1
            done = (time.monotonic() - began) / (60 * run.minutes)
            run.monitor.advance(done, f"candidates from {len(examples)} pictures")
            if done > 0.5 and len(examples) >= 12:
                break
        letters, words, threshold = fit(examples, run.seed)
        record = {"data": counts, "samples": len(examples), "recipe": {"seed": run.seed}}
        arrays = letters.arrays("letters") | words.arrays("words")
        weights = Weights("swt", arrays, {"threshold": threshold}, {"runs": [record]})
        weights.save(run.weights)
        record["validation"] = scores = run.score(run.weights)
        weights.save(run.weights)
        run.monitor.note(f"Validation: {describe(scores)}")

    def _pictures(self) -> Iterator[tuple[str, Image, Sequence[Label]]]:
        """Yield real and synthetic pictures in a random order. A public set gives up to 200 photos
        for each unit of its share."""
        corpus, rng = self.run.corpus, Random(self.run.seed)
        materials = Materials(corpus.fonts, (), corpus.backgrounds)
        real = [
            (part.name, photo)
            for part in corpus.parts
            for photo in rng.sample(part.train, len(part.train))[
                : None if corpus.own else round(200 * part.share)
            ]
        ]
        plan = [*real, *itertools.repeat(("synthetic", None), _SYNTHETIC)]
        for name, photo in rng.sample(plan, len(plan)):
            if isinstance(photo, Photo):
                yield name, photo.load(), photo.labels
            else:
                scene = make_scene(materials, rng)
                yield name, scene.image, scene.words


def _fit(features: list[Array], targets: list[Array], rounds: int, rate: float, seed: int) -> Trees:
    rows, labels = np.concatenate(features), np.concatenate(targets)
    return Trees.fit(rows[labels != _UNSURE], labels[labels != _UNSURE], rounds, rate, seed)


def _fit_letters(examples: Sequence[_Example], seed: int) -> Trees:
    rng = np.random.default_rng(seed)
    features, targets = [], []
    for example in examples:
        for letters, scale in example.found:
            target = letter_targets(letters.boxes / scale, example.labels)
            kept = (target == 1) | (rng.random(len(target)) < 0.3)
            features.append(letters.features[kept])
            targets.append(target[kept])
    return _fit(features, targets, 50, 0.25, seed)


def _propose(example: _Example, trees: Trees) -> Proposals:
    return selection.pool([swt.propose(x, trees.predict(x.features), s) for x, s in example.found])


def _others(items: list, fold: int) -> list:
    return [item for index, item in enumerate(items) if index % _FOLDS != fold]


def fit(examples: list[_Example], seed: int) -> tuple[Trees, Trees, float]:
    """Return the letter and word classifiers, and the threshold that is best on held-out folds."""
    unseen = [_fit_letters(_others(examples, fold), seed) for fold in range(_FOLDS)]
    proposals = [_propose(example, unseen[i % _FOLDS]) for i, example in enumerate(examples)]
    features = [found.features for found in proposals]
    targets = [word_targets(p.boxes, e.labels) for p, e in zip(proposals, examples, strict=True)]

    unseen = [
        _fit(_others(features, f), _others(targets, f), 150, 0.07, seed) for f in range(_FOLDS)
    ]
    outcomes: list[tuple[float, int]] = []
    for index, (found, example) in enumerate(zip(proposals, examples, strict=True)):
        regions = selection.select(found, unseen[index % _FOLDS].predict(found.features), 0.05)
        boxes = np.reshape([geometry.bounds(region.polygon) for region in regions], (-1, 4))
        outcomes += zip(
            (r.confidence for r in regions), word_targets(boxes, example.labels), strict=True
        )
    scores, right = np.array(sorted((o for o in outcomes if o[1] != _UNSURE), reverse=True)).T
    words = sum(not label.ignore for example in examples for label in example.labels)
    threshold = scores[np.argmax(right.cumsum() / (np.arange(1, len(right) + 1) + words))]
    return _fit_letters(examples, seed), _fit(features, targets, 150, 0.07, seed), float(threshold)
