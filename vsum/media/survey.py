"""A look ahead of the scan: where the picture lies inside its borders, and how fast its frames come."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import av
import numpy as np

from vsum.core.arrays import Array, runs
from vsum.media.sampling import WHOLE, Box
from vsum.media.source import Video, decode, packets

USUAL_RATE = 27
GRID = (144, 256)
SAMPLES = 12
FLAT = 6
"""Levels by which coding disturbs a plain border."""


def stride_of(video: Video) -> int:
    """How many frames make one step at a usual frame rate: 1 up to 40 a second, 2 at 60, 4 at 120."""
    with video.demux() as (container, stream):
        stamps = [p.pts for p in islice(packets(container, stream), 64) if p.pts is not None]
        step = np.median(np.diff(np.unique(stamps))) * stream.time_base if len(set(stamps)) > 8 else 1
    return int(np.clip(round(1 / (USUAL_RATE * step)), 1, 10))


def active_picture(video: Video) -> Box:
    """The part inside plain borders. For most videos the first sample shows that there are none."""
    border, content = None, np.zeros(GRID, bool)
    for luma in _samples(video):
        if border is None:
            border = np.median(luma[[0, 0, -1, -1], [0, -1, 0, -1]])
        content |= np.abs(luma - border) > FLAT
        top, bottom = _longest(content.mean(axis=1))
        left, right = _longest(content[top:bottom].mean(axis=0))
        inside = content[top:bottom, left:right]
        if inside.sum() > 0.85 * content.size:
            return WHOLE
    # Writing on a plain slide is too sparse to be a picture, and its banner is too thin.
    if border is None or inside.mean() < 0.8 or min(np.divide(inside.shape, GRID)) < 0.25:
        return WHOLE
    outside = content.sum() - inside.sum()
    if outside > 0.1 * (content.size - inside.size) or (outside and border > 40):
        return WHOLE
    return top / GRID[0], bottom / GRID[0], left / GRID[1], right / GRID[1]


def _longest(shares: Array) -> tuple[int, int]:
    return max(runs(shares >= shares.max() / 2), key=lambda run: run[1] - run[0])


def _samples(video: Video) -> Iterator[Array]:
    """Sync frames from all over the video, or its first frames if it has too few of those."""

    def luma(frame: av.VideoFrame) -> Array:
        small = frame.reformat(GRID[1], GRID[0], "gray", interpolation="POINT", threads=1)
        return small.to_ndarray().astype(np.int16)

    seen = set()
    with video.demux() as (container, stream), suppress(av.FFmpegError):
        start, length = container.start_time or 0, container.duration or 0
        for share in np.roll((np.arange(SAMPLES) + 0.5) / SAMPLES, SAMPLES // 2) if length else ():
            container.seek(start + int(share * length))
            packet = next((p for p in islice(packets(container, stream), 600) if p.is_keyframe), None)
            if packet is not None and packet.pts not in seen:
                seen.add(packet.pts)
                yield from map(luma, decode(stream, iter([packet])))
    if len(seen) < 3:
        with video.demux() as (container, stream):
            yield from map(luma, islice(decode(stream, packets(container, stream)), 0, 25 * SAMPLES, 25))
