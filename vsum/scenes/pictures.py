"""What the picture says about scenes: alike shots belong together, and a fade parts them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.timeline import tile
from vsum.footage import Footage
from vsum.scenes.affinity import affinities, cohesion, links

LONG_TAKE = 45.0
"""A shot longer than this many seconds may hold a scene boundary."""
SAME_CONTENT = 0.88
"""The cosine above which two parts of one shot show the same thing."""
COLOUR = 0.25
FADE_GAIN = 3.0


@dataclass(frozen=True, eq=False)
class Units:
    """What gets grouped: shots, and even slices of long takes."""

    starts: Array
    features: Array
    affinity: Array
    gains: Array
    """For a scene that starts with each."""
    at_cut: Array
    breaks: Array
    """How little the picture before each has to do with the picture after it, from 0 up."""

    def differ(self, before: int, at: int, after: int) -> bool:
        """Affinities are relative, so they would split even a take in which nothing changes."""
        sides = (unit(self.features[a:b].sum(axis=0)) for a, b in ((before, at), (at, after)))
        return bool(self.at_cut[at] or np.dot(*sides) < SAME_CONTENT)


@dataclass(frozen=True)
class PictureCues:
    # Chosen on BBC and OVSD together; all but the whitening by benchmarks/scenes.py.
    whitening: float = 0.35
    by_rank: float = 0.5
    penalty: float = 3.0
    """The price of a scene."""
    long_shots: float = 1.0
    """The gain for a boundary after a shot e times as long as the film's usual one."""
    ties: float = 2.0
    """The price of a boundary between shots that hold together."""
    brevity: float = 1.5
    """The price of a scene that is e times shorter than a minute, or than a tenth of the video."""

    def earnings(self, units: Units, firsts: Array, edges: Array, counted: Array) -> Iterator[Array]:
        """For `best_partition`, over items that begin with the units `firsts`, at `edges` seconds."""
        runs, done, earned = cohesion(units.affinity * counted[:, None]), 0, np.zeros(0)
        for items, end in enumerate([*firsts[1:], len(counted)], 1):
            while done < end:
                earned, done = next(runs), done + 1
            brief = np.log(np.clip((edges[items] - edges[:items]) / min(60, edges[-1] / 10), 0.01, 1))
            yield (
                np.append(earned, 0)[firsts[:items]] - self.brevity * counted[firsts[:items]] * brief**2
            )

    def __call__(self, footage: Footage, at_least: int) -> Units | None:
        """None where there is nothing to group."""
        if not footage.has("features") or len(starts := _units(footage, at_least)) == 1:
            return None
        timeline, moments = footage.timeline, footage.moments
        first = np.searchsorted(moments.spans[:, 0], starts, side="right") - 1
        features = unit(np.add.reduceat(unit(footage.features(moments.frames)), first))
        affinity = affinities(features, self.whitening, self.by_rank)
        if footage.has("signals"):
            spans = tile(starts.tolist(), timeline.frames)
            colours = np.stack([_colours(footage.signals.layout[slice(*span)]) for span in spans])
            affinity += COLOUR * (affinities(colours, self.whitening, self.by_rank) - affinity)
        lengths = np.maximum(np.diff(timeline.times[np.append(starts, timeline.frames)]), 1e-3)
        long, linked = np.log(lengths / np.median(lengths)), links(affinity)
        fades = np.isin(
            starts,
            [s.start_frame for s in footage.shots if s.transition and s.transition.kind == "fade"],
        )
        gains = self.long_shots * (np.roll(long, 1) + long / 2) - self.ties * linked + FADE_GAIN * fades
        gains[1:][first[1:] == first[:-1]] -= 100  # inside a moment, only if the count demands it
        at_cut = np.isin(starts, [shot.start_frame for shot in footage.shots])
        breaks = at_cut * (np.maximum(-linked, 0) + fades)
        return Units(starts, features, affinity, gains - self.penalty, at_cut, breaks)


def _units(footage: Footage, at_least: int) -> Array:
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
