"""Making batches ahead of the training step, in processes of their own."""

import sys
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import cv2
import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from scenetext.core.cores import thread_count
from scenetext.core.errors import SceneTextError

_FORKS = sys.platform == "linux"  # elsewhere a worker imports the user's script again
_MOST = 15  # workers, by default


@dataclass(frozen=True)
class _Stream(IterableDataset[Any]):
    batches: Callable[[Random], Iterator[Any]]
    seed: str

    def __iter__(self) -> Iterator[Any]:
        if (worker := get_worker_info()) is None:
            return self.batches(Random(self.seed))
        return self._carrying_errors(Random(f"{self.seed} {worker.id}"))

    def _carrying_errors(self, rng: Random) -> Iterator[Any]:
        """The loader would put a whole traceback into the message."""
        try:
            yield from self.batches(rng)
        except SceneTextError as error:
            yield error


def _unchanged(batch: Any) -> Any:
    return batch


def load_batches(
    batches: Callable[[Random], Iterator[Any]],
    seed: str,
    workers: int | None,
    device: torch.device,
    ordered: bool = True,
) -> Generator[Any, None, None]:
    """Yield batches in an order that the seed and the number of workers decide, or else as they
    are made.

    By default a GPU gets workers, and a CPU, whose cores are busy learning, gets none.
    """
    # The pictures are too small to share out, and a forked worker could not stop OpenCV's threads.
    cv2.setNumThreads(1)
    if workers is None:
        workers = min(thread_count(None) - 1, _MOST) if device.type == "cuda" and _FORKS else 0
    loader = DataLoader(
        _Stream(batches, seed),
        batch_size=None,
        num_workers=workers,
        collate_fn=_unchanged,
        multiprocessing_context="fork" if workers and _FORKS else None,
        in_order=ordered,
        generator=torch.Generator(),
    )
    for batch in loader:
        if isinstance(batch, SceneTextError):
            raise batch
        yield batch
