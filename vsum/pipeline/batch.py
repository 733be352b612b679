"""Bringing a video's result folder up to date, doing only what has not been done."""

from dataclasses import dataclass, replace
from pathlib import Path

from vsum.core.errors import VsumError, require
from vsum.core.files import digest, input_fingerprint, relative
from vsum.core.spans import Scene
from vsum.export import EXPORTS
from vsum.pipeline.analysis import Analysis
from vsum.pipeline.folders import assign_folders, belongs, owner_of
from vsum.pipeline.ledger import ANALYSIS, Ledger
from vsum.pipeline.single import Pipeline


@dataclass(frozen=True)
class Outcome:
    analysis: Analysis
    folder: Path
    files: list[Path]
    skipped: bool


@dataclass(frozen=True)
class Request:
    pipeline: Pipeline
    task: str
    query: str | None
    exports: list[str]

    def fulfil(self, video: Path, folder: Path) -> Outcome:
        require(video.is_file(), f"{video}: no such file")
        source = digest(input_fingerprint(video), self.pipeline.key(self.task, self.query))

        def is_current(ledger: Ledger) -> bool:
            return ledger.source("analysis") == source and (ledger.folder / ANALYSIS).is_file()

        # Before the lock, so that a bad video leaves no folder.
        new = None if is_current(Ledger(folder)) else self.pipeline(video, self.task, self.query)
        while True:
            with Ledger.locked(folder) as ledger:
                if ledger.owner is None or belongs(ledger, video):
                    if new is None and not is_current(ledger):
                        new = self.pipeline(video, self.task, self.query)
                    analysis = _store(new, video, ledger, source)
                    wrote = self._export(analysis, ledger)
                    files = [path for name in self.exports for path in ledger.files(name)]
                    return Outcome(analysis, folder, files, new is None and not wrote)
            taken, [folder] = folder, assign_folders([video], folder.parent)  # by another job, meanwhile
            require(folder != taken, f"{folder}: holds the results of another video")

    def _export(self, analysis: Analysis, ledger: Ledger) -> bool:
        # A report that is already there is cheap to keep true.
        wanted = {*self.exports, *ledger.made.keys() & {"report"}}
        for name in (ledger.made.keys() & EXPORTS.keys()) - wanted:
            if ledger.source(name) != analysis.source_of(name, ledger):
                ledger.set_aside(name)
        return analysis.write_exports(ledger, wanted)


def _store(new: Analysis | None, video: Path, ledger: Ledger, source: str) -> Analysis:
    """With no new analysis the stored one stands, as the user may have corrected it."""
    path = ledger.folder / ANALYSIS
    ledger.owner, ledger.video = owner_of(video), relative(video, ledger.folder).as_posix()
    if new is None:
        stored = Analysis.read(path)
        if Path(stored.video.path).resolve() == video.resolve():
            return stored
        analysis = stored.moved_to(video)
    else:
        analysis = _with_earlier_parts(new, ledger)
        if new.scenes:
            ledger.titles = {_place(scene): scene.title for scene in new.scenes}
    ledger.make_room("analysis", path)
    ledger.begin("analysis")
    ledger.finish("analysis", source, [analysis.write(path)])
    return analysis


def _with_earlier_parts(new: Analysis, ledger: Ledger) -> Analysis:
    """Keep corrected titles, and what an earlier run found that this one's task leaves out."""
    try:
        earlier = Analysis.read(ledger.folder / ANALYSIS)
    except VsumError:  # absent, or about to be kept aside
        return new
    if earlier.video.fingerprint != new.video.fingerprint:
        return new
    corrected = {
        _place(s): s.title for s in earlier.scenes if ledger.titles.get(_place(s), s.title) != s.title
    }
    new = replace(new, scenes=[replace(s, title=corrected.get(_place(s), s.title)) for s in new.scenes])
    if new.shots != earlier.shots:
        return new
    if not new.summary and not new.query:
        new = replace(new, query=earlier.query, matches=earlier.matches)
    # A summary made for one query must not stand beside another.
    if not new.summary and earlier.summary_query in (None, new.query):
        new = replace(
            new,
            summary=earlier.summary,
            summary_query=earlier.summary_query,
            importance=earlier.importance,
        )
    return replace(
        new, scenes=new.scenes or earlier.scenes, semantic_map=new.semantic_map or earlier.semantic_map
    )


def _place(scene: Scene) -> str:
    return f"{scene.start_frame}-{scene.end_frame}"
