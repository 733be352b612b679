"""An output folder's record of whose it is, and of which files each step wrote from what."""

from pathlib import Path
from typing import Any

from vsum.files import digest, read_json, write_json

LEDGER = ".vsum.json"
OUTDATED = "outdated"


def owner_of(video: Path) -> str:
    return digest(str(video.resolve()))


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        stored = read_json(folder / LEDGER) if (folder / LEDGER).is_file() else {}
        self.owner: str | None = stored.get("owner")
        self.made: dict[str, dict[str, Any]] = stored.get("made", {})

    def files(self, step: str) -> list[Path]:
        return [self.folder / file for file in self.made.get(step, {}).get("files", [])]

    def is_done(self, step: str, source: str) -> bool:
        return self.made.get(step, {}).get("from") == source and all(
            p.exists() for p in self.files(step)
        )

    def begin(self, step: str) -> None:
        """So that a kill cannot leave new files under the old note."""
        self.finish(step, None, self.files(step))

    def finish(self, step: str, source: str | None, paths: list[Path]) -> None:
        for gone in set(self.files(step)) - set(paths):  # such as the clips of scenes that are no more
            gone.unlink(missing_ok=True)
        self.made[step] = {"from": source, "files": [str(p.relative_to(self.folder)) for p in paths]}
        self._save()

    def set_aside(self, step: str) -> None:
        """Move files that no longer match the analysis out of its way."""
        for path in filter(Path.exists, self.files(step)):
            target = self.folder / OUTDATED / path.relative_to(self.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
        del self.made[step]
        self._save()

    def _save(self) -> None:
        write_json(self.folder / LEDGER, {"owner": self.owner, "made": self.made})
