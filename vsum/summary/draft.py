"""Filling a summary's length with clips."""

import numpy as np

from vsum.core.arrays import Array, runs
from vsum.core.timeline import Frames, Timeline
from vsum.summary.coverage import Coverage
from vsum.summary.greedy import lazy_greedy

SHORTEST_CLIP = 1.5


class Draft:
    """A summary in the making, which never goes over its length."""

    def __init__(
        self, timeline: Timeline, importance: Array, budget: float, coverage: Coverage, weight: float
    ) -> None:
        self.timeline, self.budget, self.coverage, self.weight = timeline, budget, coverage, weight
        self.left = budget + 1e-9
        self.taken = np.zeros(timeline.frames, bool)
        self._lengths = np.diff(timeline.times)
        self._importance, self._worth = importance, importance * self._lengths

    def fill(self, stretches: list[Frames], clip_seconds: float, shortest: float) -> None:
        """Add clips within the stretches, then lengthen them, until the time or the footage runs out."""
        while self.left >= shortest and self._pick(
            self._windows(stretches, min(clip_seconds, self.left), shortest)
        ):
            if self.left < clip_seconds:  # better spent on the clips at hand than on a stub
                self._lengthen(stretches)
        self._lengthen(stretches)

    def _windows(self, stretches: list[Frames], seconds: float, shortest: float) -> list[Frames]:
        timeline, windows = self.timeline, set[Frames]()
        stride = max(seconds / 4, timeline.duration / 6000, 0.5 / timeline.rate)
        for first, last in stretches:
            for start, end in runs(~self.taken[first:last]):
                low, high = timeline.times[[first + start, first + end]]
                slack = max(high - low - seconds, 0)
                starts = timeline.frame_at(low + np.linspace(0, slack, int(np.ceil(slack / stride)) + 1))
                starts = starts.clip(first + start, first + end - 1)
                ends = timeline.edge_before(timeline.times[starts] + seconds).clip(
                    starts + 1, first + end
                )
                windows.update(zip(starts.tolist(), ends.tolist(), strict=True))
        return sorted(window for window in windows if timeline.seconds(window) >= shortest)

    def _pick(self, windows: list[Frames]) -> bool:
        """Choose greedily while a full-length window fits. Returns whether any did."""
        longest = max(map(self.timeline.seconds, windows), default=0)

        def gain(number: int) -> float:
            """Of a window that overlaps a clip only the rest counts, as if it were full length."""
            start, end = window = windows[number]
            fresh = ~self.taken[start:end]
            seconds = self._lengths[start:end] @ fresh
            if seconds > self.left or not fresh.any():
                return -1
            worth = self._worth[start:end] @ fresh * self.timeline.seconds(window) / (seconds + 1e-9)
            return float(worth / self.budget + self.weight * self.coverage.gain((start + end) // 2))

        picked = False
        for number in lazy_greedy(len(windows), gain):
            picked = True
            self._take(windows[number])
            self.coverage.add(sum(windows[number]) // 2)
            if self.left < longest:
                break
        return picked

    def _lengthen(self, stretches: list[Frames]) -> None:
        """Grow clips a little at a time where that shows most, closing short gaps between them first."""
        timeline = self.timeline
        step = max(1, round(timeline.rate / 4))
        while True:
            options = []
            for first, last in stretches:
                taken = self.taken[first:last]
                for start, end in runs(~taken) if taken.any() else ():
                    low, high = first + start, first + end
                    jump = (
                        start > 0 and end < len(taken) and timeline.seconds((low, high)) < SHORTEST_CLIP
                    )
                    if start > 0:
                        limit = int(timeline.edge_before(timeline.times[low] + self.left - 1e-6))
                        options.append((jump, (low, min(low + step, high, limit))))
                    if end < len(taken):
                        limit = int(np.searchsorted(timeline.times, timeline.times[high] - self.left))
                        options.append((jump, (max(high - step, low, limit), high)))
            options = [(jump, span) for jump, span in options if span[0] < span[1]]
            if not options:
                return
            self._take(max(options, key=lambda o: (o[0], self._importance[slice(*o[1])].mean()))[1])

    def _take(self, span: Frames) -> None:
        frames = slice(*span)
        self.left -= float(self._lengths[frames] @ ~self.taken[frames])
        self.taken[frames] = True
