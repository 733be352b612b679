"""Change over time, measured in seconds so that the frame rate does not matter."""

import numpy as np

from vsum.core.arrays import Array
from vsum.core.spans import unmixed_frames
from vsum.footage import Footage

STILL = 0.015
"""The change of a spot that coding alone causes."""


def smoothed(footage: Footage, values: Array, radius: float) -> Array:
    """Each frame's mean over `radius` seconds to either side."""
    times = footage.timeline.times
    sums = np.insert(np.cumsum(values * np.diff(times)), 0, 0)
    low, high = (np.clip((times[:-1] + times[1:]) / 2 + by, 0, times[-1]) for by in (-radius, radius))
    return (np.interp(high, times, sums) - np.interp(low, times, sums)) / (high - low)


def spot_change(footage: Footage) -> Array:
    """The greatest change of any spot around each frame. A cut is no change within its shots."""
    signals = footage.signals
    measured, lag = signals.spot_change, 4 * signals.stride
    change = np.full(len(measured), np.median(measured))
    for start, end in unmixed_frames(footage.shots):
        if end - start > lag:
            change[start:end] = np.pad(measured[start + lag : end], lag // 2, mode="edge")
    return change


def action(footage: Footage) -> Array:
    """On a scale of ratios, where a small event before a fixed camera stands out as a large one does."""
    return smoothed(footage, np.log(spot_change(footage) + STILL), 0.5)
