"""The sound under a list of clips, sample-exact and with no clicks at the joins."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress

import av
import numpy as np
from av.stream import Disposition

from vsum.core.arrays import Array
from vsum.media.index import Index
from vsum.media.source import Video, packets

RATE = 48_000
FADE = RATE // 100
JITTER = RATE // 40
"""Stamps are coarse in some containers; a block this close to the last one's end follows it."""
LEAD_IN = 1.0
"""Seconds decoded before a clip, because a codec's first blocks depend on earlier ones."""


def read_sound(video: Video, index: Index, clips: Sequence[tuple[float, float]]) -> Iterator[Array]:
    """Stereo blocks, (2, samples), exactly as long as the clips together. Gaps are silent."""
    blocks = _blocks(video, index, clips)
    block = next(blocks, None)
    elapsed = 0.0
    for start, end in clips:
        # Rounded on the running total, so that no error adds up over many clips.
        length = round((elapsed + end - start) * RATE) - round(elapsed * RATE)
        elapsed += end - start
        first = round(start * RATE)
        for offset in range(0, length, RATE):
            out = np.zeros((2, min(RATE, length - offset)), np.float32)
            low, high = first + offset, first + offset + out.shape[1]
            while block is not None and block[0] < high:
                at, samples = block
                a, b = max(low, at), min(high, at + samples.shape[1])
                if a < b:
                    out[:, a - low : b - low] = samples[:, a - at : b - at]
                if at + samples.shape[1] > high:
                    break
                block = next(blocks, None)
            places = np.arange(offset, offset + out.shape[1], dtype=np.float32)
            yield out.clip(-1, 1) * np.minimum(np.minimum(places, length - 1 - places) / FADE, 1)


def _blocks(
    video: Video, index: Index, clips: Sequence[tuple[float, float]]
) -> Iterator[tuple[int, Array]]:
    """Decoded sound near the clips, with each block's first sample counted from the first frame."""
    starts, ends = np.array(clips).T.tolist()
    with video.demux() as (container, picture):
        tracks = [track for track in container.streams.audio if track.codec_context is not None]
        track = max(tracks, key=lambda track: bool(track.disposition & Disposition.default))
        if index.seekable and starts[0] > 10:
            with suppress(av.FFmpegError):
                container.seek(int((index.origin + starts[0] - 5) / index.tick), stream=picture)
        resampler, kind, cursor = av.AudioResampler(), None, None
        shift, time, tick = -index.origin, -np.inf, float(track.time_base or 1)
        for packet in packets(container, track):
            if packet.pts is not None:
                stamped = packet.pts * tick + shift
                if stamped < time - 1:  # joined recordings restart their clock
                    shift += time + (packet.duration or 0) * tick - stamped
                time = packet.pts * tick + shift
            upcoming = bisect_left(ends, time - LEAD_IN)
            if upcoming == len(ends):
                return
            if time < starts[upcoming] - LEAD_IN:
                kind = None
                continue
            with suppress(av.InvalidDataError):
                for frame in track.decode(packet):
                    if kind != (kind := (frame.format.name, frame.layout.name, frame.rate)):
                        resampler = av.AudioResampler("fltp", "stereo", RATE)
                    at = round((time if frame.time is None else frame.time + shift) * RATE)
                    if cursor is None or (frame.pts is not None and abs(at - cursor) > JITTER):
                        cursor = at
                    for part in resampler.resample(frame):
                        yield cursor, part.to_ndarray()
                        cursor += part.samples
