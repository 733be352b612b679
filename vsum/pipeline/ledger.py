"""A result folder's record of whose it is, and of the bytes that each step wrote there.

vsum replaces or deletes only a file that still has the bytes it wrote. Any other moves to `outdated/`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vsum.core.files import input_fingerprint, read_json, sweep, write_json
from vsum.core.progress import notice, warn

LEDGER = ".vsum.json"
OUTDATED = "outdated"
ANALYSIS = "analysis.json"


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        stored = read_json(folder / LEDGER) if (folder / LEDGER).is_file() else {}
        self.owner: str | None = stored.get("owner")
        """A digest of the video's full path."""
        self.video: str | None = stored.get("video")
        """The way from here to the video, which holds when both move together."""
        self.titles: dict[str, str] = stored.get("titles", {})
        """vsum's own title for each scene, to tell a user's corrections by."""
        self.made: dict[str, dict[str, Any]] = stored.get("made", {})
        for step in self.made.values():
            if isinstance(step["files"], list):  # the first release kept names without checksums
                step["files"] = dict.fromkeys(step["files"])

    @classmethod
    @contextmanager
    def locked(cls, folder: Path) -> Iterator["Ledger"]:
        """For writing. Other runs into this folder wait, so its files always belong together."""
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".vsum.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            notice(f"Waiting for another run that is writing to {folder}")
            lock.acquire()
        try:
            for place in (folder, *filter(Path.is_dir, folder.iterdir())):
                sweep(place)
            yield cls(folder)
        finally:
            lock.release()

    def files(self, step: str) -> list[Path]:
        return [self.folder / name for name in self._checksums(step) if _stays_inside(name)]

    def source(self, step: str) -> str | None:
        """What the step's files were made from."""
        return self.made.get(step, {}).get("from")

    def is_done(self, step: str, source: str) -> bool:
        return self.source(step) == source and all(self.wrote(step, path) for path in self.files(step))

    def wrote(self, step: str, path: Path) -> bool:
        return path.is_file() and self._checksums(step).get(self._name(path)) == input_fingerprint(path)

    def holds(self, path: Path) -> bool:
        """Whether a file below this folder is a result, by its name."""
        name = self._name(path)
        return name.startswith(f"{OUTDATED}/") or any(
            name in step["files"] for step in self.made.values()
        )

    def begin(self, step: str) -> None:
        """So that a kill cannot leave new files under the old note."""
        self.made[step] = {"from": None, "files": self._checksums(step)}
        self.save()

    def make_room(self, step: str, path: Path) -> None:
        if (path.exists() or path.is_symlink()) and not self.wrote(step, path):
            warn(f"{path} was not as vsum left it, and is kept as {self._move_aside(path)}")

    def finish(self, step: str, source: str, paths: list[Path]) -> None:
        for gone in set(self.files(step)) - set(paths):  # such as the clips of scenes that are no more
            self.make_room(step, gone)
            gone.unlink(missing_ok=True)
        self.made[step] = {"from": source, "files": {self._name(p): input_fingerprint(p) for p in paths}}
        self.save()

    def set_aside(self, step: str) -> None:
        """Move files that no longer match the analysis out of its way."""
        if moved := [self._move_aside(path) for path in self.files(step) if path.exists()]:
            more = f" and {len(moved) - 1} more" * (len(moved) > 1)
            notice(f"No longer up to date, and kept as {moved[0]}{more}")
        del self.made[step]
        self.save()

    def save(self) -> None:
        stored = {"owner": self.owner, "video": self.video, "titles": self.titles, "made": self.made}
        write_json(self.folder / LEDGER, stored)

    def _checksums(self, step: str) -> dict[str, str | None]:
        return dict(self.made.get(step, {}).get("files", {}))

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _move_aside(self, path: Path) -> Path:
        first = self.folder / OUTDATED / self._name(path)
        names = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
        target = next(name for name in names if not name.exists())
        target.parent.mkdir(parents=True, exist_ok=True)
        return path.rename(target)


def _stays_inside(name: str) -> bool:
    """A folder may come from someone else, and its record must not reach the files around it."""
    return not Path(name).anchor and ".." not in re.split(r"[\\/]", name)
