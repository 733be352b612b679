"""Many videos, each into a folder of its own, doing only what has not been done."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vsum import __version__
from vsum.analysis import Analysis
from vsum.data.folders import walk
from vsum.errors import require
from vsum.export import Destination, write
from vsum.files import digest, input_fingerprint, read_json, write_json
from vsum.pipeline import Pipeline
from vsum.video.source import VIDEO_SUFFIXES

LEDGER = ".vsum.json"
"""In each output folder: whose it is, and which files each export wrote from what."""


def find_videos(inputs: Sequence[Path]) -> list[Path]:
    """Files as they are, and the videos below folders, except those that vsum wrote."""
    videos: dict[Path, Path] = {}
    for given in inputs:
        found = [given]
        if given.is_dir():
            found = [path for path in walk(given) if path.suffix.lower() in VIDEO_SUFFIXES]
            found = [p for p in found if not any((folder / LEDGER).exists() for folder in p.parents[:2])]
            require(found, f"{given}: no videos in this folder")
        for path in found:
            videos.setdefault(path.resolve(), path)
    return list(videos.values())


def assign_folders(videos: Sequence[Path], out: Path) -> list[Path]:
    """A folder named after each video, with a suffix where that name is not its alone."""
    namesakes = Counter(video.stem.casefold() for video in videos)

    def folder(video: Path) -> Path:
        name, owner = video.stem.strip(". ") or "video", digest(str(video.resolve()))
        plain, suffixed = out / name, out / f"{name[:60]}-{owner[:6]}"
        if _ledger(plain).get("owner") == owner:
            return plain
        free = namesakes[video.stem.casefold()] == 1 and not plain.exists() and not suffixed.exists()
        return plain if free else suffixed

    return [folder(video) for video in videos]


@dataclass(frozen=True)
class Outcome:
    analysis: Analysis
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
        ledger = _ledger(folder) or {"owner": digest(str(video.resolve())), "made": {}}
        made: dict[str, dict[str, Any]] = ledger["made"]
        models = (
            self.pipeline.checkpoint,
            self.pipeline.captioner,
            getattr(self.pipeline.shots, "weights", None),
        )
        content = [input_fingerprint(path) for path in (video, *models) if path]
        request = digest(__version__, content, self.pipeline, self.task, self.query)

        def files(name: str) -> list[Path]:
            return [folder / file for file in made.get(name, {}).get("files", [])]

        def done(name: str, source: str) -> bool:
            return made.get(name, {}).get("from") == source and all(
                path.exists() for path in files(name)
            )

        def note(name: str, source: str | None, paths: list[Path]) -> None:
            for outdated in set(files(name)) - set(paths):  # such as the clips of scenes that are gone
                outdated.unlink(missing_ok=True)
            made[name] = {"from": source, "files": [str(path.relative_to(folder)) for path in paths]}
            write_json(folder / LEDGER, ledger)

        skipped = done("analysis", request)
        if skipped:
            analysis = Analysis.load(folder / "analysis.json")
        else:
            analysis = self.pipeline(video, self.task, self.query)
            note("analysis", None, files("analysis"))  # claims the folder before anything is in it
            note("analysis", request, [analysis.save(folder / "analysis.json")])

        to = Destination(analysis, folder)
        clips = digest(__version__, content[0], analysis.summary)
        for name in self.exports:
            if name == "report":
                to = replace(to, with_summary=bool(analysis.summary) and done("summary", clips))
            source = (
                clips if name == "summary" else digest(request, name == "report" and to.with_summary)
            )
            if not done(name, source):
                skipped = False
                note(name, None, files(name))  # so that a kill cannot leave new files under the old note
                note(name, source, write(name, to))
        return Outcome(analysis, [path for name in self.exports for path in files(name)], skipped)


def _ledger(folder: Path) -> dict[str, Any]:
    return read_json(folder / LEDGER) if (folder / LEDGER).is_file() else {}
