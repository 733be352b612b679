"""The errors that a user can act on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class VsumError(Exception):
    """Bad input or an impossible request. The message is one line and names the cause."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise VsumError(message)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The end of a message about a mistyped name."""
    names = sorted(known)
    close = get_close_matches(typed, names, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(names)}"


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def about(path: object, error: Exception) -> str:
    """One line on why a file failed."""
    return str(error) if isinstance(error, VsumError) else f"{path}: {first_line(error)}"


@contextmanager
def checking_settings(name: str) -> Iterator[None]:
    """Around a constructor that takes a user's settings: its complaint becomes one line."""
    try:
        yield
    except (TypeError, ValueError, ImportError) as error:
        raise VsumError(f"impossible {name} settings: {first_line(error)}") from error
