"""The parts of a video. Spans are half-open, and frames count from 0 in display order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self, get_args

from vsum.core.timeline import Frames, Timeline, tile

TransitionKind = Literal["cut", "dissolve", "fade", "wipe"]
KINDS: tuple[TransitionKind, ...] = get_args(TransitionKind)
"""Also the shot detector's classes after 0, which is "inside a shot"."""


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    start_frame: int
    end_frame: int

    @classmethod
    def of(cls, timeline: Timeline, frames: Frames, **fields: Any) -> Self:
        start, end = (round(float(timeline.times[frame]), 6) for frame in frames)
        return cls(start, end, int(frames[0]), int(frames[1]), **fields)

    @property
    def frames(self) -> Frames:
        return self.start_frame, self.end_frame

    @property
    def duration(self) -> float:
        return self.end - self.start


@dataclass(frozen=True)
class Transition:
    """The frames that belong wholly to neither shot. A cut has none: it starts where it ends."""

    kind: TransitionKind
    start_frame: int
    end_frame: int

    @property
    def middle(self) -> int:
        return (self.start_frame + self.end_frame) // 2


@dataclass(frozen=True)
class Shot(Span):
    keyframe: int
    transition: Transition | None = None
    """How the shot begins; None for the first."""


@dataclass(frozen=True)
class Scene(Span):
    title: str
    keyframe: int
    description: str = ""
    """A sentence or two of what is said in it."""


@dataclass(frozen=True)
class Match(Span):
    """A moment that fits a query. Scores run from 0 to 1, and compare between videos."""

    keyframe: int
    score: float
    text: str = ""
    """What is said or written there, if that is what fits."""


@dataclass(frozen=True)
class Hit:
    """The same in a library, in seconds."""

    video: Path
    start: float
    end: float
    score: float
    text: str = ""
    thumbnail: bytes | None = field(default=None, repr=False)
    """A JPEG."""


def make_shots(
    timeline: Timeline, transitions: list[Transition], keyframe: Callable[[Frames], int]
) -> list[Shot]:
    """Split at the middle of each transition. `keyframe` picks from a shot's unmixed frames."""
    at = {t.middle: t for t in transitions if 0 < t.middle < timeline.frames}
    return [
        Shot.of(
            timeline,
            (start, end),
            keyframe=keyframe(_unmixed((start, end), at.get(start), at.get(end))),
            transition=at.get(start),
        )
        for start, end in tile(at, timeline.frames)
    ]


def unmixed_frames(shots: list[Shot]) -> list[Frames]:
    """Each shot without its share of the transitions on either side."""
    closing = [shot.transition for shot in shots[1:]] + [None]
    return [_unmixed(s.frames, s.transition, end) for s, end in zip(shots, closing, strict=True)]


def _unmixed(frames: Frames, opening: Transition | None, closing: Transition | None) -> Frames:
    start = opening.end_frame if opening else frames[0]
    end = closing.start_frame if closing else frames[1]
    return (start, end) if start < end else frames
