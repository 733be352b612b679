"""An analysis as users hold it: the findings, with the means to store and export them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from vsum.core.analysis import Findings
from vsum.core.edits import EDITS, Edits
from vsum.core.errors import require
from vsum.core.files import input_fingerprint, relative
from vsum.core.timeline import Timeline
from vsum.export import EXPORTS, Destination, check_names, source_of, write
from vsum.footage.recording import FileFootage
from vsum.footage.video import open_footage
from vsum.pipeline.editing import edited
from vsum.pipeline.ledger import Ledger

StrPath = str | PathLike[str]


@dataclass(frozen=True)
class Analysis(Findings):
    footage: Any = field(default=None, repr=False, compare=False)
    """The open video, which saves exports a second look at it. It is not stored."""

    def save(self, path: StrPath) -> Path:
        path = Path(path)
        with Ledger.locked(path.parent) as ledger:
            step = f"saved {path.name}"
            ledger.make_room(step, path)
            ledger.finish(step, "", [self.write(path)])
        return path

    @classmethod
    def load(cls, path: StrPath) -> "Analysis":
        """With the edits.json that lies beside it."""
        return cls.stored(Path(path)).edited(Edits.beside(Path(path).parent))

    @classmethod
    def stored(cls, path: Path) -> "Analysis":
        """As it was written, but with the video where it is now if the two have moved together."""
        analysis, way = cls.read(path), Ledger(path.parent).video
        if way and not Path(analysis.video.path).exists() and (path.parent / way).is_file():
            return analysis.moved_to((path.parent / way).resolve())
        return analysis

    def edited(self, edits: Edits | None) -> "Analysis":
        """With these edits in place of any earlier ones. None leaves it as it is."""
        if edits is None or edits == (self.unedited.edits if self.unedited else Edits()):
            return self
        return edited(self, edits, self._timeline())

    def export(self, folder: StrPath, *names: str) -> list[Path]:
        """Write exports such as "chapters" or "scene_clips"; by default the summary and the report.

        An edits.json in the folder is honoured.
        """
        chosen = check_names(names or ("summary", "report"), bool(self.scenes))
        analysis = self.edited(Edits.beside(Path(folder)))
        with Ledger.locked(Path(folder)) as ledger:
            analysis.write_exports(ledger, chosen)
            return [path for name in chosen for path in ledger.files(name)]

    def write_exports(self, ledger: Ledger, names: Iterable[str]) -> bool:
        """Those that are not up to date. Returns whether there were any."""
        self._check_times()
        wrote, opened = False, cache(self.open)
        for name in sorted(names, key=list(EXPORTS).index):
            plays = bool(self.summary) and ledger.source("summary") == self.source_of("summary", ledger)
            if not ledger.is_done(name, source := self.source_of(name, ledger, plays)):
                ledger.begin(name)
                to = Destination(self, opened, ledger.folder, partial(ledger.make_room, name), plays)
                ledger.finish(name, source, write(name, to))
                wrote = True
        return wrote

    def source_of(self, name: str, ledger: Ledger, with_summary: bool = False) -> str:
        way = relative(Path(self.video.path), ledger.folder)
        return source_of(name, self, (with_summary, way))

    def moved_to(self, path: Path) -> "Analysis":
        return replace(self, video=replace(self.video, path=str(path.absolute())))

    def _timeline(self) -> Timeline:
        """Where the video is away, its frames are taken to be evenly spaced."""
        return self.open().timeline if Path(self.video.path).is_file() else self._even_timeline()

    def _even_timeline(self) -> Timeline:
        return Timeline.constant(self.video.frames, self.video.frames / self.video.duration)

    def _check_times(self) -> None:
        """At a constant frame rate, that takes no look at the video."""
        if self.disagreement(self._even_timeline()) and Path(self.video.path).is_file():
            problem = self.disagreement(self._timeline())
            advice = f"change a clip in {EDITS} instead"
            require(not problem, f"the analysis of {Path(self.video.path).name}: {problem}; {advice}")

    def open(self) -> FileFootage:
        path = Path(self.video.path)
        unchanged = path.is_file() and input_fingerprint(path) == self.video.fingerprint
        require(unchanged, f"{path}: has changed or moved since it was analyzed")
        return self.footage or open_footage(path)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"footage": None}

    def _repr_html_(self) -> str:
        from vsum.export.report import notebook_view

        return notebook_view(self, self.open() if Path(self.video.path).is_file() else None)
