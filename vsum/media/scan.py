"""The one pass that decodes every frame."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.core.parallel import batched, cores, thread_map
from vsum.core.progress import bar
from vsum.media import nvidia
from vsum.media.index import Index, make_index, stamp
from vsum.media.sampling import WHOLE, Box, Sampler
from vsum.media.source import Packet, Video, check_limits, decode, packets

STRETCH_FRAMES = 120
STRETCH_BYTES = 64 << 20
FRAME_THREADS = 4
DECODERS_PIXELS = 32 * 1920 * 1080
"""Each decoder holds some dozen frames, so this bounds their memory at about 2 GB."""


@dataclass(frozen=True)
class Probe:
    """Takes a row from each frame, then measures runs of rows, each led by `history` earlier ones."""

    name: str
    sample: Callable[[Sampler, av.VideoFrame], Array]
    measure: Callable[[Array], Array]
    history: int
    box: Box = WHOLE
    draft: bool = False
    """Whether it can do without the codec's deblocking, which is a fifth of the decoding time."""


@dataclass(frozen=True)
class Scan:
    index: Index
    measurements: dict[str, Array]
    """A row for each frame, by probe."""
    damaged: Array
    """The frames that show damage, or that come just before undecodable ones."""


@dataclass(frozen=True)
class _Stretch:
    frames: Array
    """Stamp, duration, sync frame flag and damage flag."""
    samples: list[Array]


class _Irregular(Exception):
    """The stream cannot be split into parts that provably decode to the same frames."""


def scan(video: Video, probes: list[Probe], gpu: int | None = None) -> Scan:
    """With a `gpu`, the probes get shrunken frames."""
    if gpu is not None:
        with suppress(_Irregular, av.FFmpegError):
            on_gpu = _in_parallel(video, probes, lambda s, _: nvidia.nvdec(s, gpu), nvidia.DECODERS, 1)
            return _measure(video, probes, on_gpu, [])
    with suppress(_Irregular):
        on_cpu = _in_parallel(video, probes, partial(_decoder, probes), _workers(video), cores())
        return _measure(video, probes, on_cpu, [])
    failed: list[int] = []
    return _measure(video, probes, _in_order(video, probes, failed), failed)


