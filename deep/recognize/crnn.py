"""The convolutional recurrent recognizer."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from scenetext.core.alphabet import plain
from scenetext.core.arrays import Array, Image
from scenetext.core.errors import SceneTextError
from scenetext.core.image import ImageSource, load_image
from scenetext.core.lexicon import Lexicon, LexiconSource, as_lexicon
from scenetext.core.results import Reading
from scenetext.core.stages import recorded
from scenetext.data.store import WeightsPath, load_weights
from scenetext.deep.recognize.crnn_stages import draw_stages
from scenetext.deep.recognize.ctc import Decoder
from scenetext.deep.recognize.inputs import input_width, prepare
from scenetext.deep.recognize.views import other_views
from scenetext.deep.runtime import runner

if TYPE_CHECKING:
    from torch import nn

_BATCH_COLUMNS = 4096
_SURE = 0.6  # a reading this confident gets no second look
_SECOND_LOOK = 0.85  # the best of several views flatters itself


class CRNN:
    """Convolutions turn a crop into columns, a bidirectional LSTM gives each column its context,
    and CTC reads them without cutting the word into characters.

    Departures from the paper: the convolutions are the first two stages of an ImageNet ResNet-18,
    in colour; there is one LSTM layer, not two, and the output also sees that layer's input; the
    alphabet has case, punctuation and accents; a lexicon is searched exactly, through a trie;
    doubtful crops get a second look; and it is trained on our own synthetic words mixed with real
    ones.

    Parameters
    ----------
    second_look
        Whether a crop that reads badly is also tried recut and levelled in a few ways.
    weights
        A file from ``scenetext train crnn``; by default the shipped one.
    device, threads
        ``cpu``, ``cuda`` or ``cuda:N``, and how many CPU threads to use.

    References
    ----------
    Shi, Bai and Yao (2016). An end-to-end trainable neural network for image-based sequence
    recognition and its application to scene text recognition.
    """

    def __init__(
        self,
        *,
        second_look: bool = True,
        weights: WeightsPath = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        self.weights = load_weights("crnn", weights)
        self.alphabet: str = self.weights.config["alphabet"]
        self.second_look, self.device = second_look, device
        self.allow: str | None = None
        self._decoder = Decoder(self.alphabet)
        self._run = runner(self.weights, self.network, device, threads)

    def network(self) -> "nn.Module":
        """Return an untrained PyTorch network that the weights fit."""
        from scenetext.deep.recognize.crnn_training import Network

        return Network(len(self.alphabet) + 1)

    def restricted(self, allow: str) -> "CRNN":
        """Return a recognizer that writes only the characters of ``allow``."""
        if not set(allow) & set(self.alphabet):
            raise SceneTextError(f"crnn reads none of the allowed characters {allow!r}")
        narrowed = copy.copy(self)
        narrowed.allow, narrowed._decoder = allow, Decoder(self.alphabet, allow)
        return narrowed

    def recognize(
        self, crops: Iterable[ImageSource], lexicon: LexiconSource | None = None
    ) -> list[Reading]:
        """Read each crop freely, or as the entry of ``lexicon`` that the model finds likeliest."""
        words, stages = as_lexicon(lexicon), recorded()
        images = [load_image(crop) for crop in crops]
        readings, sources = [Reading("", 0.0)] * len(images), {}

        def look(views: list[tuple[int, Image]], first: bool) -> None:
            for (index, view), columns in zip(
                views, self.columns([v for _, v in views]), strict=True
            ):
                reading = self.decode(columns, words)
                if not first:
                    reading = Reading(reading.text, reading.confidence * _SECOND_LOOK)
                if first or _evidence(reading) > _evidence(readings[index]):
                    readings[index] = reading
                    if stages is not None:
                        sources[index] = view, columns

        present = [(index, image) for index, image in enumerate(images) if image.size]
        look(present, first=True)
        if self.second_look:
            doubtful = ((i, image) for i, image in present if _is_doubtful(readings[i], image))
            look([(i, view) for i, image in doubtful for view in other_views(image)], first=False)
        if stages is not None:
            for index, source in sources.items():
                stages += draw_stages(*source, self.alphabet, readings[index])
        return readings

    def decode(self, columns: Array, lexicon: Lexicon | None) -> Reading:
        """Turn one crop's :meth:`columns` into text."""
        return self._decoder.decode(columns, lexicon)

    def columns(self, crops: Sequence[Image]) -> list[Array]:
        """Return each crop's ``(steps, classes)`` probabilities. Class 0 is the blank.

        Only crops of one width share a batch, so no crop's reading depends on another.
        """
        by_width = defaultdict(list)
        for index, crop in enumerate(crops):
            by_width[input_width(crop)].append(index)
        columns: dict[int, Array] = {}
        for width, indices in by_width.items():
            size = max(1, _BATCH_COLUMNS // width)
            for start in range(0, len(indices), size):
                chosen = indices[start : start + size]
                (scores,) = self._run(np.stack([prepare(crops[index], width) for index in chosen]))
                columns.update(zip(chosen, np.exp(scores, dtype=np.float64), strict=True))
        return [columns[index] for index in range(len(crops))]


def _evidence(reading: Reading) -> float:
    """A view that cuts letters off reads the rest more surely, so length has to count."""
    return reading.confidence * max(len(plain(reading.text)), 1) ** 2


def _is_doubtful(reading: Reading, crop: Image) -> bool:
    """A wide crop with no text in it is simply that; a squarish one may hold a steep word."""
    return reading.confidence < _SURE and bool(reading.text or crop.shape[1] < 2 * crop.shape[0])
