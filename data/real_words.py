"""Labelled words, cut from photos and crops alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from scenetext.core import geometry
from scenetext.core.arrays import Image, Polygon
from scenetext.core.crops import surroundings
from scenetext.data.datasets import Crop, Photo


@dataclass(frozen=True, eq=False)
class RealWord:
    """A labelled word with some of its surroundings, if it comes from a photo."""

    image: Image
    polygon: Polygon
    text: str

    def boxed(self) -> Image:
        """Return the word's upright bounding box, as cropped-word benchmarks cut it."""
        return surroundings(self.image, self.polygon, 0)[0]


def real_words(samples: Sequence[Photo | Crop]) -> list[RealWord]:
    """Cut out every transcribed word, at no more resolution than a recognizer can use."""
    words = []
    for sample in samples:
        if isinstance(sample, Crop):
            image = sample.load()
            regions = [(geometry.rectangle(0, 0, *image.shape[1::-1]), sample.text)]
        elif regions := [(w.polygon, w.text) for w in sample.labels if w.text and not w.ignore]:
            image = sample.load()
        for polygon, text in regions:
            height = max(geometry.size(polygon)[1], 1)
            words.append(
                RealWord(*surroundings(image, polygon, height / 2, min(1, 44 / height)), text)
            )
    return words
