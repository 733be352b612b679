"""Loading each model once, and letting go of them all."""

import ctypes
import platform
from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import ParamSpec, TypeVar

R = TypeVar("R")
P = ParamSpec("P")
_unloaders: list[Callable[[], None]] = []


def once(load: Callable[P, R]) -> Callable[P, R]:
    """Keeps the last few models, and has a second thread wait rather than load one again."""
    lock, kept = RLock(), lru_cache(maxsize=4)(load)
    _unloaders.append(kept.cache_clear)

    @wraps(load)
    def locked(*arguments: P.args, **options: P.kwargs) -> R:
        with lock:
            return kept(*arguments, **options)  # type: ignore[arg-type]

    return locked


def unload_models() -> None:
    """A thread that is using one keeps it until it is done."""
    for unload in _unloaders:
        unload()
    if platform.libc_ver()[0] == "glibc":  # it would keep the pages for the thread that had them
        ctypes.CDLL(None).malloc_trim(0)
