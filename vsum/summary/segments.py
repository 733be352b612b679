"""The pieces that a summary is made of: whole sentences, and stretches of a shot between calm points."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from vsum.core.arrays import Array, runs
from vsum.core.spans import unmixed_frames
from vsum.core.timeline import Frames, Timeline, mask
from vsum.footage import Footage
from vsum.footage.talk import Talk
from vsum.footage.writing import kinds
from vsum.summary.motion import STILL, action, smoothed, spot_change

PAUSE = 0.5
"""The most that `Voice.noise_at` may be at a cut."""


class Grade(IntEnum):
    """A worse one is used only where the better ones cannot fill the length."""

    GOOD = 0
    POOR = 1
    """Frozen, blurred, credits, a glimpse, a talk's silence or idle words, or a sentence's start."""
    BAD = 2
    """Blank, a transition, a flash, a greeting, a sponsor, or the rest of a sentence."""


@dataclass(frozen=True)
class Segment:
    frames: Frames
    grade: Grade
    sentences: range = range(0)


def segments(footage: Footage, pace: float, budget: float, asked: Array) -> list[Segment]:
    """They tile the video. The frames that a query has `asked` for may be stills or titles."""
    timeline, talk = footage.timeline, footage.talk
    spoken = list(_spoken(footage, talk, pace, budget)) if talk else []
    grades = np.maximum(_grades(footage), talk.carries(timeline.times[:-1]) if talk else 0)
    grades[asked & (grades == Grade.POOR)] = Grade.GOOD
    grades[mask((segment.frames for segment in spoken), timeline.frames)] = -1
    calm = action(footage) if footage.has("signals") else np.zeros(timeline.frames)
    shots = [shot.frames for shot in footage.shots] if footage.has("shots") else [(0, timeline.frames)]
    silent = [
        Segment(part, max(grade, Grade(sum(timeline.seconds(part) < pace / n for n in (2, 5)))))
        for first, last in shots
        for grade in Grade
        for start, end in runs(grades[first:last] == grade)
        for part in _split(timeline, (first + start, first + end), calm, 1.6 * pace)
    ]
    return sorted(spoken + silent, key=lambda segment: segment.frames)


def _grades(footage: Footage) -> Array:
    frames = footage.timeline.frames
    grades = np.zeros(frames, np.int8)
    if footage.has("signals"):
        signals, kind = footage.signals, footage.moments.per_frame(kinds(footage))
        lit = ~(signals.blank | ((signals.brightness < 0.085) & (signals.contrast < 0.035)))
        sharpness = smoothed(footage, signals.sharpness, 0.15)
        blurred = sharpness < 0.45 * np.median(sharpness[lit] if lit.any() else 0)
        frozen = smoothed(footage, spot_change(footage), 0.25) < STILL / 3
        grades[
            ((frozen | blurred) & ~np.isin(kind, ("slide", "screen")))
            | np.isin(kind, ("credits", "card"))
        ] = Grade.POOR
        grades[~lit] = Grade.BAD
    if footage.has("shots"):
        grades[~mask(unmixed_frames(footage.shots), frames)] = Grade.BAD
    return grades


def _split(timeline: Timeline, span: Frames, cost: Array, longest: float) -> Iterator[Frames]:
    """Into parts of at most `longest` seconds and at least a third of that, where it costs least."""
    (start, end), seconds = span, timeline.seconds(span)
    if seconds <= longest or end - start < 2:
        yield span
        return
    margin = max(longest / 3, seconds / 8)
    times = np.arange(timeline.times[start] + margin, timeline.times[end] - margin, 0.04)
    frames = (
        timeline.frame_at(times).clip(start + 1, end - 1)
        if len(times)
        else np.array([(start + end) // 2])
    )
    at = int(frames[(cost[frames] + 0.01 * np.abs(np.linspace(-1, 1, len(frames)))).argmin()])
    yield from _split(timeline, (start, at), cost, longest)
    yield from _split(timeline, (at, end), cost, longest)


def _spoken(footage: Footage, talk: Talk, pace: float, budget: float) -> Iterator[Segment]:
    """Sentences from pause to pause. Brief ones stay together, as do those with no pause between."""
    timeline, (begins, ends) = footage.timeline, talk.spans.T
    noise = (
        footage.voice.noise_at(timeline.times) if footage.has("voice") else np.zeros(timeline.frames + 1)
    )
    noise[[0, -1]] = 0

    def cut(wish: float, low: float, high: float) -> int:
        """The quietest frame boundary near `wish`. One beyond `low` or `high` may lose a word."""
        first, last = timeline.edge_before([wish - 0.8, wish + 0.8])
        times = timeline.times[first : last + 2]
        cost = (
            noise[first : last + 2]
            + 0.2 * np.abs(times - wish)
            + 0.6 * np.abs(times - times.clip(low, high))
        )
        return int(first + cost.argmin())

    start, first = cut(begins[0] - 0.25, 0, begins[0]), 0
    for last, (said, resumed) in enumerate(zip(ends, [*begins[1:], np.inf], strict=True)):
        breath = min((resumed - said) / 2, 0.3)
        end = cut(said + breath, said, resumed)
        following = cut(resumed - breath, said, resumed) if 1 < resumed - said < np.inf else end
        runs_on = max(noise[[end, following]]) > PAUSE
        brief = said - begins[first] < pace / 2
        if (runs_on or (brief and resumed - said < 1)) and resumed - begins[first] < budget / 2:
            continue
        if end > start:
            sentences = range(first, last + 1)
            parts = list(_split(timeline, (start, end), noise, max(budget, 1)))
            idle = talk.salience[sentences].max() < -1 if talk.carries(said) else brief
            grade = (
                Grade.BAD if talk.asides[sentences].max() > 0.5 else Grade(bool(len(parts) > 1 or idle))
            )
            yield Segment(parts[0], grade, sentences)
            yield from (Segment(part, Grade.BAD, sentences) for part in parts[1:])
        start, first = max(start, end, following), last + 1
