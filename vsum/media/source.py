"""Opening a video file, and refusing what is not one."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from vsum.core.errors import VsumError, require

Packet: TypeAlias = "av.Packet[Any]"
MAX_PIXELS = 8192 * 8192
MAX_HOURS = 24
_SUFFIXES = ".3gp .avi .flv .gif .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .vob .webm .wmv"
VIDEO_SUFFIXES = frozenset(_SUFFIXES.split())
RECORDING_SUFFIXES = VIDEO_SUFFIXES | set(
    ".aac .aiff .flac .m4a .m4b .mka .mp3 .oga .ogg .opus .wav .wma".split()
)
# FFmpeg also plays text files as terminal art, and playlists that name other files or hosts.
NOT_VIDEO_FORMATS = frozenset({"tty", "hls", "dash", "concat", "image2", "png_pipe", "jpeg_pipe"})


class NoPicture(VsumError):
    """The file has sound alone, or a picture only for its first moments."""


@dataclass(frozen=True)
class Audio:
    """A recording with no picture."""

    path: Path
    width = height = 0
    has_audio = True


@dataclass(frozen=True)
class Video:
    """A playable file. Width and height are as a player shows them."""

    path: Path
    stream: int
    width: int
    height: int
    rate: Fraction
    transposed: bool
    flip_x: bool
    flip_y: bool
    has_audio: bool
    stated_frames: int
    """The header's claim: good enough to show progress and to plan work, but never for a result."""

    @classmethod
    def open(cls, path: Path) -> "Video":
        require(path.is_file(), f"{path}: no such file")
        require(path.stat().st_size, f"{path}: the file is empty")
        with open_container(path) as container:
            stream = _main_stream(path, container)
            seconds = 0 if may_be_joined(container) else (container.duration or 0) / av.time_base
            check_limits(path, stream.width * stream.height, seconds)
            if main_sound(container) and seconds > 2 * _seconds_of(stream) + 5:
                raise NoPicture(f"{path}: its picture ends long before its sound")
            require(_is_whole(path, stream), f"{path}: the file is cut off; copy or download it again")
            first = next(decode(stream, packets(container, stream)), None)
            if first is None:
                raise VsumError(f"{path}: no frame can be decoded; the file is damaged or cut off")
            a, b, c, d = _display_matrix(first)
            transposed = abs(b) > abs(a)
            size = (round(first.width * (stream.sample_aspect_ratio or 1)), first.height)
            width, height = size[::-1] if transposed else size
            rate = Fraction(stream.guessed_rate or stream.average_rate or 25)
            return cls(
                path,
                stream.index,
                width,
                height,
                rate,
                transposed,
                flip_x=(c if transposed else a) < 0,
                flip_y=(b if transposed else d) < 0,
                has_audio=main_sound(container) is not None,
                stated_frames=stream.frames or round(seconds * rate),
            )

    @contextmanager
    def demux(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        with open_container(self.path) as container:
            stream = container.streams[self.stream]
            assert isinstance(stream, VideoStream)
            yield container, stream

    def fit(self, longest: int) -> tuple[int, int]:
        """The display size, shrunk to at most `longest` pixels a side."""
        scale = min(1.0, longest / max(self.width, self.height))
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))


Recording = Video | Audio


def open_recording(path: Path) -> Recording:
    try:
        return Video.open(path)
    except NoPicture:
        return Audio(path)


def stated_seconds(path: Path) -> float:
    """The header's claim, or 0 for a file that will be refused."""
    with suppress(VsumError, OSError), open_container(path) as container:
        return (container.duration or 0) / av.time_base
    return 0


def may_be_joined(container: InputContainer) -> bool:
    """MPEG streams can be joined byte for byte, each with a clock of its own."""
    return container.format.name in ("mpeg", "mpegts")


def main_sound(container: InputContainer) -> AudioStream | None:
    tracks = (track for track in container.streams.audio if track.codec_context is not None)
    return max(tracks, key=lambda track: bool(track.disposition & Disposition.default), default=None)


