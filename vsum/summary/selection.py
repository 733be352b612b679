"""From any frame scores to clips of a given length."""

from functools import partial
from itertools import product

import numpy as np

from vsum.core.arrays import Array, moving_mean, runs, unit
from vsum.core.timeline import Frames, mask, tile
from vsum.footage import Footage
from vsum.summary import Selection
from vsum.summary.coverage import Coverage
from vsum.summary.greedy import lazy_greedy
from vsum.summary.segments import Grade, Segment

NEAR_ENOUGH, NEAR_ENOUGH_IN_SENTENCES = 0.03, 0.14
"""The share of the length that may stay unused before worse footage is let in."""
TOPICS_MATTER = 3
"""A listener misses a topic more than a viewer misses a view."""


def select(
    footage: Footage, segments: list[Segment], importance: Array, budget: float, spread: float
) -> Selection:
    """Greedily the most importance, and `spread` times coverage, for each second."""
    draft = _Draft(footage, segments, importance, budget, spread)
    steps = (
        partial(draft.add_whole, Grade.GOOD),
        draft.swap,
        partial(draft.add_parts, Grade.GOOD),
        partial(draft.add_whole, Grade.POOR),
        partial(draft.add_parts, Grade.POOR),
        partial(draft.add_parts, Grade.POOR, speech=True),
        partial(draft.add_whole, Grade.BAD),
        partial(draft.add_parts, Grade.BAD),
        partial(draft.add_parts, Grade.BAD, speech=True),
    )
    for step in steps:
        if not draft.is_full:
            step()
    taken, best = mask(draft.chosen.values(), footage.timeline.frames), int(importance.argmax())
    return Selection(_clips(footage, taken) or [(best, best + 1)], importance, draft.ranking())


class _Draft:
    """A summary in the making, which never goes over its length."""

    def __init__(
        self, footage: Footage, segments: list[Segment], importance: Array, budget: float, spread: float
    ) -> None:
        self.footage, self.timeline, self.segments, self.budget = (
            footage,
            footage.timeline,
            segments,
            budget,
        )
        spans = np.array([segment.frames for segment in segments])
        times = self.timeline.times[spans]
        self.seconds, self.grades = (
            np.diff(times)[:, 0],
            np.array([segment.grade for segment in segments]),
        )
        self.worth = np.add.reduceat(importance, spans[:, 0]) / np.diff(spans)[:, 0]
        best = self.grades == self.grades.min()
        usual = float(np.median(self.seconds[best])) + 1e-3
        reach = self.timeline.duration * usual / budget
        self.coverage = Coverage(
            _vectors(footage, segments, spans),
            times.mean(axis=1),
            self.seconds * self.worth * best,
            reach,
        )
        # A short segment covers no more than one of the usual length would.
        self.spreads = spread * budget / np.maximum(self.seconds, usual)
        if footage.talk:
            self.spreads *= np.where(footage.talk.carries(times[:, 0]), TOPICS_MATTER, 1)
        self.slack = budget * (NEAR_ENOUGH_IN_SENTENCES if footage.talk else NEAR_ENOUGH)
        self.left = budget + 1e-9
        self.chosen: dict[int, Frames] = {}
        """By segment, in the order of choosing."""

    @property
    def is_full(self) -> bool:
        return self.left <= self.slack

    def value(self, one: int) -> float:
        return float(self.worth[one] + self.spreads[one] * self.coverage.gain(one))

    def add_whole(self, grade: Grade) -> None:
        offered = [
            one for one in np.flatnonzero(self.grades == grade).tolist() if one not in self.chosen
        ]

        def gain(place: int) -> float:
            return self.value(offered[place]) if self.seconds[offered[place]] <= self.left else -1

        for place in lazy_greedy(len(offered), gain):
            self._take(offered[place], self.segments[offered[place]].frames)
            if grade > Grade.GOOD and self.is_full:
                break

    def swap(self) -> None:
        """Sentences cannot be trimmed, so a longer one takes a shorter one's place if that gains."""
        spoken = np.array([bool(s.sentences) and s.grade == Grade.GOOD for s in self.segments])
        while not self.is_full and (inside := [one for one in self.chosen if spoken[one]]):
            outside = np.setdiff1d(np.flatnonzero(spoken), inside)
            longer, gains = (
                v[outside][:, None] - v[inside] for v in (self.seconds, self.seconds * self.worth)
            )
            gains[(longer <= 0) | (longer > self.left)] = 0
            if gains.max(initial=0) <= 0:
                return
            new, old = np.unravel_index(gains.argmax(), gains.shape)
            self.left += self.timeline.seconds(self.chosen.pop(inside[old]))
            self._take(int(outside[new]), self.segments[outside[new]].frames)

    def add_parts(self, grade: Grade, speech: bool = False) -> None:
        """Of segments that are too long for what is left: first those that lengthen a clip."""
        cuts = {shot.start_frame for shot in self.footage.shots} if self.footage.has("shots") else set()
        offered = [
            one for one in np.argsort(-self.worth, kind="stable").tolist() if self.grades[one] <= grade
        ]
        for lengthening, one in product((True, False), offered):
            (start, end), times = self.segments[one].frames, self.timeline.times
            if self.is_full or one in self.chosen or bool(self.segments[one].sentences) != speech:
                continue
            follows = self.chosen.get(one - 1, (0, -1))[1] == start and start not in cuts
            leads = self.chosen.get(one + 1, (-1, 0))[0] == end and end not in cuts and not speech
            if follows or not (lengthening or leads):
                end = self._end(start, end, speech)
            elif leads:
                start = max(start, int(np.searchsorted(times, times[end] - self.left)))
            if start < end and (follows or leads or not lengthening):
                self._take(one, (start, end))

    def ranking(self) -> list[tuple[int, int, bool]]:
        rest = (
            one for one, segment in enumerate(self.segments) if self.chosen.get(one) != segment.frames
        )
        rest_ranked = sorted(rest, key=lambda one: (self.grades[one], -self.value(one)))
        spans = [*self.chosen.items(), *((one, self.segments[one].frames) for one in rest_ranked)]
        return [(start, end, bool(self.segments[one].sentences)) for one, (start, end) in spans]

    def _end(self, start: int, end: int, speech: bool) -> int:
        """As late as the length allows; in speech, at the best pause that fills it."""
        last = min(end, int(self.timeline.edge_before(self.timeline.times[start] + self.left - 1e-6)))
        if not (speech and start < last < end and self.footage.has("voice")):
            return last
        first = min(
            last, int(self.timeline.edge_before(self.timeline.times[start] + self.left - self.slack)) + 1
        )
        return first + int(self.footage.voice.noise_at(self.timeline.times[first : last + 1]).argmin())

    def _take(self, one: int, span: Frames) -> None:
        self.chosen[one] = span
        self.left -= self.timeline.seconds(span)
        self.coverage.add(one)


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
    topics = moving_mean(talk.topical, 2)  # one sentence alone says little about its topic
    said = unit(np.array([topics[segment.sentences].sum(axis=0) for segment in segments]))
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
