"""Decoding chosen frames, and as few others as the codec allows."""

from collections.abc import Iterable, Iterator, Sequence

import av
import numpy as np

from vsum.core.arrays import Array
from vsum.core.errors import VsumError
from vsum.media.index import Index
from vsum.media.picture import Display
from vsum.media.source import Packet, Video, decode, packets


def read_pictures(
    video: Video, index: Index, numbers: Sequence[int], size: tuple[int, int]
) -> Iterator[Array]:
    """RGB pictures of the frames with these rising numbers."""
    return map(Display(video, size).array, read_frames(video, index, numbers))


def read_frames(video: Video, index: Index, numbers: Sequence[int]) -> Iterator[av.VideoFrame]:
    """The frames with these strictly rising numbers: exactly those, or an error."""
    done = 0
    if index.seekable and len(numbers):
        for frame in _by_seeking(video, index, index.stamps[np.asarray(numbers)].tolist()):
            done += 1
            yield frame
    if done < len(numbers):
        yield from _by_counting(video, numbers[done:])


def _by_counting(video: Video, numbers: Sequence[int]) -> Iterator[av.VideoFrame]:
    with video.demux() as (container, stream):
        frames = enumerate(decode(stream, packets(container, stream)))
        for number in numbers:
            frame = next((frame for place, frame in frames if place == number), None)
            if frame is None:
                raise VsumError(f"{video.path}: frame {number} cannot be decoded")
            yield frame


def _by_seeking(video: Video, index: Index, stamps: list[int]) -> Iterator[av.VideoFrame]:
    """Stops at the first frame that a seek does not reach."""
    wanted = set(stamps)
    starts = np.union1d(index.sync_stamps, index.stamps[:1])
    with video.demux() as (container, stream):
        stream.thread_type = "AUTO"
        decoder = stream.codec_context
        can_skip = decoder.name in ("h264", "hevc")

        def needed(source: Iterable[Packet]) -> Iterator[Packet]:
            for packet in source:
                if can_skip:
                    decoder.skip_frame = "DEFAULT" if packet.pts in wanted else "NONREF"
                yield packet

        def restart(group: int) -> Iterator[av.VideoFrame]:
            container.seek(int(starts[max(group, 0)]) - (group < 0), stream=stream)
            return decode(stream, needed(packets(container, stream)))

        def find(target: int) -> av.VideoFrame | None:
            frame = next((f for f in frames if f.pts is None or f.pts >= target), None)
            return frame if frame is not None and frame.pts == target else None

        frames, at = decode(stream, needed(packets(container, stream))), 0
        try:
            for target in stamps:
                group = int(np.searchsorted(starts, target, side="right")) - 1
                if group > at:
                    # MPEG program and transport streams land late, so aim earlier in them.
                    frames = restart(group - 2 if container.format.name.startswith("mpeg") else group)
                if (frame := find(target)) is None:
                    return
                at = group
                yield frame
        except av.FFmpegError:
            return
