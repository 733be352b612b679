"""Finding a data set's files, however its archives were unpacked."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path, PureWindowsPath

from vsum.core.errors import VsumError, require
from vsum.core.files import walk


class Folder:
    """The files below a root, by name in any letter case."""

    def __init__(self, root: Path, expected: str) -> None:
        """`expected` tells a user without the data where to get it and how to lay it out."""
        self.root, self.expected = root, expected
        self.files = list(walk(root))
        self._named = {path.name.lower(): path for path in reversed(self.files)}

    def find(self, *names: str) -> Path | None:
        return next((self._named[n.lower()] for n in names if n.lower() in self._named), None)

    def get(self, *names: str) -> Path:
        path = self.find(*names)
        if path is None:
            raise self.lacks(names[0])
        return path

    def locate(self, written: str) -> Path | None:
        """The file that a path means, even another machine's: the best match of its last parts."""
        if (self.root / written).is_file():
            return self.root / written
        parts = written.lower().split("/")[::-1]

        def shared(path: Path) -> int:
            return [*map(str.__eq__, parts, map(str.lower, path.parts[::-1])), False].index(False)

        namesakes = sorted(self._namesakes.get(parts[0], ()), key=shared, reverse=True)
        if len(namesakes) > 1 and shared(namesakes[0]) == shared(namesakes[1]):
            raise VsumError(f"{written} may be {namesakes[0]} or {namesakes[1]}; write its folder too")
        # A relative path into a folder that is not here names another file.
        elsewhere = (
            len(parts) > 1
            and not PureWindowsPath(written).root
            and namesakes
            and shared(namesakes[0]) == 1
            and namesakes[0].parent != self.root
        )
        return namesakes[0] if namesakes and not elsewhere else None

    @cached_property
    def _namesakes(self) -> dict[str, list[Path]]:
        named = defaultdict(list)
        for path in self.files:
            named[path.name.lower()].append(path)
        return named

    def by_stem(self, suffixes: Collection[str]) -> dict[str, Path]:
        return {path.stem: path for path in reversed(self.files) if path.suffix.lower() in suffixes}

    def ending(self, ending: str) -> dict[str, Path]:
        """The files called NAME + `ending`, by NAME."""
        found: dict[str, Path] = {}
        for path in (path for path in self.files if path.name.lower().endswith(ending)):
            first = found.setdefault(path.name[: -len(ending)], path)
            require(
                first == path,
                f"{first} and {path} have one name; rename one, or use a subfolder as root",
            )
        return found

    def lacks(self, what: str) -> VsumError:
        return VsumError(
            f"{self.root}: no {what} found. {self.expected} Set dataset.root or $VSUM_DATA."
        )
