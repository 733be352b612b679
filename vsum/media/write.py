"""Writing videos: clips encoded anew."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType

from vsum.core.arrays import Array
from vsum.core.files import atomic
from vsum.core.progress import bar
from vsum.core.timeline import Frames, merge
from vsum.media import sound
from vsum.media.frames import read_frames
from vsum.media.index import Index
from vsum.media.picture import Display
from vsum.media.source import Recording, Video

TICKS = 120_000
"""A second, in units that hold the frame lengths of all the usual rates exactly."""
X264 = {"crf": "21", "preset": "superfast", "bf": "0"}
BT709, LIMITED_RANGE = 1, 1


@dataclass(frozen=True)
class Excerpt:
    video: Video
    index: Index
    clips: Sequence[Frames]


def write_clips(
    video: Video,
    index: Index,
    clips: Sequence[Frames],
    target: Path,
    longest_side: int,
    level: bool = False,
) -> Path:
    return write_film([Excerpt(video, index, merge(clips))], target, video.fit(longest_side), level)


def write_film(excerpts: Sequence[Excerpt], target: Path, size: tuple[int, int], level: bool) -> Path:
    """Join clips into an MP4 of H.264 and AAC, in which every frame lasts as long as it did."""
    numbers = [np.concatenate([np.arange(*clip) for clip in part.clips]) for part in excerpts]
    shown = np.concatenate(
        [np.diff(part.index.timeline.times)[own] for part, own in zip(excerpts, numbers, strict=True)]
    )
    stamps = np.round(np.cumsum([0, *shown]) * TICKS).astype(np.int64)
    order = np.arange(len(stamps))
    stamps = np.maximum.accumulate(stamps - order) + order  # repeated stamps move a tick apart
    lengths = dict(zip(stamps.tolist(), np.diff(stamps).tolist(), strict=False))
    width, height = (max(2, side - side % 2) for side in size)

    def pictures() -> Iterator[av.VideoFrame]:
        for part, own in zip(excerpts, numbers, strict=True):
            display = Display(
                part.video,
                (width, height),
                "yuv420p",
                keep_shape=abs(part.video.width / part.video.height * size[1] / size[0] - 1) > 0.02,
            )
            yield from map(display, read_frames(part.video, part.index, own.tolist()))

    with atomic(target) as scratch, create(scratch, "mp4") as output:
        rate = Fraction(max(part.index.timeline.rate for part in excerpts)).limit_denominator(1001)
        picture = output.add_stream("libx264", rate, X264)
        picture.width, picture.height, picture.pix_fmt = width, height, "yuv420p"
        encoder = picture.codec_context
        picture.time_base = encoder.time_base = Fraction(1, TICKS)
        encoder.thread_type = "FRAME"
        encoder.colorspace = encoder.color_primaries = encoder.color_trc = BT709
        encoder.color_range = LIMITED_RANGE
        blocks = (
            block for part in excerpts for block in _sound(part.video, part.index, part.clips, level)
        )
        audio = _SoundTrack(output, blocks) if any(part.video.has_audio for part in excerpts) else None

        def encode(frame: av.VideoFrame | None) -> None:
            for packet in picture.encode(frame):
                packet.duration = lengths[packet.pts or 0]
                output.mux(packet)

        with bar("Rendering", len(lengths), "frames") as progress:
            for stamp, frame in zip(lengths, pictures(), strict=True):
                frame.pts, frame.time_base, frame.pict_type = stamp, encoder.time_base, PictureType.NONE
                encode(frame)
                if audio:
                    audio.write_until(stamp / TICKS)
                progress.update()
        encode(None)
        if audio:
            audio.finish()
    return target


def write_sound(
    recording: Recording, index: Index, clips: Sequence[Frames], target: Path, level: bool
) -> Path:
    """Join the clips' sound alone into an M4A."""
    with atomic(target) as scratch, create(scratch, "mp4") as output:
        _SoundTrack(output, _sound(recording, index, merge(clips), level)).finish()
    return target


def _sound(recording: Recording, index: Index, clips: Sequence[Frames], level: bool) -> Iterator[Array]:
    return sound.joined_sound(recording, index, index.timeline.times[np.array(clips)].tolist(), level)


class _SoundTrack:
    def __init__(self, output: OutputContainer, blocks: Iterator[Array]) -> None:
        self.output, self.blocks, self.written = output, blocks, 0
        self.stream = output.add_stream("aac", sound.RATE, layout="stereo")
        self.stream.bit_rate = 160_000

    def write_until(self, seconds: float) -> None:
        while self.written < seconds * sound.RATE and (block := next(self.blocks, None)) is not None:
            frame = av.AudioFrame.from_ndarray(block, "fltp", "stereo")
            frame.rate, frame.pts, frame.time_base = sound.RATE, self.written, Fraction(1, sound.RATE)
            self.output.mux(self.stream.encode(frame))
            self.written += frame.samples

    def finish(self) -> None:
        self.write_until(np.inf)
        self.output.mux(self.stream.encode(None))


def create(path: Path, container: str) -> OutputContainer:
    streamable = {"movflags": "+faststart"} if container in ("mp4", "mov") else {}
    return av.open(f"file:{path.absolute()}", "w", container, options=streamable)
