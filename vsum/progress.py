"""Progress bars and notices: silent in the library, switched on by the commands."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

_shown = False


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


def bar(title: str, total: float | None, unit: str, shown: bool = True) -> "tqdm[Any]":
    return tqdm(
        desc=title,
        total=total,
        unit=f" {unit}",
        leave=False,
        disable=not (shown and draws_bars()),
        delay=0.5,
    )


def quiet_libraries() -> None:
    """Keep other libraries' warnings and chatter off the terminal. For commands, not library use."""
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")
    os.environ.setdefault("WANDB_QUIET", "true")
