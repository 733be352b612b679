"""Many videos, each into a folder of its own, doing only what has not been done."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vsum import __version__
from vsum.analysis import Analysis
from vsum.data.folders import walk
from vsum.encoders.hub import revision
from vsum.errors import require
from vsum.export import EXPORTS, Destination, depends_on, write
from vsum.files import digest, input_fingerprint
from vsum.ledger import LEDGER, Ledger, owner_of
from vsum.pipeline import Pipeline
from vsum.video.source import VIDEO_SUFFIXES


def find_videos(inputs: Sequence[Path]) -> list[Path]:
    """Files as they are, and the videos below folders, except those that vsum wrote."""
    videos: dict[Path, Path] = {}
    for given in inputs:
        found = [given]
        if given.is_dir():
            found = [path for path in walk(given) if path.suffix.lower() in VIDEO_SUFFIXES]
            found = [p for p in found if not any((folder / LEDGER).exists() for folder in p.parents[:3])]
        for path in found:
            videos.setdefault(path.resolve(), path)
    require(videos, f"{inputs[0]}: no videos in this folder")
    return list(videos.values())


def assign_folders(videos: Sequence[Path], out: Path) -> list[Path]:
    """A folder named after each video, with a suffix where that name is not its alone."""
    names = [video.stem.strip(". ") or "video" for video in videos]
    namesakes = Counter(name.casefold() for name in names)

    def folder(name: str, owner: str) -> Path:
        plain, suffixed = out / name, out / f"{name[:60]}-{owner[:6]}"
        if Ledger(plain).owner == owner:
            return plain
        free = namesakes[name.casefold()] == 1 and not plain.exists() and not suffixed.exists()
        return plain if free else suffixed

    return [folder(name, owner_of(video)) for name, video in zip(names, videos, strict=True)]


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
        owner, request, ledger = owner_of(video), self._digest(video), Ledger(folder)
        skipped = ledger.owner == owner and ledger.is_done("analysis", request)
        if skipped:
            analysis = Analysis.load(folder / "analysis.json")
        else:
            analysis = self.pipeline(video, self.task, self.query)
            if Ledger(folder).owner not in (None, owner):  # another job has taken it meanwhile
                [folder] = assign_folders([video], folder.parent)
            ledger = Ledger(folder)
            ledger.owner = owner
            if ledger.made.get("analysis", {}).get("from") and (folder / "analysis.json").exists():
                analysis = _with_earlier_parts(analysis, Analysis.load(folder / "analysis.json"))
            ledger.begin("analysis")
            ledger.finish("analysis", request, [analysis.save(folder / "analysis.json")])
        wrote = self._export(Destination(analysis, folder), ledger)
        files = [path for name in self.exports for path in ledger.files(name)]
        return Outcome(analysis, folder, files, skipped and not wrote)

    def _digest(self, video: Path) -> str:
        """Of everything that changes the analysis."""
        pipeline = self.pipeline
        models = (pipeline.checkpoint, pipeline.captioner, getattr(pipeline.shots, "weights", None))
        content = [input_fingerprint(path) for path in (video, *models) if path]
        local = Path(pipeline.backbone.model).is_absolute() and revision(pipeline.backbone.model)
        return digest(__version__, content, local, pipeline, self.task, self.query)

    def _export(self, to: Destination, ledger: Ledger) -> bool:
        """Returns whether anything had to be written."""

        def source(name: str) -> str:
            return digest(__version__, to.analysis.video.fingerprint, depends_on(name, to))

        # A report that is already there is cheap to keep true.
        wanted = {*self.exports, *ledger.made.keys() & {"report"}}
        for name in set(ledger.made) - {"analysis", *wanted}:
            if not ledger.is_done(name, source(name)):
                ledger.set_aside(name)
        wrote = False
        for name in (name for name in EXPORTS if name in wanted):
            if name == "report":  # only here, because a copy opens the video again
                to = replace(to, with_summary=bool(ledger.files("summary")))
            if not ledger.is_done(name, source(name)):
                ledger.begin(name)
                ledger.finish(name, source(name), write(name, to))
                wrote = True
        return wrote


def _with_earlier_parts(new: Analysis, earlier: Analysis) -> Analysis:
    """A smaller task, such as a search, keeps what an earlier run found in the same shots."""
    if (new.video, new.shots) != (earlier.video, earlier.shots):
        return new
    summarized = new if new.summary else earlier
    return replace(
        new,
        scenes=new.scenes or earlier.scenes,
        semantic_map=new.semantic_map or earlier.semantic_map,
        summary=summarized.summary,
        importance=summarized.importance,
    )
