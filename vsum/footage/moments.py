"""Choosing the frames that stand for a shot."""

import numpy as np

from vsum.core.spans import Shot, unmixed_frames
from vsum.core.timeline import Frames, Timeline, tile
from vsum.footage.signals import Signals
from vsum.footage.tracks import Moments

CHANGED = 6.0
"""Mean difference in layout, out of 255, at which a picture counts as a new one."""
LONGEST_MOMENT = 60.0


def best_frame(signals: Signals, span: Frames) -> int:
    """A sharp, well-lit frame near the middle."""
    part = Signals(signals.rows[slice(*span)])
    clarity = (part.sharpness + 0.05) * np.sqrt(part.contrast + 1e-4)
    off_centre = np.abs(np.linspace(-1, 1, len(clarity)))
    return span[0] + int((clarity * (1 - 0.3 * off_centre)).argmax())


def find_moments(timeline: Timeline, signals: Signals, shots: list[Shot]) -> Moments:
    """One moment a shot, and more where a long shot's picture changes.

    Each moment costs one pass of the backbone, which is most of the whole job. So a moment within
    a shot lasts at least a fiftieth of the video, from one second up to six.
    """
    shortest = float(np.clip(timeline.duration / 50, 1, 6))
    spans, frames = [], []
    for shot, (first, last) in zip(shots, unmixed_frames(shots), strict=True):
        starts = [
            start - shot.start_frame for start in _changes(timeline, signals, first, last, shortest)
        ]
        for offsets in tile(starts, shot.end_frame - shot.start_frame):
            start, end = (shot.start_frame + offset for offset in offsets)
            spans.append((start, end))
            inner = (max(start, first), min(end, last))
            frames.append(shot.keyframe if start <= shot.keyframe < end else best_frame(signals, inner))
    return Moments(np.array(spans), np.array(frames))


def _changes(timeline: Timeline, signals: Signals, start: int, end: int, shortest: float) -> list[int]:
    times, found = timeline.times, []
    latest = int(timeline.edge_before(times[end] - shortest))
    while (earliest := max(int(timeline.edge_before(times[start] + shortest)), start + 1)) < latest:
        limit = max(min(latest, int(timeline.edge_before(times[start] + LONGEST_MOMENT))), earliest)
        anchor = signals.layout[(start + earliest) // 2].astype(np.int16)
        changed = np.abs(signals.layout[earliest:limit] - anchor).mean(axis=1) > CHANGED
        start = earliest + int(changed.argmax()) if changed.any() else limit
        if start < latest:
            found.append(start)
    return found
