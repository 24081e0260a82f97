"""The progressive scale expansion network."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numba
import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Array, Image
from scenetext.core.image import ImageSource, load_image
from scenetext.core.outlines import fit_outline
from scenetext.core.results import Region
from scenetext.core.stages import recorded
from scenetext.data.store import WeightsPath, load_weights
from scenetext.deep.detect import pyramid
from scenetext.deep.detect.expansion import expand
from scenetext.deep.detect.psenet_stages import draw_stages
from scenetext.deep.runtime import runner

if TYPE_CHECKING:
    from torch import nn

STRIDE = 2
THRESHOLD = 0.86
_MIN_CELLS = 8
_LENIENCE = 0.1
_KERNEL_LOGIT = -1.0  # below even odds, since a broken kernel splits its word


class Patch(NamedTuple):
    """The kernels' logits for a part of one level of the pyramid, and its corner in that level."""

    logits: Array
    scale: float
    corner: Array


class PSENet:
    """A network marks every word at three nested scales. The smallest kernels keep neighbouring
    words apart, and each is then grown, scale by scale, to its word's full shape.

    Departures from the paper: the trunk is a MobileNetV3 and not a ResNet; there are three kernels,
    not six, at half the picture's size; cross-entropy is added to the Dice loss; it learns from
    mosaics with one range of word heights, and runs on an image pyramid; and one model serves
    every data set.

    Parameters
    ----------
    threshold
        The least confidence of a region: the mean probability of text over its pixels.
    weights
        A file from ``scenetext train psenet``; by default the shipped one.
    device, threads
        ``cpu``, ``cuda`` or ``cuda:N``, and how many CPU threads to use.

    References
    ----------
    Li, Wang, Hou, Liu, Lu and Yang (2018). Shape robust text detection with progressive scale
    expansion network.
    """

    def __init__(
        self,
        *,
        threshold: float = THRESHOLD,
        weights: WeightsPath = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        self.threshold, self.device = threshold, device
        self.weights = load_weights("psenet", weights)
        self._run = runner(self.weights, self.network, device, threads)

    def network(self) -> "nn.Module":
        """Return an untrained PyTorch network that the weights fit."""
        from scenetext.deep.detect.psenet_training import Network

        return Network(self.weights.config.get("backbone"))

    def detect(self, image: ImageSource) -> list[Region]:
        """Return a rectangle for each straight word, and a polygon for each curved one."""
        return self._find(load_image(image), 0)

    def propose(self, image: ImageSource) -> list[Region]:
        """Also return doubtful short words, for a recognizer to check.

        More of a lone character's pixels lie near its edge, so its confidence runs lower.
        """
        return self._find(load_image(image), _LENIENCE)

    def _find(self, picture: Image, lenience: float) -> list[Region]:
        if not picture.size:
            return []
        stages, candidates, kept = recorded(), list[pyramid.Candidate](), []
        for logits, scale, corner in self._patches(picture):
            growth: list[Array] | None = None if stages is None else []
            found = [
                region
                for region in decode(logits, self.threshold - lenience, growth)
                if region.confidence >= self.threshold - lenience * _shortness(region)
            ]
            candidates += (
                pyramid.Candidate(Region((r.polygon + corner) / scale, r.confidence), scale)
                for r in found
            )
            if growth:
                kept.append((scale, logits, growth, found))
        regions = pyramid.merge(candidates)
        if stages is not None:
            stages += draw_stages(picture, kept, regions)
        return regions

    def _patches(self, picture: Image) -> Iterator[Patch]:
        for level, scale in pyramid.levels(picture):
            yield Patch(pyramid.run_tiled(self._run, level)[0], scale, np.zeros(2))


def _shortness(region: Region) -> float:
    """From 1 for a lone character, towards 0 for a long word."""
    length, height = geometry.size(region.polygon)
    return min(1.0, (height / max(length, 1)) ** 2 * 2)


def decode(logits: Array, threshold: float, growth: list[Array] | None = None) -> list[Region]:
    """Turn the kernels' logits, smallest kernel first, into regions."""
    count, labels = expand((logits > _KERNEL_LOGIT) & (logits[-1] > 0), growth)
    boxes, cells, sums = _measure(labels, logits[-1], count)
    regions = []
    for label in np.flatnonzero((cells >= _MIN_CELLS) & (sums >= threshold * cells)):
        left, top, right, bottom = boxes[label]
        polygon = fit_outline(labels[top:bottom, left:right] == label) + np.array([left, top])
        regions.append(Region(polygon * STRIDE, float(sums[label] / cells[label])))
    return regions


@numba.njit(cache=True, nogil=True)
def _measure(labels: Array, logits: Array, count: int) -> tuple[Array, Array, Array]:
    """Return each label's bounds, number of cells and summed probability."""
    boxes = np.zeros((count + 1, 4), np.int64)
    boxes[:, :2] = labels.size
    cells, sums = np.zeros(count + 1), np.zeros(count + 1)
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            label = labels[y, x]
            if label:
                box = boxes[label]
                box[0], box[1] = min(box[0], x), min(box[1], y)
                box[2], box[3] = max(box[2], x + 1), max(box[3], y + 1)
                cells[label] += 1
                sums[label] += 1 / (1 + np.exp(-logits[y, x]))
    return boxes, cells, sums
