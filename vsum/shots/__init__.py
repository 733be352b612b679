"""Shot detection: from per-frame measurements to transitions and keyframes."""

from collections.abc import Callable
from typing import ClassVar, Protocol

from vsum.footage import Footage
from vsum.spans import Shot, Transition
from vsum.timeline import Frames, Timeline, tile


class ShotDetector(Protocol):
    reads_colour_changes: ClassVar[bool]
    """Said in advance, so that the one scan can measure them too."""

    def __call__(self, footage: Footage) -> list[Shot]: ...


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
