"""Several videos at once, so that one's serial steps run beside another's parallel ones."""

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from threading import RLock, Thread
from typing import Any, TypeVar

from tqdm import tqdm

from vsum.core.errors import VsumError
from vsum.core.parallel import cores, limit_cores, thread_map
from vsum.core.progress import is_shown, quiet_libraries, set_shown, several_videos

T = TypeVar("T")
R = TypeVar("R")
MOST_THREADS = 8
_work: Callable[[Any], Any]
"""In a worker process, what it does to each video. It stays, and its models with it."""


def each_video(work: Callable[[T], R], videos: Sequence[T], processes: int) -> Iterator[R]:
    """In order. Threads share their models and a device; processes do not share Python's lock."""
    if len(videos) <= 1:
        yield from map(work, videos)
    elif processes == 1:
        with several_videos():
            yield from thread_map(work, videos, min(2 + cores() // 4, MOST_THREADS))
    else:
        yield from _in_processes(work, videos, min(processes, len(videos)))


def _in_processes(work: Callable[[T], R], videos: Sequence[T], count: int) -> Iterator[R]:
    import cloudpickle
    import loky

    # Twice a fair share of the cores, because a video does not keep its own busy throughout.
    start = (cloudpickle.dumps(work), min(cores(), 2 * cores() // count + 1), is_shown())
    pool = loky.ProcessPoolExecutor(count, initializer=_start, initargs=start)
    try:
        for future in [pool.submit(_do, video) for video in videos]:
            yield future.result()
    except loky.BrokenProcessPool as error:
        raise VsumError(
            "a worker was killed, perhaps for lack of memory; "
            "run again with compute.processes=1, and finished videos are kept"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _start(work: bytes, own_cores: int, shown: bool) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl+C, and ends its workers
    import cloudpickle

    Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    tqdm.set_lock(RLock())  # its own is a semaphore, which a worker that is ended would leak
    limit_cores(own_cores)
    set_shown(shown)
    if shown:
        quiet_libraries()
    _work = cloudpickle.loads(work)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _do(video: object) -> Any:
    with several_videos():
        return _work(video)
