"""What the deep recognizers have in common: weights, batches, and a second look."""

import pkgutil
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from scenetext.core.alphabet import plain
from scenetext.core.arrays import Array, Image
from scenetext.core.image import ImageSource, load_image
from scenetext.core.lexicon import Lexicon, LexiconSource, as_lexicon
from scenetext.core.results import Reading
from scenetext.core.stages import Explained, recorded
from scenetext.data.store import WeightsPath, load_weights
from scenetext.deep.recognize.inputs import input_width, prepare
from scenetext.deep.recognize.views import other_views
from scenetext.deep.runtime import Runner, runner

if TYPE_CHECKING:
    from torch import nn

_BATCH_COLUMNS = 4096
_SURE = 0.6  # a reading this confident gets no second look
_SECOND_LOOK = 0.85  # the best of several views flatters itself


class DeepRecognizer(ABC):
    """A network that reads crops 32 pixels high, at a width that suits each.

    All of them depart from their papers in these ways: the convolutions are the first two stages of
    an ImageNet ResNet-18, in colour; doubtful crops get a second look; and they are trained on our
    own synthetic words mixed with real ones.

    Parameters
    ----------
    second_look
        Whether a crop that reads badly is also tried recut and levelled in a few ways.
    weights
        A file from ``scenetext train``; by default the shipped one.
    device, threads
        ``cpu``, ``cuda`` or ``cuda:N``, and how many CPU threads to use.
    """

    method: ClassVar[str]
    #: The class of its network, as ``module:name`` within this package.
    head: ClassVar[str]

    def __init__(
        self,
        *,
        second_look: bool = True,
        weights: WeightsPath = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        self.weights = load_weights(self.method, weights)
        self.alphabet: str = self.weights.config["alphabet"]
        self.second_look, self.device, self._threads = second_look, device, threads
        self._run = self._runner("forward")
        self._prepare()

    def _runner(self, call: str) -> Runner:
        return runner(self.weights, self.network, self.device, self._threads, call)

    def _prepare(self) -> None:  # noqa: B027
        """Load whatever decoding needs."""

    def network(self) -> "nn.Module":
        """Return an untrained PyTorch network that the weights fit."""
        return pkgutil.resolve_name(f"{__package__}.{self.head}")(self.weights.config)

    @abstractmethod
    def read(self, crop: Image, outputs: list[Array], lexicon: Lexicon | None) -> Explained:
        """Turn a crop's :meth:`outputs` into text."""

    def outputs(self, crops: Sequence[Image]) -> list[list[Array]]:
        """Run the network. Only crops of one width share a batch, so none affects another."""
        by_width = defaultdict(list)
        for index, crop in enumerate(crops):
            by_width[input_width(crop)].append(index)
        outputs = {}
        for width, indices in by_width.items():
            size = max(1, _BATCH_COLUMNS // width)
            for start in range(0, len(indices), size):
                chosen = indices[start : start + size]
                arrays = self._run(np.stack([prepare(crops[index], width) for index in chosen]))
                outputs.update({i: [a[row] for a in arrays] for row, i in enumerate(chosen)})
        return [outputs[index] for index in range(len(crops))]

    def recognize(
        self, crops: Iterable[ImageSource], lexicon: LexiconSource | None = None
    ) -> list[Reading]:
        """Read each crop, as the entry of ``lexicon`` that fits best if there is one."""
        words, stages = as_lexicon(lexicon), recorded()
        images = [load_image(crop) for crop in crops]
        readings, drawings = [Reading("", 0.0)] * len(images), {}

        def look(views: list[tuple[int, Image]], first: bool) -> None:
            for start in range(0, len(views), 512):
                some = views[start : start + 512]
                for (index, view), outputs in zip(
                    some, self.outputs([v for _, v in some]), strict=True
                ):
                    reading, draw = self.read(view, outputs, words)
                    if not first:
                        reading = Reading(reading.text, reading.confidence * _SECOND_LOOK)
                    if first or _evidence(reading) > _evidence(readings[index]):
                        readings[index] = reading
                        if stages is not None:
                            drawings[index] = draw

        present = [(index, image) for index, image in enumerate(images) if image.size]
        look(present, first=True)
        if self.second_look:
            doubtful = ((i, image) for i, image in present if _is_doubtful(readings[i], image))
            look([(i, view) for i, image in doubtful for view in other_views(image)], first=False)
        if stages is not None:
            stages += (stage for draw in drawings.values() for stage in draw())
        return readings


def listed(likelihood: float, lexicon: Lexicon) -> float:
    """Return the confidence in an entry that a model gives this probability.

    The longer the lexicon, the likelier that something in it resembles an unlisted word.
    """
    unlisted = 0.002 * len(lexicon) ** 0.25
    return min(float(likelihood * (1 + unlisted) / (likelihood + unlisted)), 1.0)


def _evidence(reading: Reading) -> float:
    """A view that cuts letters off reads the rest more surely, so length has to count."""
    return reading.confidence * max(len(plain(reading.text)), 1) ** 2


def _is_doubtful(reading: Reading, crop: Image) -> bool:
    """A wide crop with no text in it is simply that; a squarish one may hold a steep word."""
    return reading.confidence < _SURE and bool(reading.text or crop.shape[1] < 2 * crop.shape[0])
