"""Work ahead on threads. Decoders and ONNX Runtime release the GIL, and nothing has to fork."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache, wraps
from itertools import islice
from threading import Event, RLock, current_thread, main_thread
from typing import ParamSpec, TypeVar

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")
MOST_VIDEOS = 8
_stopping = Event()


def cores() -> int:
    """The cores this process may use, which under SLURM are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_map(function: Callable[[T], R], items: Iterable[T], workers: int = 0) -> Iterator[R]:
    """Like `map`, in order, but at most two items a worker ahead, so memory stays bounded."""
    workers = workers or cores()
    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for item in items:
            if _stopping.is_set():
                raise KeyboardInterrupt
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except KeyboardInterrupt:
        _stopping.set()  # only the main thread hears Ctrl+C, and it must not wait for whole videos
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        if current_thread() is main_thread():
            _stopping.clear()


def each_video(function: Callable[[T], R], videos: Sequence[T]) -> Iterator[R]:
    """A few at once, so that one's serial steps run beside another's parallel ones."""
    if len(videos) == 1:
        return map(function, videos)
    return thread_map(function, videos, min(2 + cores() // 4, MOST_VIDEOS))


def once(load: Callable[P, R]) -> Callable[P, R]:
    """Keeps the last few models, and has a second thread wait rather than load one again."""
    lock, kept = RLock(), lru_cache(maxsize=4)(load)

    @wraps(load)
    def locked(*arguments: P.args, **options: P.kwargs) -> R:
        with lock:
            return kept(*arguments, **options)  # type: ignore[arg-type]

    return locked


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
