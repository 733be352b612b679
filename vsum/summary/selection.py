"""From any frame scores to clips of a given length."""

from collections.abc import Iterator

import numpy as np

from vsum.core.arrays import Array, runs, unit
from vsum.core.timeline import Frames, tile
from vsum.footage import Footage
from vsum.summary import Selection
from vsum.summary.coverage import Coverage
from vsum.summary.greedy import lazy_greedy
from vsum.summary.segments import Grade, Segment

NEAR_ENOUGH, NEAR_ENOUGH_IN_SENTENCES = 0.03, 0.14
"""The share of the length that may stay unused before worse footage is let in."""


def select(
    footage: Footage, segments: list[Segment], importance: Array, budget: float, spread: float
) -> Selection:
    """Greedily the most importance, and `spread` times coverage, for each second."""
    timeline = footage.timeline
    spans = np.array([segment.frames for segment in segments])
    seconds, grades = np.diff(timeline.times[spans])[:, 0], np.array([s.grade for s in segments])
    worth = np.add.reduceat(importance, spans[:, 0]) / np.diff(spans)[:, 0]
    needs = seconds * worth * (grades == grades.min())
    usual = float(np.median(seconds[grades == grades.min()]))
    reach = timeline.duration * usual / budget + 1e-3
    coverage = Coverage(
        _vectors(footage, segments, spans), timeline.times[spans].mean(axis=1), needs, reach
    )
    slack = budget * (NEAR_ENOUGH_IN_SENTENCES if footage.talk else NEAR_ENOUGH)
    taken, left, ranking = np.zeros(timeline.frames, bool), budget + 1e-9, list[tuple[int, int, bool]]()

    def take(segment: Segment, span: Frames) -> None:
        nonlocal left
        if span[0] < span[1]:
            taken[slice(*span)] = True
            left -= timeline.seconds(span)
            ranking.append((*span, bool(segment.sentences)))

    def value(one: int) -> float:
        # A short segment covers no more than one of the usual length would.
        return float(worth[one] + spread * coverage.gain(one) * budget / max(seconds[one], usual, 1e-3))

    for grade in Grade:
        if left <= slack:
            break
        offered = np.flatnonzero(grades == grade)

        def gain(place: int, offered: Array = offered) -> float:
            return value(offered[place]) if seconds[offered[place]] <= left else -1

        for one in (offered[place] for place in lazy_greedy(len(offered), gain)):
            take(segments[one], segments[one].frames)
            coverage.add(one)
            if grade and left <= slack:
                break
        # What is left fits no whole segment. Speech is cut into only when nothing else remains.
        last = grade == Grade.BAD
        rest = [segments[one] for one in np.lexsort((-worth, grades)) if last or grades[one] == grade]
        for segment, from_end in _trimmings(footage, rest, taken, speech_too=last):
            if left <= slack:
                break
            start, end = segment.frames
            if from_end:
                start = max(start, int(np.searchsorted(timeline.times, timeline.times[end] - left)))
            else:
                end = min(end, int(timeline.edge_before(timeline.times[start] + left - 1e-6)))
            take(segment, (start, end))
    unused = (one for one, segment in enumerate(segments) if not taken[slice(*segment.frames)].all())
    for one in sorted(unused, key=lambda one: (grades[one], -value(one))):
        ranking.append((*segments[one].frames, bool(segments[one].sentences)))
    best = int(importance.argmax())
    return Selection(_clips(footage, taken) or [(best, best + 1)], importance, ranking)


def _trimmings(
    footage: Footage, segments: list[Segment], taken: Array, speech_too: bool
) -> Iterator[tuple[Segment, bool]]:
    """Segments to take a part of, and whether from their end. First those that lengthen a clip."""
    cuts = {shot.start_frame for shot in footage.shots} if footage.has("shots") else set()
    for silent, touching in ((True, True), (True, False), *[(False, False)] * speech_too):
        for segment in (s for s in segments if silent != bool(s.sentences)):
            start, end = segment.frames
            follows = start > 0 and taken[start - 1] and start not in cuts
            leads = end < len(taken) and taken[end] and end not in cuts
            if not taken[start:end].any() and (follows or leads or not touching):
                yield segment, bool(leads and not follows)


def _vectors(footage: Footage, segments: list[Segment], spans: Array) -> Array:
    """What each is about: by its words where speech carries the video, and else by its picture."""
    talk, middles = footage.talk, spans.sum(axis=1) // 2
    seen = np.zeros((len(spans), 1), np.float32)
    if footage.has("features"):
        features = unit(footage.features(footage.moments.frames))
        # Nearly centred: enough to tell a film's places apart, and too little to blow up noise.
        features = unit(features - 0.8 * features.mean(axis=0))
        seen = features[np.searchsorted(footage.moments.spans[:, 0], middles, side="right") - 1]
    if talk is None:
        return seen
    said = unit(np.array([talk.topical[segment.sentences].sum(axis=0) for segment in segments]))
    carried = talk.carries(footage.timeline.times[middles])[:, None]
    return np.hstack([seen * ~carried, said * carried])


def _clips(footage: Footage, taken: Array) -> list[Frames]:
    """The runs of marked frames, split where a shot ends, unless a sentence may run on."""
    timeline, talk = footage.timeline, footage.talk
    cuts = [shot.start_frame for shot in footage.shots] if footage.has("shots") and not talk else [0]
    return [
        (first + start, first + end)
        for first, last in tile(cuts, timeline.frames)
        for start, end in runs(taken[first:last])
    ]
