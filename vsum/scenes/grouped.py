"""The default: one optimal split of the whole video, by its picture, words, pauses and slides."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from vsum.core.arrays import Array, nearest
from vsum.core.errors import VsumError, require
from vsum.core.timeline import Timeline, tile
from vsum.footage import Footage
from vsum.footage.talk import Talk
from vsum.scenes.partition import best_partition
from vsum.scenes.pictures import PictureCues, Units
from vsum.scenes.topics import TopicCues

GLIMPSE = 3.0
"""Fewer seconds than this make no scene, unless the video is very short or a count is asked for."""
NEW_HEADING, NEW_PICTURE = 2.0, 0.5
"""What a topic gains by starting with one."""
TOGETHER = 4.0
"""The seconds by which a speaker's slide may lead or lag their words."""


@dataclass(frozen=True)
class GroupedScenes:
    count: int | None = None
    min_seconds: float = 0
    pictures: PictureCues = field(default_factory=PictureCues)
    topics: TopicCues = field(default_factory=TopicCues)

    def __post_init__(self) -> None:
        counted = self.count is None or (isinstance(self.count, int) and self.count >= 1)
        require(counted, "scenes.count must be a whole number, at least 1")
        require(self.min_seconds >= 0, "scenes.min_seconds cannot be negative")

    def __call__(self, footage: Footage) -> list[int]:
        timeline, talk = footage.timeline, footage.talk
        units = self.pictures(footage, at_least=self.count or 1)
        starts = _candidates(timeline, units, talk)
        edges = timeline.times[np.append(starts, timeline.frames)]
        carried = talk.carries(edges[:-1]) if talk else np.zeros(len(starts), bool)
        carried |= talk is not None and units is None
        impossible = f"{footage.name}: cannot be split into {self.count} scenes"
        require(
            len(starts) >= (self.count or 1), f"{impossible}; it has {len(starts)} shots or sentences"
        )
        terms: list[Iterator[Array]] = [(np.zeros(end) for end in range(1, len(edges)))]
        gains = np.zeros(len(starts))
        if units:
            firsts = nearest(units.starts, starts)
            visual = ~talk.carries(timeline.times[units.starts]) if talk else np.ones(len(units.starts))
            terms.append(self.pictures.earnings(units, firsts, edges, visual))
            gains = np.where(carried, _seen_changes(footage, units, edges[:-1]), units.gains[firsts])
        if talk and carried.any():
            sentences = np.searchsorted(talk.spans.mean(axis=1), edges[:-1])
            terms.append(self.topics.earnings(talk, sentences, edges, carried))
            gains += carried * self.topics.gains(talk).take(sentences, mode="clip")
        earnings = (sum(parts) + gains[: len(parts[0])] for parts in zip(*terms, strict=True))
        glimpse = 0 if self.count else min(GLIMPSE, timeline.duration / 10)
        shortest = min(max(self.min_seconds, glimpse), timeline.duration)
        chosen = best_partition(earnings, edges, shortest, self.count)
        if chosen is None:
            raise VsumError(f"{impossible} of at least {self.min_seconds} seconds")
        if units and self.count is None:
            kept, firsts = [0], np.append(firsts, len(units.starts))
            for start, end in tile(chosen, len(starts))[1:]:
                if carried[start] or units.differ(*firsts[[kept[-1], start, end]]):
                    kept.append(start)
            chosen = kept
        return starts[chosen].tolist()


def _candidates(timeline: Timeline, units: Units | None, talk: Talk | None) -> Array:
    """The frames where a scene may start: at a shot or a sentence, and never within a sentence."""
    cuts = units.starts if units else np.zeros(1, int)
    if talk is None:
        return cuts
    begin, end = talk.spans.T
    times = timeline.times[cuts]
    following = np.searchsorted(end, times, side="right").clip(max=len(end) - 1)
    within = (begin[following] < times) & (times < end[following])
    # Each sentence is opened by the last cut in the pause before it, or else by the frame before it.
    earlier = np.append(0, end[:-1])
    openings = nearest(timeline.times[:-1], np.maximum(begin - 0.2, (earlier + begin) / 2))
    openings[following[times <= begin[following]]] = cuts[times <= begin[following]]
    late = times - begin[following] > end[following] - times
    moved = np.where(late, timeline.frame_at(end[following] + 0.5 / timeline.rate), openings[following])
    visual = np.where(within, moved, cuts)[~talk.carries(times)]
    spoken = openings[1:][talk.carries(begin[1:]) | (units is None)]
    return np.union1d([0], np.union1d(visual, spoken)).astype(int)


def _seen_changes(footage: Footage, units: Units, times: Array) -> Array:
    """What the picture adds to a topic that starts at each time."""
    changes = list(zip(footage.timeline.times[units.starts], NEW_PICTURE * units.breaks, strict=True))
    headed = [text for text in footage.screen_text if text.heading]
    changes += [
        (text.start, NEW_HEADING)
        for before, text in zip([None, *headed], headed, strict=False)
        if before is None or before.heading != text.heading
    ]
    gains = np.zeros(len(times))
    for time, gain in changes:
        if abs(times[place := nearest(times, time)] - time) < TOGETHER:
            gains[place] += gain
    return gains
