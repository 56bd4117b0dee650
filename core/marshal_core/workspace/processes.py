"""Sharing a large library's work among the cores."""

from __future__ import annotations

import gc
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

_MOST_PROCESSES = 8

S = TypeVar("S")
B = TypeVar("B")
T = TypeVar("T")
_states: list[Any] = []  # in a helping process, what it made at its start


def map_on_cores(work: Callable[[S, B], T], make: Callable[[], S], batches: Sequence[B]) -> Iterator[T]:
    """The result of `work` for each batch, in order. Each process calls `make` once, and passes that on.

    The processes import the main module again, so only Marshal's own programs may ask for this.
    """
    import multiprocessing  # Most commands need none, and it is slow to import.
    from concurrent.futures import ProcessPoolExecutor

    count, context = min(os.cpu_count() or 1, _MOST_PROCESSES), multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(count, context, _start, (make,))
    try:
        yield from pool.map(_do, [work] * len(batches), batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _start(make: Callable[[], object]) -> None:
    from multiprocessing import parent_process

    def end_with_the_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_the_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(100_000)
    _states.append(make())


def _do(work: Callable[[Any, B], T], batch: B) -> T:
    return work(_states[0], batch)
