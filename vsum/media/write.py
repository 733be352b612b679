"""Writing videos: clips encoded anew, or a stream copy with chapters."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.stream import Disposition
from av.video.frame import PictureType

from vsum.core.arrays import Array
from vsum.core.errors import VsumError
from vsum.core.files import atomic
from vsum.core.progress import bar
from vsum.core.timeline import Frames, merge
from vsum.media import sound
from vsum.media.frames import read_frames
from vsum.media.index import Index
from vsum.media.picture import Display
from vsum.media.source import Video, packets

TICKS = 120_000
"""A second, in units that hold the frame lengths of all the usual rates exactly."""
X264 = {"crf": "21", "preset": "superfast", "bf": "0"}
BT709, LIMITED_RANGE = 1, 1
CHAPTER_FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".webm": "webm"}


def write_clips(
    video: Video, index: Index, clips: Sequence[Frames], target: Path, longest_side: int
) -> Path:
    """Join the clips into an MP4 of H.264 and AAC, in which every frame lasts as long as it did."""
    times, clips = index.timeline.times, merge(clips)
    numbers = np.concatenate([np.arange(*clip) for clip in clips])
    stamps = np.round(np.cumsum([0, *(times[numbers + 1] - times[numbers])]) * TICKS).astype(np.int64)
    order = np.arange(len(stamps))
    stamps = np.maximum.accumulate(stamps - order) + order  # repeated stamps move a tick apart
    lengths = dict(zip(stamps.tolist(), np.diff(stamps).tolist(), strict=False))
    width, height = (max(2, side - side % 2) for side in video.fit(longest_side))
    display = Display(video, (width, height), "yuv420p")

    with atomic(target) as scratch, _create(scratch, "mp4") as output:
        picture = output.add_stream(
            "libx264", Fraction(index.timeline.rate).limit_denominator(1001), X264
        )
        picture.width, picture.height, picture.pix_fmt = width, height, "yuv420p"
        encoder = picture.codec_context
        picture.time_base = encoder.time_base = Fraction(1, TICKS)
        encoder.thread_type = "FRAME"
        encoder.colorspace = encoder.color_primaries = encoder.color_trc = BT709
        encoder.color_range = LIMITED_RANGE
        seconds = [(times[start], times[end]) for start, end in clips]
        audio = _SoundTrack(output, sound.read_sound(video, index, seconds)) if video.has_audio else None

        def encode(frame: av.VideoFrame | None) -> None:
            for packet in picture.encode(frame):
                packet.duration = lengths[packet.pts or 0]
                output.mux(packet)

        with bar("Rendering", len(numbers), "frames") as progress:
            for stamp, decoded in zip(lengths, read_frames(video, index, numbers.tolist()), strict=True):
                frame = display(decoded)
                frame.pts, frame.time_base, frame.pict_type = stamp, encoder.time_base, PictureType.NONE
                encode(frame)
                if audio:
                    audio.write_until(stamp / TICKS)
                progress.update()
        encode(None)
        if audio:
            audio.finish()
    return target


class _SoundTrack:
    def __init__(self, output: OutputContainer, blocks: Iterator[Array]) -> None:
        self.output, self.blocks, self.written = output, blocks, 0
        self.stream = output.add_stream("aac", sound.RATE, {"aac_coder": "fast"}, layout="stereo")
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


def chaptered_suffix(video: Video) -> str:
    """Containers with no chapters become Matroska."""
    return video.path.suffix.lower() if video.path.suffix.lower() in CHAPTER_FORMATS else ".mkv"


def copy_with_chapters(
    video: Video, index: Index, chapters: Sequence[tuple[float, float, str]], target: Path
) -> Path:
    """Copy the picture, sound and subtitles untouched."""
    try:
        with (
            video.demux() as (source, _),
            atomic(target) as scratch,
            _create(scratch, CHAPTER_FORMATS.get(target.suffix, "matroska")) as output,
        ):
            kept: list[Any] = [*source.streams.video, *source.streams.audio, *source.streams.subtitles]
            kept = [stream for stream in kept if not stream.disposition & Disposition.attached_pic]
            copies = {
                stream.index: output.add_stream_from_template(stream, opaque=True) for stream in kept
            }
            for stream in kept:
                copies[stream.index].metadata.update(stream.metadata)
                copies[stream.index].disposition = stream.disposition
            output.metadata.update(source.metadata)
            begins = min(index.origin, (source.start_time or 0) / av.time_base)
            lead = index.origin - begins  # sound may start before the picture
            output.set_chapters(
                [
                    {
                        "id": number,
                        "start": round(1000 * (start + lead)) if start else 0,
                        "end": round(1000 * (end + lead)),
                        "time_base": Fraction(1, 1000),
                        "metadata": {"title": title},
                    }
                    for number, (start, end, title) in enumerate(chapters, 1)
                ]
            )
            for packet in packets(source, *kept):
                shift = round(begins / packet.time_base)
                stamp = packet.dts if packet.pts is None else packet.pts
                packet.pts = None if stamp is None else stamp - shift
                packet.dts = None if packet.dts is None else packet.dts - shift
                packet.stream = copies[packet.stream.index]
                output.mux(packet)
    except (av.FFmpegError, ValueError) as error:
        raise VsumError(
            f"{video.path}: its streams cannot be copied into a file with chapters"
        ) from error
    return target


def _create(path: Path, container: str) -> OutputContainer:
    streamable = {"movflags": "+faststart"} if container in ("mp4", "mov") else {}
    return av.open(f"file:{path.absolute()}", "w", container, options=streamable)