def _measure(
    video: Video, probes: list[Probe], stretches: Iterable[_Stretch], failed: list[int]
) -> Scan:
    frames = bytearray()  # grows in place, where a list of arrays would be copied once more
    measured = [bytearray() for _ in probes]
    kinds: dict[str, np.dtype[np.generic]] = {}

    def measure(stretch: _Stretch) -> _Stretch:
        return _Stretch(
            stretch.frames, [p.measure(rows) for p, rows in zip(probes, stretch.samples, strict=True)]
        )

    with bar("Scanning", video.stated_frames or None, "frames") as progress:
        for stretch in thread_map(
            measure, _with_history(probes, stretches), max(1, _workers(video) // 4)
        ):
            frames += stretch.frames.tobytes()
            for rows, probe, result in zip(measured, probes, stretch.samples, strict=True):
                kinds[probe.name] = np.dtype((result.dtype, result.shape[1:]))
                rows += result.tobytes()
            progress.update(len(stretch.frames))
    require(frames, f"{video.path}: no frame can be decoded")
    table = np.frombuffer(frames, np.int64).reshape(-1, 4)
    index = make_index(video, table)
    check_limits(video.path, seconds=index.timeline.duration)
    before_failures = np.searchsorted(index.stamps, [s for s in failed if s > index.stamps[0]]) - 1
    return Scan(
        index,
        {
            name: np.frombuffer(rows, kind)
            for (name, kind), rows in zip(kinds.items(), measured, strict=True)
        },
        np.unique([*np.flatnonzero(table[:, 3]), *before_failures, *index.gaps]).astype(np.int64),
    )


def _with_history(probes: list[Probe], stretches: Iterable[_Stretch]) -> Iterator[_Stretch]:
    leads: list[Array] = []
    for stretch in stretches:
        leads = leads or [
            rows[[0] * probe.history] for probe, rows in zip(probes, stretch.samples, strict=True)
        ]
        led = [np.concatenate(parts) for parts in zip(leads, stretch.samples, strict=True)]
        leads = [rows[len(rows) - probe.history :] for probe, rows in zip(probes, led, strict=True)]
        yield _Stretch(stretch.frames, led)


def _workers(video: Video) -> int:
    return max(1, min(cores(), DECODERS_PIXELS // (video.width * video.height)))


def _sample(frames: Iterable[av.VideoFrame], probes: list[Probe]) -> Iterator[_Stretch]:
    samplers = [(probe.sample, Sampler(probe.box)) for probe in probes]
    rows = (
        ((stamp(f.pts), f.duration, f.key_frame, f.is_corrupt), *(take(s, f) for take, s in samplers))
        for f in frames
    )
    for batch in batched(rows, 2 * STRETCH_FRAMES):
        facts, *samples = zip(*batch, strict=True)
        yield _Stretch(np.array(facts, np.int64), [np.stack(column) for column in samples])


def _decoder(probes: list[Probe], stream: VideoStream, threads: int) -> VideoCodecContext:
    decoder = stream.codec_context
    decoder.thread_type, decoder.thread_count = "AUTO", threads
    # Without deblocking, VP8 drifts so far that its next sync frame looks like a cut.
    if decoder.name in ("h264", "hevc") and all(probe.draft for probe in probes):
        decoder.options = {"skip_loop_filter": "all"}
    return decoder


def _in_order(video: Video, probes: list[Probe], failed: list[int]) -> Iterator[_Stretch]:
    with video.demux() as (container, stream):
        decoder = _decoder(probes, stream, threads=0)
        decoder.thread_type = "SLICE"  # frame threads report an error against the wrong packet
        yield from _sample(decode(decoder, packets(container, stream), failed), probes)


def _in_parallel(
    video: Video,
    probes: list[Probe],
    open_decoder: Callable[[VideoStream, int], VideoCodecContext],
    workers: int,
    threads: int,
) -> Iterator[_Stretch]:
    """A decoder a core, each on whole groups of pictures: nearly twice as fast as frame threads.

    Only the last parts get frame threads, for the cores that would have nothing left to do.
    """
    decoders: dict[tuple[int, int], VideoCodecContext] = {}

    def shared_out(source: Iterator[Packet]) -> Iterator[tuple[list[Packet], list[int], int]]:
        left = video.stated_frames
        for part, expected in _parts(source):
            share = -(-threads * len(expected) // left) if left > 0 else 1
            yield part, expected, max(1, threads // workers, min(share, threads, FRAME_THREADS))
            left -= len(expected)

    def work(part: tuple[list[Packet], list[int], int]) -> list[_Stretch]:
        source, expected, own_threads = part
        if (key := (threading.get_ident(), own_threads)) not in decoders:
            decoders[key] = open_decoder(opened.enter_context(video.demux())[1], own_threads)
        wanted, stated = set(expected), {p.pts: (p.duration or 0, p.is_keyframe) for p in source}
        frames = (frame for frame in decode(decoders[key], iter(source)) if frame.pts in wanted)
        stretches = list(_sample(frames, probes))
        decoders[key].flush_buffers()
        facts = [row for stretch in stretches for row in stretch.frames.tolist()]
        if [row[0] for row in facts] != expected or any(row[3] for row in facts):
            raise _Irregular
        for stretch in stretches:  # NVDEC passes on neither
            stretch.frames[:, 1:3] = [stated[pts] for pts in stretch.frames[:, 0].tolist()]
        return stretches

    with ExitStack() as opened, video.demux() as (container, stream):
        for stretches in thread_map(work, shared_out(packets(container, stream)), workers):
            yield from stretches


def _parts(source: Iterator[Packet]) -> Iterator[tuple[list[Packet], list[int]]]:
    """Runs of packets from a sync frame on, with the stamps of the frames that each must give.

    In an open group some frames follow their sync frame but are shown before it. They need the
    group before, so a part runs on through the next sync frame and those frames.
    """

    def finished(part: list[Packet], shown: list[Packet]) -> tuple[list[Packet], list[int]]:
        return part, sorted(stamp(packet.pts) for packet in shown if not packet.is_discard)

    part: list[Packet] = []
    size, closing = 0, 0  # closing: where the sync frame that begins the next part stands
    for packet in source:
        if packet.pts is None or packet.is_corrupt or size > STRETCH_BYTES:
            raise _Irregular
        if closing and packet.pts > stamp(part[closing].pts):
            leading = part[closing + 1 :]
            yield finished(part if leading else part[:closing], part[:closing] + leading)
            part, size, closing = [part[closing]], 0, 0
        elif (
            not closing
            and packet.is_keyframe
            and (len(part) >= STRETCH_FRAMES or size > STRETCH_BYTES / 8)
        ):
            closing = len(part)
        part.append(packet)
        size += packet.size
    yield finished(part, part)
