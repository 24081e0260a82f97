"""What holds for every deep detector of boxes."""

import numpy as np
import pytest

import scenetext
from scenetext.catalogue import resolve
from scenetext.core import geometry
from scenetext.deep.detect.detector import BoxDetector
from scenetext.deep.detect.truth import Truth

from pictures import overlap

CLASSES = {entry.name: resolve(entry.factory) for entry in scenetext.methods()}
NAMES = [n for n, kind in CLASSES.items() if issubclass(kind, BoxDetector) and n != "fots"]
LEVEL = [
    geometry.rectangle(12, 12, 112, 40),
    geometry.rectangle(116, 12, 176, 40),
    geometry.rectangle(12, 60, 64, 72),
    geometry.rectangle(300, 20, 324, 52),
    geometry.rectangle(20, 180, 200, 236),
]
SLANTED = [
    geometry.rotated_rectangle((250, 110), 120, 24, 0.5),
    geometry.rotated_rectangle((120, 120), 90, 30, -0.3),
]


def perfect(name, words):
    truth = Truth(np.reshape(words, (-1, 4, 2)), np.ones((128, 176), np.uint8))
    return [t.maps.reshape(-1, *t.maps.shape[2:]) for t in CLASSES[name].targets(truth)]


def decode(name, maps):
    method = object.__new__(CLASSES[name])  # decoding needs no weights
    found = method.decode(maps)
    return found.quads[found.scores >= method.threshold]


@pytest.mark.parametrize("name", NAMES)
def test_perfect_targets_decode_to_the_true_words(name):
    words = LEVEL if name in ("ctpn", "textboxes") else LEVEL + SLANTED
    quads = decode(name, perfect(name, words))
    assert len(quads) == len(words)
    for word in words:
        assert max(overlap(word, quad) for quad in quads) > (0.85 if name == "pixellink" else 0.97)
    assert not len(decode(name, perfect(name, [])))
