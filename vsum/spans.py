"""The parts of a video. Spans are half-open, and frames count from 0 in display order."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from vsum.timeline import Frames, Timeline

TransitionKind = Literal["cut", "dissolve", "fade", "wipe"]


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


@dataclass(frozen=True)
class Match(Span):
    """A moment that fits a query. Scores are cosines, comparable between videos."""

    keyframe: int
    score: float
