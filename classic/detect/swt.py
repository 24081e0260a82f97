"""Text detection with the stroke width transform."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import cv2
import numpy as np

from scenetext.classic import selection
from scenetext.classic.boosting import Trees
from scenetext.classic.detect.swt_stages import draw_stages
from scenetext.classic.grouping import Proposals, propose_words
from scenetext.classic.letters import Letters, find_letters
from scenetext.classic.strokes import Edges, find_edges, stroke_components, trace_strokes
from scenetext.core.arrays import Array, Image
from scenetext.core.cores import thread_count
from scenetext.core.crops import halvings
from scenetext.core.image import ImageSource, load_image
from scenetext.core.results import Region
from scenetext.core.stages import recorded
from scenetext.data.store import WeightsPath, load_weights

_MAX_PIXELS = 16_000_000  # finer levels of the pyramid are skipped
_LETTER_SCORES = (0.08, 0.35)
CONTRAST = 70.0


class Strokes(NamedTuple):
    """What a pass makes, step by step, in its own level's coordinates."""

    rays: Array
    widths: Array
    labels: Array
    letters: Letters


class Pass(NamedTuple):
    """One search for letters: at one scale, in one channel, for one polarity."""

    image: Image
    scale: float
    edges: Edges
    dark: bool

    def strokes(self) -> Strokes:
        widths, rays = trace_strokes(self.edges, self.dark)
        labels, count = stroke_components(widths)
        return Strokes(
            rays, widths, labels, find_letters(labels, count, widths, self.edges, self.image)
        )


def passes(image: Image, contrast: float = CONTRAST) -> Iterator[Pass]:
    """Yield both polarities of the grey picture at each scale, and of its colours at half size."""
    for level, scale in halvings(image, 80):
        if level.shape[0] * level.shape[1] > _MAX_PIXELS or min(level.shape[:2]) < 3:
            continue
        grey, red, blue = cv2.split(cv2.cvtColor(level, cv2.COLOR_RGB2YCrCb))
        channels = [(grey, contrast)]
        if scale < 1:
            channels += [(red, contrast / 2), (blue, contrast / 2)]
        for channel, least in channels:
            edges = find_edges(channel, least)
            yield Pass(level, scale, edges, dark=True)
            yield Pass(level, scale, edges, dark=False)


def propose(letters: Letters, scores: Array, scale: float) -> Proposals:
    """Chain one pass's letters, leniently and strictly, in the photo's coordinates."""
    found = [propose_words(letters, scores, least) for least in _LETTER_SCORES]
    corners, features = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    return Proposals(corners / scale, features)


class SWT:
    """Letters are strokes of nearly constant width. Rays between facing edges measure that width,
    pixels of like width join into components, and components of like size chain into words.

    Departures from the paper: it runs on an image pyramid and on two colour channels as well as
    grey; facing edges may be 65 degrees from opposite, not 30; the letter rules are lenient, and
    boosted trees then score the letters; and each chain is split into words in several ways, among
    which a second classifier chooses.

    Parameters
    ----------
    threshold
        The least confidence of a word; by default the one chosen in training.
    contrast
        Canny's upper threshold on the Sobel gradient. Lower finds fainter text, more slowly.
    weights
        A file from ``scenetext train swt``; by default the shipped one.
    threads
        How many passes run at once.

    References
    ----------
    Epshtein, Ofek and Wexler (2010). Detecting text in natural scenes with stroke width transform.
    """

    def __init__(
        self,
        *,
        threshold: float | None = None,
        contrast: float = CONTRAST,
        weights: WeightsPath = None,
        threads: int | None = None,
    ) -> None:
        self.weights = load_weights("swt", weights)
        self.threshold = self.weights.config["threshold"] if threshold is None else threshold
        self.contrast = contrast
        self._threads = thread_count(threads)
        self._letter_trees = Trees.load(self.weights.arrays, "letters")
        self._word_trees = Trees.load(self.weights.arrays, "words")

    def detect(self, image: ImageSource) -> list[Region]:
        """Return a rotated rectangle for each word."""
        picture, stages = load_image(image), recorded()
        kept = []

        def search(one: Pass) -> Proposals:
            strokes = one.strokes()
            scores = self._letter_trees.predict(strokes.letters.features)
            if stages is not None:
                kept.append((one, strokes, scores))
            return propose(strokes.letters, scores, one.scale)

        with ThreadPoolExecutor(self._threads) as pool:
            proposals = selection.pool(list(pool.map(search, passes(picture, self.contrast))))
        scores = self._word_trees.predict(proposals.features)
        regions = selection.select(proposals, scores, self.threshold)
        if stages is not None and kept:
            stages += draw_stages(picture, kept, proposals.corners[scores > 0.005], regions)
        return regions
