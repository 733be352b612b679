"""Sampling a few frames from each training clip."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from vsum.core.arrays import Array
from vsum.core.errors import VsumError, require
from vsum.media.frames import read_pictures
from vsum.media.index import Index, read_index
from vsum.media.source import Video, packets


@dataclass(frozen=True)
class Sampling:
    """`frames` frames, `step` seconds apart around the clip's middle, or spread over all of it."""

    frames: int = 8
    step: float | None = None

    def __post_init__(self) -> None:
        require(self.frames >= 1, "sampling.frames must be at least 1")

    def times(self, duration: float) -> Array:
        step = duration / self.frames if self.step is None else self.step
        return duration / 2 + step * (np.arange(self.frames) - (self.frames - 1) / 2)


class ClipReader(Protocol):
    def __call__(self, path: Path, sampling: Sampling, size: int) -> Array:
        """The sampled frames as uint8, shaped (frames, size, size, 3)."""


@dataclass(frozen=True)
class PyAVReader:
    def __call__(self, path: Path, sampling: Sampling, size: int) -> Array:
        video = Video.open(path)
        index = read_index(video)
        wanted = index.timeline.frame_at(sampling.times(index.timeline.duration))
        numbers, order = np.unique(wanted, return_inverse=True)
        return self.read(video, index, numbers.tolist(), size)[order]

    def read(self, video: Video, index: Index, numbers: list[int], size: int) -> Array:
        return np.stack(list(read_pictures(video, index, numbers, (size, size))))


@dataclass(frozen=True)
class DecordReader(PyAVReader):
    """decord returns wrong frames for unusual files without a word, so those go to PyAV."""

    def read(self, video: Video, index: Index, numbers: list[int], size: int) -> Array:
        try:
            import decord
        except ImportError as error:
            raise VsumError("reader=decord needs the decord package: pip install decord") from error
        if _is_plain(video, index):
            try:
                # A reader that outlives the call would hang after a fork.
                reader = decord.VideoReader(str(video.path), width=size, height=size, num_threads=1)
                if len(reader) == index.timeline.frames:
                    return np.asarray(reader.get_batch(numbers).asnumpy())
            except (decord.DECORDError, RuntimeError):
                pass
        return super().read(video, index, numbers, size)


def _is_plain(video: Video, index: Index) -> bool:
    """Upright, 8-bit, constant-rate H.264 in closed groups, alone in an MP4 and starting at zero."""
    with video.demux() as (container, stream):
        steps = np.diff(index.stamps)
        sync_frames = [
            (place, p.pts) for place, p in enumerate(packets(container, stream)) if p.is_keyframe
        ]
        return (
            "mp4" in container.format.name
            and len(container.streams.video) == 1
            and (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
            and not (video.transposed or video.flip_x or video.flip_y)
            and index.origin == 0
            and stream.frames == len(index.stamps) > 1
            and int(np.ptp(steps)) <= 1
            and all(index.stamps[place] == stamp for place, stamp in sync_frames)
        )
