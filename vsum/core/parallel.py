"""Work ahead on threads. Decoders and ONNX Runtime release the GIL, and nothing has to fork."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, islice
from threading import Event, current_thread, main_thread
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_limit = 0
_stopping = Event()


def cores() -> int:
    """The cores this process may use, which under SLURM are fewer than the machine's."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _limit or allowed or 1


def limit_cores(count: int) -> None:
    global _limit
    _limit = count


@contextmanager
def _pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool
    except KeyboardInterrupt:
        _stopping.set()  # only the main thread hears Ctrl+C, and it must not wait for whole videos
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        if current_thread() is main_thread():
            _stopping.clear()


def in_order(futures: Iterable[Future[R]], lead: int) -> Iterator[R]:
    """Their results. At most `lead` more are taken meanwhile, so memory stays bounded."""
    pending: deque[Future[R]] = deque()
    for future in futures:
        if _stopping.is_set():
            raise KeyboardInterrupt
        pending.append(future)
        if len(pending) > lead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def thread_map(function: Callable[[T], R], items: Iterable[T], workers: int = 0) -> Iterator[R]:
    """Like `map`, and at most two items a worker ahead."""
    workers = workers or cores()
    with _pool(workers) as pool:
        yield from in_order((pool.submit(function, item) for item in items), 2 * workers)


def ahead(items: Iterator[T], lead: int) -> Generator[T, None, None]:
    """The same items, made on a thread of their own."""
    with _pool(1) as pool:
        for made in in_order((pool.submit(list, islice(items, 1)) for _ in count()), lead):
            if not made:
                return
            yield from made


def together(first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """Two steps that do not need each other."""
    with _pool(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
