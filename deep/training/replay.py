"""Keeping a GPU busy, which learns several times as fast as all the cores can draw samples."""

import queue
import threading
from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

import torch
from torch import Tensor

from scenetext.core.arrays import Array

_MEMORY = 0.22  # the share of a GPU's memory that holds batches
_ECHOES = 16  # the most times that a batch is used, on average
_BUNDLED, _JOINED = 3, 6  # batches in a bundle, and bundles in a step
_WAITING = 64  # bundles

#: The name, type and shape of each of a sample's tensors.
Layout: TypeAlias = tuple[tuple[str, torch.dtype, tuple[int, ...]], ...]


@dataclass(frozen=True, eq=False)
class Rows:
    """A batch whose tensors each have a row for every sample. One that is ``replayed`` may have
    been seen before, and should be varied."""

    tensors: dict[str, Tensor]
    replayed: bool = False

    @classmethod
    def of(cls, **arrays: Array) -> "Rows":
        return cls({name: torch.from_numpy(array) for name, array in arrays.items()})

    def __len__(self) -> int:
        return len(next(iter(self.tensors.values())))

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[name]

    def to(self, device: torch.device) -> "Rows":
        return Rows({name: rows.to(device) for name, rows in self.tensors.items()}, self.replayed)


def bundles(batches: Iterator[Rows]) -> Iterator[tuple[Layout, Tensor]]:
    """Yield a few batches of one layout at a time, as one tensor of bytes, since each tensor costs
    a handshake between processes."""
    waiting = defaultdict[Layout, list[Tensor]](list)
    for batch in batches:
        layout = tuple((name, t.dtype, tuple(t.shape[1:])) for name, t in batch.tensors.items())
        parts = [t.reshape(len(t), -1).view(torch.uint8) for t in batch.tensors.values()]
        waiting[layout].append(torch.cat(parts, 1))
        if len(waiting[layout]) == _BUNDLED:
            yield layout, torch.cat(waiting.pop(layout))


def _unpacked(layout: Layout, content: Tensor) -> dict[str, Tensor]:
    sizes = [dtype.itemsize * torch.Size(shape).numel() for _, dtype, shape in layout]
    return {
        name: part.contiguous().view(dtype).reshape(-1, *shape)
        for (name, dtype, shape), part in zip(layout, content.split(sizes, 1), strict=True)
    }


def replay(
    source: Iterator[tuple[Layout, Tensor]], device: torch.device, memory: int = 0
) -> Generator[Rows, None, None]:
    """Keep the latest bundles on a device, and yield several of one layout at a time.

    They take up to ``memory`` bytes. How often each comes back depends on how fast they arrive
    (Choi et al. 2019, data echoing).
    """
    memory = memory or int(_MEMORY * torch.cuda.get_device_properties(device).total_memory)
    arrived: queue.Queue[tuple[Layout, Tensor] | Exception] = queue.Queue(_WAITING)
    stopped = threading.Event()

    def receive(layout: Layout, content: Tensor) -> None:
        arrived.put((layout, content.pin_memory() if device.type == "cuda" else content))

    def listen() -> None:
        try:
            while not stopped.is_set():
                receive(*next(source))
        except Exception as error:
            arrived.put(error)

    receive(*next(source))  # workers are forked before there is another thread
    (listener := threading.Thread(target=listen, daemon=True)).start()
    kept, order = defaultdict[Layout, deque[Tensor]](deque), deque[Layout]()
    rng, credit = Random(0), 0
    try:
        while True:
            while credit < _JOINED or (credit < _WAITING * _ECHOES and not arrived.empty()):
                if isinstance(new := arrived.get(), Exception):
                    raise new
                layout, content = new
                kept[layout].append(content.to(device, non_blocking=True))
                order.append(layout)
                credit, memory = credit + _ECHOES, memory - content.nbytes
                while memory < 0 and len(order) > 1:
                    memory += kept[order.popleft()].popleft().nbytes
            credit = min(credit - _JOINED, _WAITING * _ECHOES // 2)
            layout = rng.choice(order)
            yield Rows(_unpacked(layout, torch.cat(rng.choices(kept[layout], k=_JOINED))), True)
    finally:
        stopped.set()
        while not arrived.empty():
            arrived.get()
        listener.join()
