"""Runs chunks of vectorised work on all cores. NumPy, SciPy, Polars and SQLite release the GIL."""

import os
import pkgutil
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from weibofilter_gui.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# Past this, threads mostly wait for the GIL, and each one holds a chunk in memory.
WORKERS = min(os.cpu_count() or 1, 8)


_importing = threading.RLock()


def load(name: str) -> Any:
    """Import `module` or `module:name` late. Two threads that import one package at once can see half of it."""
    with _importing:
        return pkgutil.resolve_name(name)


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """For a step that cannot be interrupted. Wait for it through a `Progress`, and Cancel need not."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


def map_ordered(work: Callable[[Item], Result], items: Iterable[Item], workers: int = WORKERS) -> Iterator[Result]:
    """Like `map`, but works a few items ahead, so memory stays bounded."""
    if isinstance(items, Sized) and len(items) < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def map_chunks(work: Callable[[slice], Result], count: int, size: int, progress: Progress, stage: str) -> list[Result]:
    """Apply `work` to consecutive slices of `range(count)`: at least one, so that results can be joined."""
    chunks = [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]
    results = []
    for result in map_ordered(work, chunks):
        results.append(result)
        progress.report(stage, len(results) / len(chunks))
    return results
