"""Bringing a video's result folder up to date, doing only what has not been done."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vsum.core.edits import Edits
from vsum.core.errors import VsumError, require
from vsum.core.files import relative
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
        source = self.pipeline.key(video, self.task, self.query)

        def is_current(ledger: Ledger) -> bool:
            return ledger.source("analysis") == source and (ledger.folder / ANALYSIS).is_file()

        Edits.beside(folder)  # to refuse bad ones at once
        # Before the lock, so that a bad video leaves no folder.
        new = None if is_current(Ledger(folder)) else self.pipeline(video, self.task, self.query)
        while True:
            with Ledger.locked(folder) as ledger:
                if ledger.owner is None or belongs(ledger, video):
                    if new is None and not is_current(ledger):
                        new = self.pipeline(video, self.task, self.query)
                    analysis = store(new, video, ledger, source)
                    if new is None:  # for exports, with this job's devices
                        analysis = replace(analysis, footage=self.pipeline.open(video))
                    wrote = refresh(analysis, ledger, self.exports)
                    files = [path for name in self.exports for path in ledger.files(name)]
                    return Outcome(analysis, folder, files, new is None and not wrote)
            taken, [folder] = folder, assign_folders([video], folder.parent)  # by another job, meanwhile
            require(folder != taken, f"{folder}: holds the results of another video")


def refresh(analysis: Analysis, ledger: Ledger, exports: Iterable[str]) -> bool:
    """Write these exports, and set aside others that no longer match. Returns whether any was due."""
    # A report that is already there is cheap to keep true.
    wanted = {*exports, *ledger.made.keys() & {"report"}}
    for name in (ledger.made.keys() & EXPORTS.keys()) - wanted:
        if ledger.source(name) != analysis.source_of(name, ledger):
            ledger.set_aside(name)
    return analysis.write_exports(ledger, wanted)


def store(new: Analysis | None, video: Path, ledger: Ledger, source: str) -> Analysis:
    """Write the analysis with the folder's edits. With no new one the stored one stands."""
    path, edits = ledger.folder / ANALYSIS, Edits.beside(ledger.folder) or Edits()
    try:
        earlier = Analysis.read(path)
    except VsumError:  # absent, or about to be kept aside
        if new is None:
            raise
        earlier = new
    analysis = (_with_earlier_parts(new, earlier) if new else earlier.moved_to(video)).edited(edits)
    if new is None and analysis == earlier:
        return earlier
    # A title that was corrected in analysis.json stays for as long as its scene does.
    same = earlier.scenes if earlier.video.fingerprint == analysis.video.fingerprint else []
    corrected = {_place(s): s.title for s in same if ledger.titles.get(_place(s), s.title) != s.title}
    titles = {_place(s): s.title for s in analysis.scenes}
    ledger.titles = titles | {p: ledger.titles[p] for p in corrected if titles.get(p) == corrected[p]}
    named = {_place(s) for s in analysis.scenes if any(s.start <= t.at < s.end for t in edits.titles)}
    scenes = [
        s if _place(s) in named else replace(s, title=corrected.get(_place(s), s.title))
        for s in analysis.scenes
    ]
    analysis = replace(analysis, scenes=scenes)
    ledger.owner, ledger.video = owner_of(video), relative(video, ledger.folder).as_posix()
    ledger.make_room("analysis", path)
    ledger.begin("analysis")
    ledger.finish("analysis", source, [analysis.write(path)])
    return analysis


def _with_earlier_parts(new: Analysis, earlier: Analysis) -> Analysis:
    """Keep what an earlier run found that this one's task leaves out."""
    if (new.video.fingerprint, new.shots) != (earlier.video.fingerprint, earlier.shots):
        return new
    unedited = earlier.unedited or earlier
    kept: dict[str, Any] = {
        "scenes": new.scenes or unedited.scenes,
        "semantic_map": new.semantic_map or earlier.semantic_map,
    }
    names = [] if new.scenes or new.summary or new.query else ["transcript", "language"]
    names += [] if new.summary or new.query else ["query", "matches"]
    # A summary made for one query must not stand beside another.
    if not new.summary and (not new.query or earlier.summary_query in (None, new.query)):
        kept["summary"] = unedited.summary
        names += ["summary_query", "summary_seconds", "importance", "ranking"]
    return replace(new, **kept, **{name: getattr(earlier, name) for name in names})


def _place(scene: Scene) -> str:
    return f"{scene.start_frame}-{scene.end_frame}"
