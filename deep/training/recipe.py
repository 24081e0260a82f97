"""What the trainer needs to know about a method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence, Sized
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

import torch
from torch import Tensor, nn

from scenetext.core.arrays import Array
from scenetext.core.errors import SceneTextError
from scenetext.data.runs import Run
from scenetext.data.store import Weights, load_weights
from scenetext.deep.networks.packing import pack

Batch = TypeVar("Batch", bound=Sized)


class Recipe(ABC, Generic[Batch]):
    """A network, its batches and its loss."""

    method: str
    #: The share of the real samples that each public data set gives.
    datasets: ClassVar[dict[str, float]]
    #: What a run from scratch starts with.
    origin: str = "ImageNet"
    #: The runs that trained that, if it is ours.
    earlier: Sequence[dict[str, Any]] = ()
    #: The peak learning rate from scratch. Fine-tuning takes a fifth of it.
    rate: float
    decay: ClassVar[float] = 0.05
    #: The largest norm that a gradient may have.
    clip: ClassVar[float]
    #: Whether its batches are ``Rows``, which a GPU takes many at a time, and more than once.
    replays: ClassVar[bool] = False

    network: nn.Module
    #: What is stored beside the weights, for the method to read.
    config: dict[str, Any]

    @abstractmethod
    def __init__(self, run: Run, start: Weights | None) -> None:
        """Build the network, from ``start`` or else from its ``origin``."""

    @abstractmethod
    def batches(self, rng: Random) -> Iterator[Batch]:
        """Yield training batches without end. This may run in a worker, on a copy of the recipe."""

    @abstractmethod
    def loss(self, batch: Batch, device: torch.device) -> Tensor:
        """Run the network on a batch, and return the loss."""

    @abstractmethod
    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        """Return inputs to trace ``forward`` with, and any other method that inference calls."""

    def inherit(self, method: str) -> Weights:
        """Return the shipped weights of the method that this one starts from."""
        weights = load_weights(method)
        self.origin, self.earlier = method, weights.card["runs"]
        return weights

    def arrays(self) -> dict[str, Array]:
        """Return what to store."""
        return pack(self.network, self.examples())


class HeadRecipe(Recipe[Batch]):
    """The recipe of a network that has a ``trunk``, which it can share with others."""

    #: The method whose trunk it starts on. Heads that name the same one can learn together.
    trunk_of: ClassVar[str]
    #: How much its loss counts beside the others.
    weight: ClassVar[float] = 1.0

    def with_targets(self, batch: Batch) -> Batch:
        """Add to a batch whatever this head's loss needs that can be made ahead of it."""
        return batch

    @abstractmethod
    def features(self, batch: Batch, device: torch.device) -> list[Tensor]:
        """Run the trunk."""

    @abstractmethod
    def head_loss(self, features: list[Tensor], batch: Batch) -> Tensor:
        """Run the rest, and return the loss."""

    def loss(self, batch: Batch, device: torch.device) -> Tensor:
        return self.head_loss(self.features(batch, device), batch)


class MultiTask:
    """The recipes of one run. Several learn from the first one's batches, on its trunk.

    They are then stored as a bundle; see :meth:`~scenetext.data.store.Weights.member`.
    """

    def __init__(self, recipes: Sequence[Recipe[Any]]) -> None:
        self.recipes, self.lead = recipes, recipes[0]
        self.network, self.config = self.lead.network, self.lead.config
        self._heads = [recipe for recipe in recipes if isinstance(recipe, HeadRecipe)]
        if len(recipes) == 1:
            return
        trunk = self.lead.network.get_submodule("trunk")
        self.network = modules = nn.ModuleDict({"trunk": trunk})
        self.config = {recipe.method: recipe.config for recipe in recipes}
        for recipe in recipes:
            recipe.network.trunk = trunk
            children = recipe.network.named_children()
            modules.update({f"{recipe.method}/{k}": v for k, v in children if v is not trunk})

    @staticmethod
    def check(recipes: Sequence[type[Recipe[Any]]], names: Sequence[str]) -> None:
        trunks = {r.trunk_of if issubclass(r, HeadRecipe) else r for r in recipes}
        if len(trunks) > 1:
            raise SceneTextError(f"{', '.join(names)} do not all share a trunk; train them apart")

    def batches(self, rng: Random) -> Iterator[Any]:
        for batch in self.lead.batches(rng):
            for head in self._heads[1:]:
                batch = head.with_targets(batch)
            yield batch

    def loss(self, batch: Any, device: torch.device) -> Tensor:
        if len(self.recipes) == 1:
            return self.lead.loss(batch, device)
        features = self._heads[0].features(batch, device)
        return torch.stack([r.weight * r.head_loss(features, batch) for r in self._heads]).mean()

    def arrays(self) -> dict[str, Array]:
        if len(self.recipes) == 1:
            return self.lead.arrays()
        return {
            name if name.startswith("trunk.") else f"{recipe.method}/{name}": array
            for recipe in self.recipes
            for name, array in recipe.arrays().items()
        }
