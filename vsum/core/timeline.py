"""Frames and seconds."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from vsum.core.arrays import Array

Frames = tuple[int, int]
"""A half-open range of frames."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """When each frame is shown, in seconds from the first. The last entry is the video's end."""

    times: Array

    @classmethod
    def constant(cls, frames: int, rate: float) -> "Timeline":
        return cls(np.arange(frames + 1) / rate)

    @property
    def frames(self) -> int:
        return len(self.times) - 1

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @property
    def rate(self) -> float:
        return self.frames / self.duration

    def frame_at(self, seconds: ArrayLike) -> Array:
        """The frame on screen at each time."""
        return np.minimum(self.edge_before(seconds), self.frames - 1)

    def edge_before(self, seconds: ArrayLike) -> Array:
        """The last frame boundary at or before each time; the video's end counts as one."""
        rounded_up = np.asarray(seconds) + 1e-6  # times are stored to the microsecond
        return np.maximum(np.searchsorted(self.times, rounded_up, side="right") - 1, 0)

    def seconds(self, span: Frames) -> float:
        return float(self.times[span[1]] - self.times[span[0]])


def tile(starts: Iterable[int], total: int) -> list[Frames]:
    """Split `range(total)` at the given starts."""
    return list(pairwise([0, *sorted({int(s) for s in starts if 0 < s < total}), total]))


def merge(spans: Iterable[Frames]) -> list[Frames]:
    """Sort spans and join those that touch or overlap."""
    merged: list[Frames] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], int(end)))
        elif end > start:
            merged.append((int(start), int(end)))
    return merged


def mask(spans: Iterable[Frames], total: int) -> Array:
    selected = np.zeros(total, dtype=bool)
    for start, end in spans:
        selected[start:end] = True
    return selected


def clock(seconds: float) -> str:
    """1:05, or 1:02:05 from an hour on."""
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
