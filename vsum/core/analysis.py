"""What vsum found in a video, as plain data, and its stored form, analysis.json."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec

from vsum.core.edits import Edits
from vsum.core.errors import VsumError, require
from vsum.core.files import read_json, write_json
from vsum.core.spans import Match, Scene, Shot, Span
from vsum.core.timeline import Timeline
from vsum.core.transcript import Line

FORMAT = 1
SPANS = ("shots", "scenes", "summary", "matches", "damaged")
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


@dataclass(frozen=True)
class VideoInfo:
    """Width and height are as a player shows them, and 0 where there is only sound."""

    path: str
    frames: Annotated[int, msgspec.Meta(ge=1)]
    duration: Annotated[float, msgspec.Meta(gt=0)]
    width: int
    height: int
    has_audio: bool
    fingerprint: str
    """Of the file's content, so that nothing is cut from a video that has since changed."""


@dataclass(frozen=True)
class Unedited:
    """What the methods found, kept beside the edited result so that an edit can be taken back."""

    scenes: list[Scene]
    summary: list[Span]
    edits: Edits


@dataclass(frozen=True)
class Findings:
    video: VideoInfo
    shots: list[Shot]
    scenes: list[Scene] = field(default_factory=list)
    summary: list[Span] = field(default_factory=list)
    summary_query: str | None = None
    """The query that steered the summary."""
    query: str | None = None
    matches: list[Match] = field(default_factory=list)
    """The moments that fit the query, best first."""
    transcript: list[Line] = field(default_factory=list, repr=False)
    language: str | None = None
    damaged: list[Span] = field(default_factory=list)
    semantic_map: list[tuple[int, float, float]] = field(default_factory=list, repr=False)
    """Frames and their places from 0 to 1 on a plane where alike ones lie close."""
    importance: list[_Share] = field(default_factory=list, repr=False)
    """For each frame; empty if the summary's method scores none."""
    summary_seconds: float | None = None
    """The length that was asked for."""
    ranking: list[tuple[int, int, bool]] = field(default_factory=list, repr=False)
    """First and end frames of what may fill the summary, the best first, and whether each is speech."""
    unedited: Unedited | None = field(default=None, repr=False)

    def write(self, path: Path) -> Path:
        return write_json(path, {"format": FORMAT} | msgspec.to_builtins(_fields(self)))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Keys that this release does not know are passed over."""
        stored = read_json(path)
        require(isinstance(stored, dict) and "format" in stored, f"{path}: not an analysis.json of vsum")
        require(stored["format"] == FORMAT, f"{path}: format {stored['format']} needs a newer vsum")
        # The first release kept one query for the matches and the summary.
        stored.setdefault("summary_query", stored.get("query") if stored.get("summary") else None)
        try:
            found = msgspec.convert(stored, Findings)
        except msgspec.ValidationError as error:
            raise VsumError(f"{path}: {error}") from error
        for problem in found._problems():
            raise VsumError(f"{path}: {problem}")
        return cls(**_fields(found))

    def disagreement(self, timeline: Timeline) -> str | None:
        """Names a span whose seconds are not those of its frames, as after an edit to one of the two."""
        for name, span in self._spans():
            start, end = timeline.times[list(span.frames)]
            if max(abs(span.start - start), abs(span.end - end)) > 0.002:
                return (
                    f"{name} runs from {span.start:g} to {span.end:g} s, but its frames from "
                    f"{start:g} to {end:g} s"
                )
        return None

    def _spans(self) -> Iterator[tuple[str, Span]]:
        for part in SPANS:
            yield from ((f"{part}[{n}]", span) for n, span in enumerate(getattr(self, part)))

    def _problems(self) -> Iterator[str]:
        frames, duration = self.video.frames, self.video.duration
        for name, span in self._spans():
            if not 0 <= span.start <= span.end <= duration + 0.002:
                yield f"{name}: start and end must rise, from 0 to {duration:g} seconds"
            if not 0 <= span.start_frame < span.end_frame <= frames:
                yield f"{name}: start_frame and end_frame must rise, from 0 to {frames}"
            if not 0 <= getattr(span, "keyframe", 0) < frames:
                yield f"{name}: its keyframe is not one of the video's {frames} frames"
        for number, line in enumerate(self.transcript):
            if not 0 <= line.start <= line.end:
                yield f"transcript[{number}]: start and end must rise from 0"
        if any(not 0 <= frame < frames for frame, _, _ in self.semantic_map):
            yield f"semantic_map names a frame that is not one of the video's {frames}"
        if any(not 0 <= start < end <= frames for start, end, _ in self.ranking):
            yield f"ranking names frames that are not among the video's {frames}"
        if len(self.importance) not in (0, frames):
            yield f"importance must have a value for each of the video's {frames} frames"


def _fields(findings: Findings) -> dict[str, Any]:
    return {part.name: getattr(findings, part.name) for part in fields(Findings)}
