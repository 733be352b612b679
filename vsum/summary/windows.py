"""Five-second windows: the paper's unit, and its baseline that needs no pictures."""

from dataclasses import dataclass

import numpy as np

from vsum.core.arrays import Array
from vsum.core.timeline import Frames, Timeline, merge
from vsum.footage import Footage
from vsum.summary import Selection, SummaryMethod

WINDOW = 5


def window_count(budget: float) -> int:
    return max(1, int(budget / WINDOW + 1e-9))


def windows_at(timeline: Timeline, starts: Array) -> list[Frames]:
    """Windows may overlap, and are then merged."""
    return merge(zip(timeline.frame_at(starts), timeline.edge_before(starts + WINDOW), strict=True))


@dataclass(frozen=True)
class Uniform(SummaryMethod):
    needs = frozenset()

    def __call__(self, footage: Footage, relevance: Array | None = None) -> Selection:
        duration = footage.timeline.duration
        centres = np.linspace(0, duration, window_count(self.budget(duration)) + 2)[1:-1]
        return Selection(windows_at(footage.timeline, centres - WINDOW / 2))


def random_windows(timeline: Timeline, budget: float, random: np.random.Generator) -> list[Frames]:
    """As many windows as the paper takes, none overlapping."""
    count = window_count(budget)
    slack = np.sort(random.uniform(0, max(timeline.duration - WINDOW * count, 0), count))
    return windows_at(timeline, slack + WINDOW * np.arange(count))
