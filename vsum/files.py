"""Where vsum keeps things, and how it writes them whole or not at all."""

import json
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import platformdirs
import xxhash

from vsum.errors import VsumError

WEIGHTS = Path(__file__).parent / "weights"


def cache_dir() -> Path:
    """Features only: everything in it can be computed again with no network."""
    return Path(os.environ.get("VSUM_CACHE") or platformdirs.user_cache_dir("vsum"))


def models_dir() -> Path:
    return Path(os.environ.get("VSUM_MODELS") or platformdirs.user_data_path("vsum") / "models")


@contextmanager
def atomic(path: Path, rename: Callable[[Path], str] | None = None) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block has succeeded.

    `rename` gives the file another name, from its finished content.
    """
    scratch = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path.with_name(rename(scratch)) if rename else path)
    except OSError as error:
        raise VsumError(f"{path}: could not be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_bytes(path: Path, content: bytes) -> Path:
    with atomic(path) as scratch:
        scratch.write_bytes(content)
    return path


def write_text(path: Path, text: str) -> Path:
    return write_bytes(path, text.encode(errors="backslashreplace"))


def write_json(path: Path, value: Any) -> Path:
    return write_text(path, json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise VsumError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise VsumError(f"{path}: {error.strerror}") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise VsumError(f"{path}: not valid JSON: {error}") from error


def digest(*parts: object) -> str:
    """A short name for plain values."""
    return xxhash.xxh3_128_hexdigest(ascii(parts).encode())


def fingerprint(path: Path) -> str:
    """A short name for a file's whole content, so a copy matches and an edit never does."""
    state = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            state.update(block)
    return state.hexdigest()


def input_fingerprint(path: Path) -> str:
    """The same for a large input, which a process reads again only after it has been touched."""
    stat = path.stat()
    return _fingerprint_at(path.resolve(), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)


@lru_cache(maxsize=16)
def _fingerprint_at(path: Path, *_version: int) -> str:
    return fingerprint(path)
