"""The features of data sets, as memory-mapped tables."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
from filelock import FileLock, Timeout

from vsum.core.arrays import Array
from vsum.core.cache import intact, store
from vsum.core.files import cache_dir, digest
from vsum.core.parallel import batched
from vsum.core.progress import bar

T = TypeVar("T")


class FeatureStore:
    """One encoder's features, item by item, for any number of data sets and processes at once.

    New features go into small shards, which is all that an interruption can lose. Processes that
    want the same items take turns at the shards' locks, so they share the work and repeat none.
    """

    def __init__(self, *key: object, root: Path | None = None) -> None:
        self.folder = (root or cache_dir()) / "features" / digest(*key)
        self._shard_of: dict[bytes, tuple[Path, int]] = {}
        self._seen: set[Path] = set()

    def table(
        self,
        items: Sequence[T],
        names: Sequence[str],
        compute: Callable[[list[T]], Array],
        shard_size: int,
        unit: str,
    ) -> Array:
        """A memory-mapped row for each item. `names` are digests of the items' content."""
        table = f"table-{digest(*names)}"
        path = next(intact(self.folder, table), None)
        if path is None:
            keys = [name.encode() for name in names]
            self._fill(dict(zip(keys, items, strict=True)), compute, shard_size, unit)
            path = store(self.folder, table, lambda scratch: self._gather(keys, scratch))
        rows: Array = np.load(path, mmap_mode="r")
        return rows

    def _fill(
        self, items: dict[bytes, T], compute: Callable[[list[T]], Array], size: int, unit: str
    ) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._refresh()
        groups = [g for g in batched(items, size) if not self._shard_of.keys() >= set(g)]
        with bar("Features", sum(map(len, groups)), unit) as progress:
            for timeout in (0, -1):  # first what nobody is working on, then wait for the rest
                for group in list(groups):
                    lock = FileLock(self.folder / f"{digest(*group)}.lock", timeout=timeout)
                    with suppress(Timeout), lock:
                        self._refresh()
                        if missing := [key for key in group if key not in self._shard_of]:
                            self._add(missing, compute([items[key] for key in missing]))
                        groups.remove(group)
                        progress.update(len(group))
        self._refresh()

    def _add(self, keys: list[bytes], features: Array) -> None:
        shard = np.empty(len(keys), [("key", "S32"), ("features", np.float16, features.shape[1:])])
        shard["key"], shard["features"] = keys, features

        def write(path: Path) -> None:
            with path.open("wb") as file:
                np.save(file, shard)

        store(self.folder, "shard", write)

    def _refresh(self) -> None:
        for path in intact(self.folder, "shard", skip=self._seen):
            self._seen.add(path)
            keys = np.load(path, mmap_mode="r")["key"].tolist()
            self._shard_of.update((key, (path, row)) for row, key in enumerate(keys))

    def _gather(self, keys: list[bytes], target: Path) -> None:
        # Plain writes, because a full disk kills a process that writes through a memory map.
        opened, features = None, np.empty(0)
        with target.open("wb") as file:
            for key in keys:
                path, row = self._shard_of[key]
                if path != opened:
                    opened, features = path, np.load(path, mmap_mode="r")["features"]
                if not file.tell():
                    shape = (len(keys), *features.shape[1:])
                    header = {"descr": "<f2", "fortran_order": False, "shape": shape}
                    np.lib.format.write_array_header_1_0(file, header)
                file.write(features[row].tobytes())
