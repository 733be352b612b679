"""Everything that an analysis can be written as."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from vsum.analysis import Analysis
from vsum.errors import require, suggestion
from vsum.files import input_fingerprint
from vsum.pipeline import Pipeline
from vsum.video_footage import VideoFootage

# Each is a function in a module that is imported only when it is used. The report comes after
# the summary, which it plays.
EXPORTS = {
    "summary": "videos",
    "report": "report",
    "chapters": "text",
    "chaptered_video": "videos",
    "csv": "text",
    "keyframes": "images",
    "contact_sheet": "images",
    "scene_clips": "videos",
    "shot_clips": "videos",
    "otio": "edit_lists",
    "edl": "edit_lists",
    "fcpxml": "edit_lists",
}
NEED_SCENES = ("chapters", "chaptered_video", "scene_clips")


@dataclass(frozen=True)
class Destination:
    """What an export works from."""

    analysis: Analysis
    folder: Path
    with_summary: bool = False
    """Whether this summary's summary.mp4 is in the folder."""

    @cached_property
    def footage(self) -> VideoFootage:
        video = self.analysis.video
        path = Path(video.path)
        footage: VideoFootage = self.analysis.footage or Pipeline().open(path)
        unchanged = path.is_file() and input_fingerprint(path) == video.fingerprint
        require(unchanged, f"{path}: has changed or moved since it was analyzed")
        return footage

    def path(self, name: str) -> Path:
        path = self.folder / name
        is_input = path.exists() and Path(self.analysis.video.path).resolve() == path.resolve()
        require(not is_input, f"{path}: is the video itself; export to another folder")
        return path


def check_names(names: Iterable[str], has_scenes: bool) -> list[str]:
    """The named exports, in the order to write them. "all" is every one that applies."""
    wanted = set(names)
    for name in wanted - {"all"}:
        require(name in EXPORTS, f"no export called {name}; {suggestion(name, [*EXPORTS, 'all'])}")
        require(
            has_scenes or name not in NEED_SCENES, f"export={name} needs scenes: use task=scenes or all"
        )
    return [
        n for n in EXPORTS if n in wanted or ("all" in wanted and (has_scenes or n not in NEED_SCENES))
    ]


def depends_on(name: str, to: Destination) -> object:
    """What an export is made from, besides the video."""
    analysis = to.analysis
    if name == "summary":
        return analysis.summary
    if name in NEED_SCENES:
        return analysis.scenes
    if name in ("keyframes", "contact_sheet", "shot_clips"):
        return analysis.shots
    if name == "report":
        return analysis, analysis.importance, analysis.semantic_map, to.with_summary
    return analysis.shots, analysis.scenes, name != "csv" and analysis.summary


def write(name: str, to: Destination) -> list[Path]:
    paths: list[Path] = getattr(import_module(f"vsum.export.{EXPORTS[name]}"), f"write_{name}")(to)
    return paths


def export(analysis: Analysis, folder: Path, names: Iterable[str]) -> list[Path]:
    chosen = check_names(names, bool(analysis.scenes))
    to = Destination(analysis, folder, with_summary="summary" in chosen and bool(analysis.summary))
    return [path for name in chosen for path in write(name, to)]