def open_container(path: Path) -> InputContainer:
    # The prefix keeps a name such as "http:x.mp4" a name; the whitelist keeps FFmpeg off the network.
    options = {"protocol_whitelist": "file", "max_pixels": str(MAX_PIXELS)}
    try:
        return av.open(f"file:{path.absolute()}", options=options, metadata_errors="replace")
    except PermissionError as error:
        raise VsumError(f"{path}: permission denied") from error
    except av.FFmpegError as error:
        with path.open("rb") as file:
            page = b"<html" in file.read(1024).lower()
        cause = "a web page, not a video" if page else "not a video, or damaged or cut off"
        raise VsumError(f"{path}: {cause}") from error


def packets(container: InputContainer, *streams: av.stream.Stream) -> Iterator[Packet]:
    """The streams' packets, up to the end of the file or of its readable part."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size)
    except (av.InvalidDataError, av.EOFError):
        return


def decode(
    decoder: VideoStream | VideoCodecContext, source: Iterator[Packet], failed: list[int] | None = None
) -> Iterator[av.VideoFrame]:
    """Decode to the end, passing over damaged packets and noting their timestamps in `failed`."""
    while True:
        packet = next(source, None)
        try:
            yield from decoder.decode(packet)
        except av.FFmpegError:
            if failed is not None and packet is not None and packet.pts is not None:
                failed.append(packet.pts)
        if packet is None:
            return


def check_limits(path: Path, pixels: int = 0, seconds: float = 0) -> None:
    require(pixels <= MAX_PIXELS, f"{path}: frames are over the limit of 8192×8192 pixels")
    require(seconds <= MAX_HOURS * 3600, f"{path}: longer than the limit of {MAX_HOURS} hours")


def _main_stream(path: Path, container: InputContainer) -> VideoStream:
    require(container.format.name not in NOT_VIDEO_FORMATS, f"{path}: not a video file")
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams and main_sound(container):
        raise NoPicture(f"{path}: audio only, with no video track")
    require(streams, f"{path}: no video or sound track")
    playable = [s for s in streams if s.codec_context is not None]
    require(playable, f"{path}: its video codec is not supported")
    if len(playable) == 1:
        return playable[0]
    # A motion photo holds a few large pictures beside its film, and may mark them as the default.
    with open_container(path) as counted:
        first = islice(packets(counted, *(counted.streams[s.index] for s in playable)), 300)
        frames = Counter(packet.stream.index for packet in first)
    moving = [s for s in playable if frames[s.index] >= max(frames.values(), default=0) / 8]
    return max(moving, key=lambda s: (bool(s.disposition & Disposition.default), s.width * s.height))


def _seconds_of(stream: VideoStream) -> float:
    """As far as the header tells. Matroska has it in a tag, and its `duration` may be the file's."""
    if match := re.fullmatch(r"(\d+):(\d+):([\d.]+)", stream.metadata.get("DURATION", "")):
        return 3600 * int(match[1]) + 60 * int(match[2]) + float(match[3])
    return float(stream.duration * stream.time_base) if stream.duration and stream.time_base else np.inf


def _is_whole(path: Path, stream: VideoStream) -> bool:
    """Whether the file reaches as far as its own index or header says."""
    if "matroska" in stream.container.format.name:
        with open_container(path) as container:
            if not container.duration:
                return True
            with suppress(av.FFmpegError):
                container.seek(container.duration)
            ends = [
                (p.pts + (p.duration or 0)) * p.time_base
                for p in packets(container)
                if p.pts is not None
            ]
            return max(ends, default=0) >= 0.98 * container.duration / av.time_base - 1
    index = stream.index_entries
    return not len(index) or (last := index[len(index) - 1]).pos + last.size <= path.stat().st_size


def _display_matrix(frame: av.VideoFrame) -> tuple[int, int, int, int]:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 1, 0, 0, 1
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return a, b, c, d
