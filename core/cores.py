"""How many threads to use, and sharing work among them."""

import ctypes
import os
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context, ContextVar
from operator import length_hint
from threading import Thread
from typing import TypeVar

import cv2

from scenetext.core.errors import SceneTextError

Job = TypeVar("Job")
Done = TypeVar("Done")

_AT_ONCE = 4  # large jobs; more would take memory, and wait for the GIL
_sharers = ContextVar("sharers", default=1)


def thread_count(threads: int | None) -> int:
    """Return ``threads``, or by default the cores that affinity and container quotas allow."""
    if threads is None:
        return int(cv2.getNumberOfCPUs())
    if threads < 1:
        raise SceneTextError(f"threads must be 1 or more, not {threads}")
    return threads


def cores_at_hand(threads: int) -> int:
    """Return ``threads``, or within one of several jobs that run at once, its share of them."""
    return max(threads // _sharers.get(), 1)


def side_by_side(work: Callable[[Job], Done], jobs: Iterable[Job], threads: int) -> list[Done]:
    """Return each job's result, in order. No thread outlives the call, so a fork is safe.

    The caller's own thread takes jobs too, since waking a thread can take as long as a job.
    """
    if (threads := min(cores_at_hand(threads), length_hint(jobs, threads))) < 2:
        return list(map(work, jobs))
    waiting, done, errors = deque(enumerate(jobs)), dict[int, Done](), dict[int, BaseException]()
    sharers = threads * _sharers.get()

    def take_jobs() -> None:
        _sharers.set(sharers)
        while not errors:
            try:
                number, job = waiting.popleft()
            except IndexError:
                return
            try:
                done[number] = work(job)
            except BaseException as error:
                errors[number] = error

    helpers = [Thread(target=Context().run, args=(take_jobs,)) for _ in range(threads - 1)]
    for helper in helpers:
        helper.start()
    Context().run(take_jobs)
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[min(errors)]
    return [done[number] for number in range(len(done))]


def in_turn(work: Callable[[Job], Done], jobs: Iterable[Job], threads: int) -> Iterator[Done]:
    """Yield each large job's result in order, while the next few are under way.

    A core that takes a whole picture waits less than one that shares every step of it.
    """
    if (threads := min(cores_at_hand(threads), _AT_ONCE)) < 2:
        yield from map(work, jobs)
        return
    sharers, pending = threads * _sharers.get(), deque[Future[Done]]()
    pool = ThreadPoolExecutor(threads, initializer=_sharers.set, initargs=(sharers,))
    try:
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) >= 3 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


_owners: weakref.WeakSet[object] = weakref.WeakSet()


def spare_in_forks(owner: object) -> None:
    """Keep a forked child from freeing what would wait for its threads, which are gone."""
    _owners.add(owner)


def _leak_owners() -> None:
    for owner in _owners:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(owner))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leak_owners)
