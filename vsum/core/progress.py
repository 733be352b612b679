"""Progress bars and notices: silent in the library, switched on by the commands."""

import logging
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

_shown = False
_several = False


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    before = is_shown()
    set_shown(shown)
    try:
        yield
    finally:
        set_shown(before)


def set_shown(shown: bool) -> None:
    global _shown
    _shown = shown


def is_shown() -> bool:
    return _shown


def draws_bars() -> bool:
    return _shown and sys.stderr.isatty()


def notice(message: str) -> None:
    if _shown:
        tqdm.write(message, file=sys.stderr)


def warn(message: str) -> None:
    """What a user must hear of even from the silent library."""
    notice(message) if _shown else warnings.warn(message, stacklevel=2)


@contextmanager
def several_videos() -> Iterator[None]:
    """No new bars meanwhile: those of one video's steps would crowd out the others'."""
    global _several
    before, _several = _several, True
    try:
        yield
    finally:
        _several = before


def bar(title: str, total: float | None, unit: str, shown: bool = True) -> "tqdm[Any]":
    return tqdm(
        desc=title,
        total=total,
        unit=f" {unit}",
        leave=False,
        disable=not (shown and draws_bars() and not _several),
        delay=0.5,
    )


@contextmanager
def waiting(title: str) -> Iterator[None]:
    """Shows the time that passes in a step which cannot tell how far it is."""
    done = threading.Event()
    with tqdm(
        desc=title, bar_format="{desc}: {elapsed}", leave=False, disable=not draws_bars()
    ) as shown:

        def tick() -> None:
            while not done.wait(1):
                shown.refresh()

        threading.Thread(target=tick, daemon=True).start()
        try:
            yield
        finally:
            done.set()


def quiet_libraries() -> None:
    """Keep other libraries' warnings and chatter off the terminal. For commands, not library use."""
    warnings.simplefilter("ignore")
    warnings.filterwarnings("default", ".*deterministic")  # what trainer.deterministic=warn is for
    logging.disable(logging.WARNING)
    os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")
    os.environ.setdefault("WANDB_QUIET", "true")
