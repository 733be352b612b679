"""A recording's sound on the picture's clock: sample-exact, and silent where it has gaps."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress

import av
import numpy as np

from vsum.core.arrays import Array
from vsum.media.index import Index
from vsum.media.source import Recording, Video, main_sound, open_container, packets

Clips = Sequence[tuple[float, float]]

RATE = 48_000
FADE = RATE // 100
JITTER = 0.025
"""Stamps are coarse in some containers; a block this close to the last one's end follows it."""
LEAD_IN = 1.0
"""Seconds decoded before a clip, because a codec's first blocks depend on earlier ones."""
LEVEL, CEILING, MOST_GAIN = 0.1, 0.89, 8.0
"""Clips are brought to −20 dB, with no peak above −1 dB, and by at most 18 dB."""


def read_sound(
    recording: Recording, index: Index, clips: Clips, rate: int = RATE, layout: str = "stereo"
) -> Iterator[tuple[int, Array]]:
    """A clip's number and up to a second of it, (channels, samples), until each has its exact length."""
    blocks = _blocks(recording, index, clips, rate, layout)
    block = next(blocks, None)
    channels = av.AudioLayout(layout).nb_channels
    for number, ((start, _), length) in enumerate(zip(clips, _lengths(clips, rate), strict=True)):
        first = round(start * rate)
        for offset in range(0, length, rate):
            out = np.zeros((channels, min(rate, length - offset)), np.float32)
            low, high = first + offset, first + offset + out.shape[1]
            while block is not None and block[0] < high:
                at, samples = block
                a, b = max(low, at), min(high, at + samples.shape[1])
                if a < b:
                    out[:, a - low : b - low] = samples[:, a - at : b - at]
                if at + samples.shape[1] > high:
                    break
                block = next(blocks, None)
            yield number, out * np.float32(2**-31)


def joined_sound(recording: Recording, index: Index, clips: Clips, level: bool) -> Iterator[Array]:
    """Stereo blocks with no clicks at the joins and, if asked, with the clips equally loud."""
    gains = _gains(recording, index, clips) if level else [1.0] * len(clips)
    lengths, done = _lengths(clips, RATE), [0] * len(clips)
    for number, block in read_sound(recording, index, clips):
        places = done[number] + np.arange(block.shape[1])
        done[number] += block.shape[1]
        fade = np.minimum(np.minimum(places, lengths[number] - 1 - places) / FADE, 1)
        yield block * (gains[number] * fade).astype(np.float32)


def _gains(recording: Recording, index: Index, clips: Clips) -> list[float]:
    powers, peaks = [[0.0] for _ in clips], [0.0] * len(clips)
    for number, block in read_sound(recording, index, clips):
        parts = np.array_split(block, -(-3 * block.shape[1] // RATE), axis=1)
        powers[number] += [float(np.mean(part**2)) for part in parts]
        peaks[number] = max(peaks[number], float(np.abs(block).max()))
    # Gated as in EBU R 128, so that pauses do not count.
    levels = (np.mean(p, where=p >= p.mean() / 10) ** 0.5 for p in map(np.array, powers))
    return [
        min(LEVEL / level, CEILING / peak, MOST_GAIN) if level else 1.0
        for level, peak in zip(levels, peaks, strict=True)
    ]


def _lengths(clips: Clips, rate: int) -> list[int]:
    """In samples, rounded on the running total, so that no error adds up over many clips."""
    return list(
        np.diff(np.round(np.cumsum([0, *(end - start for start, end in clips)]) * rate)).astype(int)
    )


def _blocks(
    recording: Recording, index: Index, clips: Clips, rate: int, layout: str
) -> Iterator[tuple[int, Array]]:
    """Decoded sound near the clips, with each block's first sample counted from the first frame."""
    starts, ends = np.array(clips).T.tolist()
    offsets = np.unique(index.offsets).tolist()
    with open_container(recording.path) as container:
        if (track := main_sound(container)) is None:
            return
        if isinstance(recording, Video) and index.seekable and len(offsets) == 1 and starts[0] > 10:
            with suppress(av.FFmpegError):
                stamp = int((index.origin + starts[0] - 5) / index.tick)
                container.seek(stamp, stream=container.streams[recording.stream])
        resampler, kind, cursor = av.AudioResampler(), None, None
        shift, time, due, tick = -index.origin, -np.inf, None, float(track.time_base or 1)
        for packet in packets(container, track):
            if packet.pts is not None:
                stamped = packet.pts * tick
                if due is not None and abs(stamped + shift - due) > JITTER:
                    # The clock has jumped: follow the picture's jump, or else carry straight on.
                    shift = min(offsets, key=lambda offset: abs(stamped + offset - due))
                    shift = due - stamped if stamped + shift < due - 1 else shift
                time = stamped + shift
                due = time + (packet.duration or 0) * tick
            upcoming = bisect_left(ends, time - LEAD_IN)
            if upcoming == len(ends):
                return
            if time < starts[upcoming] - LEAD_IN:
                kind = None
                continue
            with suppress(av.InvalidDataError):
                for frame in track.decode(packet):
                    if kind != (kind := (frame.format.name, frame.layout.name, frame.rate)):
                        # Whole numbers, because only then is a downmix scaled so that it cannot clip.
                        resampler = av.AudioResampler("s32p", layout, rate)
                    at = round((time if frame.time is None else frame.time + shift) * rate)
                    if cursor is None or (frame.pts is not None and abs(at - cursor) > JITTER * rate):
                        cursor = at
                    for part in resampler.resample(frame):
                        yield cursor, part.to_ndarray()
                        cursor += part.samples
