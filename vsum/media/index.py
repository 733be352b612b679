"""From a stream's timestamps to its timeline."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.core.timeline import Timeline
from vsum.media.source import (
    Audio,
    Video,
    check_limits,
    decode,
    main_sound,
    may_be_joined,
    open_container,
    packets,
)

NO_STAMP = np.iinfo(np.int64).min
LONGEST_LOSS = 10
"""Seconds, as in FFmpeg."""
SOUND_RATE = 25
"""Frames a second for a recording with no picture."""


@dataclass(frozen=True, eq=False)
class Index:
    """Every frame that a player shows, in display order."""

    stamps: Array
    sync_stamps: Array
    """Of the sync frames, where decoding can start."""
    tick: float
    """Seconds in one unit of a stamp."""
    last_seconds: float
    """How long the last frame is shown."""
    joined: bool = False
    """Whether it may be several recordings, each with a clock of its own."""

    @cached_property
    def seekable(self) -> bool:
        """Whether a stamp names one frame. If not, frames are found by counting from the start."""
        return bool(self.stamps[0] != NO_STAMP and np.all(np.diff(self.stamps) > 0))

    @property
    def origin(self) -> float:
        """The time of the first frame on the file's own clock, which its sound shares."""
        return 0.0 if self.stamps[0] == NO_STAMP else float(self.stamps[0] * self.tick)

    @cached_property
    def offsets(self) -> Array:
        """What each frame adds to the file's clock to give its time: other after each jump."""
        if np.any(self.stamps == NO_STAMP):
            return np.array([-self.origin])
        steps = np.diff(self.stamps) * self.tick
        jumps = steps < -1  # a smaller step back is AVI, which stamps its frames in decoding order
        if self.joined and len(steps):  # a smaller step ahead is a stretch that was lost
            jumps = (steps <= 0) | (steps > max(LONGEST_LOSS, 20 * np.median(steps)))
        return np.cumsum([0, *np.where(jumps, self.last_seconds - steps, 0)]) - self.origin

    @cached_property
    def timeline(self) -> Timeline:
        if np.any(self.stamps == NO_STAMP):
            return Timeline.constant(len(self.stamps), 1 / self.last_seconds)
        times = np.sort((self.stamps - self.stamps[0]) * self.tick + (self.offsets + self.origin))
        return Timeline(np.append(times, times[-1] + self.last_seconds) - times[0])

    @property
    def gaps(self) -> Array:
        """The frames of a steady stream that stay on screen for long, because later ones were lost."""
        steps = np.diff(self.timeline.times)
        usual = np.median(steps)
        steady = np.mean(np.abs(steps - usual) < 0.2 * usual) > 0.98
        return np.flatnonzero(steady & (steps > max(0.25, 4 * usual)))


def make_index(video: Video, rows: Array) -> Index:
    """`rows` holds each frame's stamp, duration, and whether it is a sync frame."""
    with video.demux() as (container, stream):
        tick, joined = float(stream.time_base or 1), may_be_joined(container)
    last_seconds = float(rows[-1, 1] * tick) if rows[-1, 1] > 0 else float(1 / video.rate)
    return Index(rows[:, 0].copy(), rows[rows[:, 2] > 0, 0], tick, last_seconds, joined)


def stamp(pts: int | None) -> int:
    return NO_STAMP if pts is None else pts


def read_index(video: Video) -> Index:
    """Index a video that needs no scan: from its packets, if each is plainly one frame."""
    with video.demux() as (container, stream):
        found = list(packets(container, stream))
        rows = np.array([(stamp(p.pts), p.duration or 0, p.is_keyframe) for p in found])
        index = make_index(video, rows[np.argsort(rows[:, 0])])
        plain = found[0].is_keyframe and found[0].pts == index.stamps[0]
        if plain and index.seekable and not any(packet.is_discard for packet in found):
            return index
        frames = decode(stream, iter(found))
        return make_index(video, np.array([(stamp(f.pts), f.duration, f.key_frame) for f in frames]))


def sound_index(audio: Audio) -> Index:
    """Even frames over a recording with no picture, so that its spans are like any video's."""
    with open_container(audio.path) as container:
        track = main_sound(container)
        assert track
        start, end, played = track.start_time, 0, 0
        for packet in packets(container, track):
            start = (packet.pts or 0) if start is None else start
            end, played = (packet.pts or 0) + (packet.duration or 0), played + (packet.duration or 0)
        tick = float(track.time_base or 1)
    # Joined recordings restart their clock, and one with gaps plays less than it lasts.
    origin, seconds = (start or 0) * tick, max(end - (start or 0), played) * tick
    require(seconds > 0, f"{audio.path}: no sound can be decoded; the file is damaged or cut off")
    check_limits(audio.path, seconds=seconds)
    stamps = np.round(1e6 * (origin + np.arange(np.ceil(seconds * SOUND_RATE)) / SOUND_RATE)).astype(int)
    return Index(stamps, stamps[:1], 1e-6, 1 / SOUND_RATE)
