"""What the trainer needs to know about a method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sized
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

import torch
from torch import Tensor, nn

from scenetext.data.corpus import Corpus
from scenetext.data.store import Weights

Batch = TypeVar("Batch", bound=Sized)


class Recipe(ABC, Generic[Batch]):
    """A network, its batches and its loss."""

    method: ClassVar[str]
    #: The share of the real samples that each public data set gives.
    datasets: ClassVar[dict[str, float]]
    #: The peak learning rate from ImageNet. Fine-tuning takes a fifth of it.
    rate: ClassVar[float]
    decay: ClassVar[float] = 0.05
    #: The largest norm that a gradient may have.
    clip: ClassVar[float]

    network: nn.Module
    #: What is stored beside the weights, for the method to read.
    config: dict[str, Any]

    @abstractmethod
    def __init__(self, corpus: Corpus, start: Weights | None) -> None:
        """Build the network, from ``start`` or else from an ImageNet classifier."""

    @abstractmethod
    def batches(self, rng: Random) -> Iterator[Batch]:
        """Yield training batches without end."""

    @abstractmethod
    def loss(self, batch: Batch, device: torch.device) -> Tensor:
        """Run the network on a batch, and return the loss."""

    @abstractmethod
    def example(self) -> Tensor:
        """Return an input to trace the network with."""
