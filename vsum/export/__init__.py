"""Everything that an analysis can be written as."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from propcache import cached_property

from vsum.core.analysis import Findings
from vsum.core.errors import require, suggestion
from vsum.core.files import digest, fingerprint, walk
from vsum.core.provenance import code_key
from vsum.footage.recording import FileFootage
from vsum.footage.video import VideoFootage

# Each is a function in a module that is imported only when it is used. The report comes after
# the summary, which it plays.
EXPORTS = {
    "summary": "videos",
    "report": "report",
    "chapters": "text",
    "chaptered_video": "videos",
    "subtitles": "speech",
    "notes": "speech",
    "csv": "text",
    "keyframes": "images",
    "contact_sheet": "images",
    "scene_clips": "videos",
    "shot_clips": "videos",
    "otio": "edit_lists",
    "edl": "edit_lists",
    "fcpxml": "edit_lists",
    "premiere": "edit_lists",
    "share": "report",
}
TEMPLATES = Path(__file__).parent / "templates"
NEED_SCENES = ("chapters", "chaptered_video", "scene_clips", "notes")


@dataclass(frozen=True)
class Destination:
    """What an export works from."""

    analysis: Findings
    open: Callable[[], FileFootage]
    folder: Path
    make_room: Callable[[Path], None]
    """Called before a file is written, to keep whatever of the user's lies there."""
    with_summary: bool = False
    """Whether this summary is rendered in the folder."""

    @cached_property
    def footage(self) -> FileFootage:
        return self.open()

    @property
    def pictured(self) -> VideoFootage | None:
        """None for a recording with no picture."""
        return self.footage if isinstance(self.footage, VideoFootage) else None

    def path(self, name: str) -> Path:
        path = self.folder / name
        is_input = path.exists() and Path(self.analysis.video.path).resolve() == path.resolve()
        require(not is_input, f"{path}: is the video itself; export to another folder")
        self.make_room(path)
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


def source_of(name: str, analysis: Findings, surroundings: object) -> str:
    """A digest of all that an export is made from: its code too, and a report's `surroundings`."""
    parts: object = (
        analysis.video.path,
        analysis.shots,
        analysis.scenes,
        analysis.summary,
        analysis.transcript,
    )
    if name == "summary":
        parts = analysis.summary
    elif name == "scene_clips":
        parts = [scene.frames for scene in analysis.scenes]
    elif name in ("chapters", "chaptered_video"):
        parts = analysis.scenes
    elif name in ("keyframes", "contact_sheet", "shot_clips"):
        parts = analysis.shots
    elif name == "csv":
        parts = analysis.shots, analysis.scenes
    elif name in ("report", "share"):
        parts = (
            parts,
            analysis,
            analysis.importance,
            analysis.semantic_map,
            name == "report" and surroundings,
        )
    templates = [fingerprint(path) for path in walk(TEMPLATES) if name in ("report", "share", path.stem)]
    return digest(code_key(f"{__name__}.{EXPORTS[name]}"), templates, analysis.video.fingerprint, parts)


def write(name: str, to: Destination) -> list[Path]:
    paths: list[Path] = getattr(import_module(f"{__name__}.{EXPORTS[name]}"), f"write_{name}")(to)
    return paths
