"""Where vsum keeps things, and how it writes them whole or not at all."""

import json
import os
import platform
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

import platformdirs
import xxhash

from vsum.core.errors import VsumError

WEIGHTS = Path(__file__).parents[1] / "weights"
_HOST = xxhash.xxh32_hexdigest(platform.node().encode())
_SCRATCH = re.compile(r"\.(?:(\w{8})-(\d+)-)?[0-9a-f]{12}\.partial")
_DAY = 24 * 3600


def package_file(package: str, name: str) -> Path:
    """A data file of an installed library, found without the seconds that importing it takes."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / name


def cache_dir() -> Path:
    """Features only: everything in it can be computed again with no network."""
    return Path(os.environ.get("VSUM_CACHE") or platformdirs.user_cache_dir("vsum"))


def models_dir() -> Path:
    return Path(os.environ.get("VSUM_MODELS") or platformdirs.user_data_path("vsum") / "models")


@contextmanager
def atomic(path: Path, rename: Callable[[Path], str] | None = None) -> Iterator[Path]:
    """Yield a scratch path, for a file or a new folder, that becomes `path` once the block succeeds.

    `rename` gives the file another name, from its finished content.
    """
    scratch = path.with_name(f".{_HOST}-{os.getpid()}-{secrets.token_hex(6)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        sweep(path.parent)
        yield scratch
        for file in scratch.iterdir() if scratch.is_dir() else [scratch]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        scratch.replace(path.with_name(rename(scratch)) if rename else path)
    except OSError as error:
        raise VsumError(f"{path}: could not be written: {error.strerror or error}") from error
    finally:
        remove(scratch)


def sweep(folder: Path) -> None:
    """Remove what killed writers left. Another machine's process cannot be asked, and gets a day."""
    for path in folder.glob(".*.partial"):
        if match := _SCRATCH.fullmatch(path.name):
            import psutil

            with suppress(OSError):
                abandoned = match[1] == _HOST and not psutil.pid_exists(int(match[2]))
                if abandoned or time.time() - path.stat().st_mtime > _DAY:
                    remove(path)


def remove(path: Path) -> None:
    """A file or a folder, if it is there and may go."""
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def walk(root: Path) -> Iterator[Path]:
    """Every file below `root` but hidden ones and broken links, in a fixed order, nearer ones first."""
    seen = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        seen.add(os.path.realpath(folder))
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name[0] != "." and os.path.realpath(Path(folder, name)) not in seen
        )
        yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names) if name[0] != "."))


def relative(path: Path, folder: Path) -> Path:
    """The way from `folder` to `path`, or `path` in full where there is none, as between two drives."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve()))
    except ValueError:
        return path.resolve()


def write_bytes(path: Path, content: bytes) -> Path:
    with atomic(path) as scratch:
        scratch.write_bytes(content)
    return path


def write_text(path: Path, text: str) -> Path:
    return write_pieces(path, [text])


def write_pieces(path: Path, pieces: Iterable[str]) -> Path:
    """A text that never has to be in memory whole."""
    with (
        atomic(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        file.writelines(pieces)
    return path


def write_json(path: Path, value: Any) -> Path:
    encoder = json.JSONEncoder(indent=1, ensure_ascii=False, allow_nan=False)
    return write_pieces(path, chain(encoder.iterencode(value), "\n"))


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
