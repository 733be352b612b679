"""Writing videos: clips encoded anew."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.codec.codec import UnknownCodecError
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.stream import VideoStream

from vsum.core.arrays import Array
from vsum.core.errors import VsumError
from vsum.core.files import atomic
from vsum.core.parallel import ahead
from vsum.core.progress import bar
from vsum.core.timeline import Frames, merge
from vsum.media import nvidia, sound
from vsum.media.frames import read_frames
from vsum.media.index import Index
from vsum.media.picture import Display, usual_matrix
from vsum.media.source import Packet, Recording, Video

TICKS = 120_000
"""A second, in units that hold the frame lengths of all the usual rates exactly."""
X264 = "libx264", {"crf": "21", "preset": "superfast", "bf": "0", "partitions": "none"}
TAGS = {"bt709": 1, "bt601": 6}
LIMITED_RANGE = 1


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
    gpu: int | None = None,
) -> Path:
    excerpt, size = Excerpt(video, index, merge(clips)), video.fit(longest_side)
    if gpu is not None and nvidia.repays(*size, sum(end - start for start, end in clips)):
        # The largest GPUs have no encoder, and the others serve only a few programs at once.
        with suppress(av.FFmpegError, UnknownCodecError, VsumError):
            return write_film([excerpt], target, size, level, nvidia.nvenc(gpu))
    return write_film([excerpt], target, size, level)


def write_film(
    excerpts: Sequence[Excerpt],
    target: Path,
    size: tuple[int, int],
    level: bool,
    codec: tuple[str, dict[str, str]] = X264,
) -> Path:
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

    with atomic(target) as scratch, create(scratch, "mp4") as output, ExitStack() as threads:
        rate = Fraction(max(part.index.timeline.rate for part in excerpts)).limit_denominator(1001)
        picture = output.add_stream(codec[0], rate, codec[1])
        assert isinstance(picture, VideoStream)
        picture.width, picture.height, picture.pix_fmt = width, height, "yuv420p"
        encoder = picture.codec_context
        picture.time_base = encoder.time_base = Fraction(1, TICKS)
        encoder.thread_type = "FRAME"
        encoder.colorspace = TAGS[usual_matrix(width, height)]
        encoder.color_primaries = encoder.color_trc = TAGS["bt709"]
        encoder.color_range = LIMITED_RANGE
        blocks = (
            block for part in excerpts for block in _sound(part.video, part.index, part.clips, level)
        )
        heard = any(part.video.has_audio for part in excerpts)
        audio = threads.enter_context(closing(_SoundTrack(output, blocks))) if heard else None
        frames = threads.enter_context(closing(ahead(pictures(), 8)))

        def encode(frame: av.VideoFrame | None) -> None:
            for packet in picture.encode(frame):
                packet.duration = lengths[packet.pts or 0]
                output.mux(packet)

        with bar("Rendering", len(lengths), "frames") as progress:
            for stamp, frame in zip(lengths, frames, strict=True):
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
    blocks = _sound(recording, index, merge(clips), level)
    with (
        atomic(target) as scratch,
        create(scratch, "mp4") as output,
        closing(_SoundTrack(output, blocks)) as audio,
    ):
        audio.finish()
    return target


def _sound(recording: Recording, index: Index, clips: Sequence[Frames], level: bool) -> Iterator[Array]:
    return sound.joined_sound(recording, index, index.timeline.times[np.array(clips)].tolist(), level)


class _SoundTrack:
    """Add it last: its thread needs every encoder to be open."""

    def __init__(self, output: OutputContainer, blocks: Iterator[Array]) -> None:
        self.output, self.written = output, 0
        # Not FFmpeg's fast coder, which distorts loud steady tones.
        self.stream = output.add_stream("aac", sound.RATE, layout="stereo")
        self.stream.bit_rate = 160_000
        output.start_encoding()
        self.encoded = ahead(self._encode(blocks), 30)

    def _encode(self, blocks: Iterator[Array]) -> Iterator[tuple[int, list[Packet]]]:
        samples = 0
        for block in blocks:
            frame = av.AudioFrame.from_ndarray(block, "fltp", "stereo")
            frame.rate, frame.pts, frame.time_base = sound.RATE, samples, Fraction(1, sound.RATE)
            samples += frame.samples
            yield samples, self.stream.encode(frame)

    def write_until(self, seconds: float) -> None:
        while self.written < seconds * sound.RATE and (second := next(self.encoded, None)):
            self.written, packets = second
            self.output.mux(packets)

    def finish(self) -> None:
        self.write_until(np.inf)
        self.output.mux(self.stream.encode(None))

    def close(self) -> None:
        self.encoded.close()


def create(path: Path, container: str) -> OutputContainer:
    streamable = {"movflags": "+faststart"} if container in ("mp4", "mov") else {}
    return av.open(f"file:{path.absolute()}", "w", container, options=streamable)
