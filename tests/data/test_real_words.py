from types import SimpleNamespace

import numpy as np

from scenetext.core.geometry import rectangle
from scenetext.data.datasets import Label
from scenetext.data.real_words import real_words


def test_only_close_neighbours_are_cut_out_as_pairs():
    boxes = {"WAY": (0, 0, 50, 20), "OUT": (56, 0, 100, 20), "far": (150, 0, 190, 20)}
    labels = [Label(rectangle(*box), text) for text, box in boxes.items()]
    photo = SimpleNamespace(labels=labels, load=lambda: np.zeros((40, 200, 3), np.uint8))
    assert [word.text for word in real_words([photo])] == list(boxes)
    *_, pair = words = real_words([photo], pairs=True)
    assert (len(words), pair.text, pair.boxed().shape[:2]) == (4, "WAY OUT", (20, 100))
