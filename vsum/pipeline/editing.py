"""Applying a user's edits to the scenes and the summary of any method."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from vsum.core.analysis import Findings, Unedited
from vsum.core.arrays import Array, nearest, runs
from vsum.core.edits import EDITS, Edits
from vsum.core.errors import require
from vsum.core.spans import Scene, Span
from vsum.core.timeline import Frames, Timeline, mask, tile

F = TypeVar("F", bound=Findings)
SHORTEST = 1.0
"""Seconds. What an edit leaves of a clip is given up below this."""


def edited(found: F, edits: Edits, timeline: Timeline) -> F:
    """With these edits in place of any earlier ones."""
    if found.unedited:
        found = replace(
            found, scenes=found.unedited.scenes, summary=found.unedited.summary, unedited=None
        )
    if edits == Edits():
        return found
    starts = [("keep", start) for start, _ in edits.keep] + [("drop", start) for start, _ in edits.drop]
    starts += [("splits", at) for at in edits.splits] + [("joins", at) for at in edits.joins]
    for key, at in starts + [("titles", title.at) for title in edits.titles]:
        require(
            at < timeline.duration,
            f"{EDITS}: {key} names {at:g} s, but the video ends at {timeline.duration:g} s",
        )
    return replace(
        found,
        scenes=_scenes(found, edits, timeline) if found.scenes else [],
        summary=_summary(found, edits, timeline)
        if found.summary and (edits.keep or edits.drop)
        else found.summary,
        unedited=Unedited(found.scenes, found.summary, edits),
    )


def _scenes(found: Findings, edits: Edits, timeline: Timeline) -> list[Scene]:
    boundaries = np.array([scene.start_frame for scene in found.scenes[1:]], int)
    splits = timeline.frame_at(edits.splits)
    if edits.joins and len(boundaries):
        boundaries = np.delete(boundaries, nearest(timeline.times[boundaries], np.array(edits.joins)))
    scenes: list[Scene] = []
    for start, end in tile([*boundaries, *splits], timeline.frames):
        origin = max(found.scenes, key=lambda s: min(s.end_frame, end) - max(s.start_frame, start))
        keyframes = [origin.keyframe, *(shot.keyframe for shot in found.shots), (start + end) // 2]
        said = " ".join(
            line.text
            for line in found.transcript
            if start <= timeline.frame_at((line.start + line.end) / 2) < end
        )
        parts = sum(
            scene.title.startswith(origin.title) and scene.end_frame > origin.start_frame
            for scene in scenes
        )
        scenes.append(
            Scene.of(
                timeline,
                (start, end),
                title=f"{origin.title} ({parts + 1})"
                if parts and start > origin.start_frame
                else origin.title,
                keyframe=next(frame for frame in keyframes if start <= frame < end),
                description=origin.description if origin.description[:30] in said else "",
            )
        )
    for title in edits.titles:
        frame = timeline.frame_at(title.at)
        scenes = [
            replace(s, title=title.title) if s.start_frame <= frame < s.end_frame else s for s in scenes
        ]
    return scenes


def _summary(found: Findings, edits: Edits, timeline: Timeline) -> list[Span]:
    times, lengths = timeline.times, np.diff(timeline.times)

    def touched(spans: list[tuple[float, float]]) -> Array:
        return mask(
            ((int(timeline.frame_at(a)), int(np.searchsorted(times, b - 1e-6))) for a, b in spans),
            timeline.frames,
        )

    taken = touched(edits.keep)
    barred = touched(edits.drop) & ~taken
    budget = max(found.summary_seconds or 0, sum(clip.duration for clip in found.summary))
    kept = sum(min(end, timeline.duration) - start for start, end in _united(edits.keep))
    require(
        kept <= budget + 1e-3,
        f"{EDITS}: keep asks for {kept:g} s, but the summary may last only {budget:.1f} s; "
        "keep less, or raise summary.seconds",
    )
    left = budget - float(lengths @ taken) + 1e-6
    # A sentence is left out whole; the last piece of anything else is shortened to fit.
    for start, end, spoken in _offers(found, timeline):
        if spoken and barred[start:end].mean() > 0.2:
            continue
        for a, b in runs(~(taken | barred)[start:end]):
            a, b = start + a, start + b
            if timeline.seconds((a, b)) > left and not spoken:
                b = max(a, int(timeline.edge_before(times[a] + max(left, 0))))
            joins = taken[max(a - 1, 0)] or taken[min(b, timeline.frames - 1)]
            if (seconds := timeline.seconds((a, b))) <= left and (
                joins or seconds >= min(SHORTEST, budget / 10)
            ):
                taken[a:b], left = True, left - seconds
        if left < (0.1 if spoken else 0.02) * budget and not any(
            c.start_frame < end and start < c.end_frame for c in found.summary
        ):
            break
    require(taken.any(), f"{EDITS}: drop leaves nothing for the summary")
    return [Span.of(timeline, clip) for clip in runs(taken)]


def _united(spans: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    reached = 0.0
    for start, end in sorted(spans):
        if end > reached:
            yield max(start, reached), end
            reached = end


def _offers(found: Findings, timeline: Timeline) -> Iterator[tuple[int, int, bool]]:
    """The method's ranking. Without one, its own clips, and then windows spread evenly over the rest."""
    yield from found.ranking or [(c.start_frame, c.end_frame, False) for c in found.summary]
    windows: list[Frames] = tile(timeline.frame_at(np.arange(0, timeline.duration, 5)), timeline.frames)
    golden = np.arange(len(windows)) * (5**0.5 - 1) / 2 % 1
    for start, end in (windows[place] for place in np.argsort(golden) if not found.ranking):
        yield start, end, False
