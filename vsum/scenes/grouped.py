"""The default: the grouping of the whole film's shots that keeps alike ones together best."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.errors import VsumError, require
from vsum.core.timeline import tile
from vsum.footage import Footage
from vsum.scenes.affinity import affinities, links
from vsum.scenes.partition import best_partition

LONG_TAKE = 45.0
"""A shot longer than this many seconds may hold a scene boundary."""
SAME_CONTENT = 0.88
"""The cosine above which two parts of one shot show the same thing."""
GLIMPSE = 3.0
"""Fewer seconds than this make no scene, unless the video is very short or a count is asked for."""
COLOUR = 0.25
FADE_GAIN = 3.0


@dataclass(frozen=True)
class GroupedScenes:
    count: int | None = None
    min_seconds: float = 0
    # Chosen on BBC and OVSD together; all but the whitening by benchmarks/scenes.py.
    whitening: float = 0.35
    by_rank: float = 0.5
    penalty: float = 2.0
    """The price of a scene."""
    long_shots: float = 0.5
    """The gain for a boundary after a shot e times as long as the film's usual one."""
    ties: float = 2.0
    """The price of a boundary between shots that hold together."""

    def __post_init__(self) -> None:
        counted = self.count is None or (isinstance(self.count, int) and self.count >= 1)
        require(counted, "scenes.count must be a whole number, at least 1")
        require(self.min_seconds >= 0, "scenes.min_seconds cannot be negative")

    def __call__(self, footage: Footage) -> list[int]:
        timeline, moments = footage.timeline, footage.moments
        starts = _units(footage, at_least=self.count or 1)
        if len(starts) == 1 and self.count in (None, 1):
            return [0]
        impossible = f"{footage.name}: cannot be split into {self.count} scenes"
        require(len(starts) >= (self.count or 1), f"{impossible}; it has {len(starts)} shots or parts")
        units = tile(starts.tolist(), timeline.frames)
        first = np.searchsorted(moments.spans[:, 0], starts, side="right") - 1
        features = unit(np.add.reduceat(unit(footage.features(moments.frames)), first))
        affinity = affinities(features, self.whitening, self.by_rank)
        if footage.has("signals"):
            colours = np.stack([_colours(footage.signals.layout[slice(*span)]) for span in units])
            affinity += COLOUR * (affinities(colours, self.whitening, self.by_rank) - affinity)

        edges = timeline.times[np.append(starts, timeline.frames)]
        lengths = np.maximum(np.diff(edges), 1e-3)
        long = np.log(lengths / np.median(lengths))
        gains = (
            self.long_shots * (np.roll(long, 1) + long / 2) - self.ties * links(affinity) - self.penalty
        )
        fades = [s.start_frame for s in footage.shots if s.transition and s.transition.kind == "fade"]
        gains += FADE_GAIN * np.isin(starts, fades)
        gains[1:][first[1:] == first[:-1]] -= 100  # inside a moment, only if the count demands it
        glimpse = 0 if self.count else min(GLIMPSE, timeline.duration / 10)
        shortest = min(max(self.min_seconds, glimpse), timeline.duration)
        chosen = best_partition(affinity, gains, edges, shortest, self.count)
        if chosen is None:
            raise VsumError(f"{impossible} of at least {self.min_seconds} seconds")
        if self.count is None:
            chosen = _where_content_changes(
                chosen, features, np.isin(starts, [s.start_frame for s in footage.shots])
            )
        return [int(start) for start in starts[chosen]]


def _units(footage: Footage, at_least: int) -> Array:
    """The first frames of what gets grouped: shots, and even slices of long takes."""
    timeline, starts = footage.timeline, {shot.start_frame for shot in footage.shots}
    if not footage.has("signals"):
        return np.array(sorted(starts))
    too_few = len(starts) < at_least or (len(starts) == 1 and timeline.duration > LONG_TAKE / 3)
    step = min(max(6.0, timeline.duration / 600), timeline.duration / max(12, 2 * at_least))
    changes = footage.moments.spans[:, 0]
    for shot in footage.shots:
        if too_few or shot.duration > LONG_TAKE:
            inside = changes[(changes >= shot.start_frame) & (changes < shot.end_frame)]
            for start, end in pairwise(timeline.times[[*inside, shot.end_frame]]):
                slices = np.linspace(start, end, max(1, round((end - start) / step)), endpoint=False)
                starts.update(timeline.frame_at(slices).tolist())
            starts.update(inside.tolist())
    return np.array(sorted(starts))


def _colours(layout: Array) -> Array:
    """Soft histograms of the brightness and the two chroma planes."""
    cells = layout[:: max(1, len(layout) // 8)].astype(np.float32)
    planes = zip(np.split(cells, [48, 60], axis=1), (128, 48, 48), strict=True)
    bins = np.linspace(-1, 1, 12)
    soft = [
        np.exp(-(((((p.reshape(-1, 1) - 128) / reach).clip(-1, 1) - bins) * 6) ** 2)).mean(0)
        for p, reach in planes
    ]
    return np.sqrt(np.concatenate(soft))


def _where_content_changes(chosen: list[int], features: Array, at_cut: Array) -> list[int]:
    """Affinities are relative, so they would split even a take in which nothing changes."""
    kept = [0]
    for start, end in tile(chosen, len(features))[1:]:
        before, after = (
            unit(features[kept[-1] : start].sum(axis=0)),
            unit(features[start:end].sum(axis=0)),
        )
        if at_cut[start] or before @ after < SAME_CONTENT:
            kept.append(start)
    return kept
