"""Scoring a method on the held-out samples of a training run."""

from collections.abc import Sequence

from scenetext.compare.detection import score_photos
from scenetext.compare.words import score_words
from scenetext.core.interfaces import Detector, Recognizer
from scenetext.data.corpus import Part
from scenetext.data.datasets import Label, Photo
from scenetext.data.real_words import real_words


def detection_scores(detector: Detector, parts: Sequence[Part]) -> dict[str, float]:
    """Return F on each part, under its own protocol."""
    scores = {}
    for part in parts:
        pairs = [
            (photo.labels, [Label(region.polygon) for region in detector.detect(photo.load())])
            for photo in part.validation
            if isinstance(photo, Photo)
        ]
        scores[part.name] = score_photos(pairs, part.protocol).f
    return scores


def recognition_scores(recognizer: Recognizer, parts: Sequence[Part]) -> dict[str, float]:
    """Return word accuracy on each part, with words of photos cut along their upright boxes."""
    scores = {}
    for part in parts:
        words = real_words(part.validation)
        readings = recognizer.recognize([word.boxed() for word in words])
        scores[part.name] = score_words(
            [w.text for w in words], [r.text for r in readings]
        ).accuracy
    return scores
