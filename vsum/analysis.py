"""What vsum found in a video, and its stored form, analysis.json."""

from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from vsum.errors import VsumError, require
from vsum.files import read_json, write_json
from vsum.spans import Match, Scene, Shot, Span, Transition

FORMAT = 1


@dataclass(frozen=True)
class VideoInfo:
    """Width and height are as a player shows them."""

    path: str
    frames: int
    duration: float
    width: int
    height: int
    has_audio: bool
    fingerprint: str
    """Of the file's content, so that nothing is cut from a video that has since changed."""


@dataclass(frozen=True)
class Analysis:
    video: VideoInfo
    shots: list[Shot]
    scenes: list[Scene] = field(default_factory=list)
    summary: list[Span] = field(default_factory=list)
    query: str | None = None
    matches: list[Match] = field(default_factory=list)
    """The moments that fit the query, best first."""
    damaged: list[Span] = field(default_factory=list)
    importance: list[float] = field(default_factory=list, repr=False)
    """From 0 to 1 for each frame; empty if the summary's method scores none."""
    semantic_map: list[tuple[int, float, float]] = field(default_factory=list, repr=False)
    """Frames and their places from 0 to 1 on a plane where alike ones lie close."""
    footage: Any = field(default=None, repr=False, compare=False)
    """The open video, which saves exports a second look at it. It is not stored."""

    def save(self, path: str | PathLike[str]) -> Path:
        fields = asdict(replace(self, footage=None, importance=[]))
        del fields["footage"]
        return write_json(Path(path), {"format": FORMAT} | fields | {"importance": self.importance})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Analysis":
        stored = read_json(Path(path))
        try:
            version = stored.pop("format")
            require(version == FORMAT, f"{path}: format {version} needs a newer vsum")
            parts: dict[str, Any] = {
                "shots": _shot,
                "scenes": Scene,
                "summary": Span,
                "matches": Match,
                "damaged": Span,
            }
            spans: dict[str, Any] = {
                name: [kind(**span) for span in stored[name]] for name, kind in parts.items()
            }
            points = [tuple(point) for point in stored["semantic_map"]]
            return cls(
                **stored | spans | {"video": VideoInfo(**stored["video"]), "semantic_map": points}
            )
        except (KeyError, TypeError, AttributeError) as error:
            raise VsumError(f"{path}: not an analysis.json of vsum") from error

    def export(self, folder: str | PathLike[str], *names: str) -> list[Path]:
        """Write exports such as "chapters" or "scene_clips"; by default the summary and the report."""
        from vsum.export import export

        return export(self, Path(folder), names or ("summary", "report"))

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"footage": None}

    def _repr_html_(self) -> str:
        from vsum.export.report import notebook_view

        return notebook_view(self)


def _shot(transition: dict[str, Any] | None, **fields: Any) -> Shot:
    return Shot(transition=Transition(**transition) if transition else None, **fields)
