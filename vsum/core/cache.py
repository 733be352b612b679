"""What has been computed about single videos. The least recently used entries make room for new ones."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.core.files import atomic, cache_dir, digest, fingerprint, remove

T = TypeVar("T")
GIGABYTES = "5"
_room: dict[Path, float] = {}
"""The bytes that this process may write before it looks at a cache's size again."""


def remember(key: tuple[object, ...], kind: type[T], compute: Callable[[], T]) -> T:
    """Plain data, computed unless it was stored under the same key."""
    for path in _entry(key):
        return msgspec.msgpack.decode(path.read_bytes(), type=kind)
    value = compute()
    _add(key, lambda path: path.write_bytes(msgspec.msgpack.encode(value)))
    return value


def remember_arrays(
    key: tuple[object, ...], compute: Callable[[], Mapping[str, Array]]
) -> dict[str, Array]:
    for path in _entry(key):
        with np.load(path) as stored:
            return dict(stored)
    arrays = dict(compute())

    def write(path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    _add(key, write)
    return arrays


class FrameCache:
    """Bytes for some of a video's frames. Asking for more computes only those that are new."""

    def __init__(self, *key: object) -> None:
        self.key, self.known = key, dict[int, bytes]()
        for path in _entry(key):
            self.known |= msgspec.msgpack.decode(path.read_bytes())

    def get(self, frames: Sequence[int], compute: Callable[[list[int]], Iterable[bytes]]) -> list[bytes]:
        """`compute` gets the missing frames in rising order."""
        if missing := sorted(set(frames) - self.known.keys()):
            self.add(dict(zip(missing, compute(missing), strict=True)))
        return [self.known[frame] for frame in frames]

    def add(self, values: dict[int, bytes]) -> None:
        if new := {frame: value for frame, value in values.items() if frame not in self.known}:
            self.known |= new
            _add(self.key, lambda path: path.write_bytes(msgspec.msgpack.encode(new)))


def store(folder: Path, name: str, write: Callable[[Path], object]) -> Path:
    """Write a file whose name ends in its checksum, so that damage is seen."""
    with atomic(folder / name, rename=lambda _: final) as scratch:
        write(scratch)
        final = f"{name}.{fingerprint(scratch)}"
    return folder / final


def intact(folder: Path, name: str, skip: Iterable[Path] = ()) -> Iterator[Path]:
    """The stored files of this name. Damaged ones are removed."""
    for path in set(folder.glob(f"{name}.*")).difference(skip):
        with suppress(FileNotFoundError):  # another process may have removed it first
            if path.suffix == f".{fingerprint(path)}":
                yield path
            else:
                path.unlink()


def _entry(key: tuple[object, ...]) -> Iterator[Path]:
    folder = cache_dir() / "videos" / digest(*key)
    with suppress(OSError):
        os.utime(folder)
    return intact(folder, "part")


def _add(key: tuple[object, ...], write: Callable[[Path], object]) -> None:
    root = cache_dir() / "videos"
    written = store(root / digest(*key), "part", write)
    with suppress(FileNotFoundError):
        _room[root] = _room.get(root, 0) - written.stat().st_size
        if _room[root] < 0:
            _room[root] = _trim(root)


def _trim(root: Path) -> float:
    """Down to nine tenths of the limit. Returns the other tenth."""
    limit = os.environ.get("VSUM_CACHE_GB") or GIGABYTES
    require(limit.replace(".", "", 1).isdigit(), f"VSUM_CACHE_GB must be a number, not {limit}")
    entries = []
    for folder in root.iterdir():
        with suppress(OSError):
            size = sum(file.stat().st_size for file in folder.iterdir())
            entries.append((folder.stat().st_mtime, size, folder))
    left = 0.9e9 * float(limit)
    for _, size, folder in sorted(entries, reverse=True):
        if (left := left - size) < 0 and size:  # an empty one is about to be written
            remove(folder)
    return 0.1e9 * float(limit)
