"""A stream copy with chapters."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.stream import Disposition

from vsum.core.errors import VsumError, first_line
from vsum.core.files import atomic
from vsum.media.index import Index
from vsum.media.source import Recording, open_container, packets
from vsum.media.write import create

CONTAINERS = {
    ".m4a": "ipod",
    ".m4b": "ipod",
    ".m4v": "mp4",
    ".mov": "mov",
    ".mp3": "mp3",
    ".mp4": "mp4",
    ".webm": "webm",
    ".wma": "asf",
    ".wmv": "asf",
}


def chaptered_suffix(recording: Recording) -> str:
    """Containers with no chapters become Matroska."""
    suffix = recording.path.suffix.lower()
    return suffix if suffix in CONTAINERS else ".mkv" if recording.width else ".mka"


def copy_with_chapters(
    recording: Recording, index: Index, chapters: Sequence[tuple[float, float, str]], target: Path
) -> Path:
    """Copy the picture, sound and subtitles untouched."""
    late = _late_decoding(recording)
    try:
        with (
            open_container(recording.path) as source,
            atomic(target) as scratch,
            create(scratch, CONTAINERS.get(target.suffix, "matroska")) as output,
        ):
            kept: list[Any] = [*source.streams.video, *source.streams.audio, *source.streams.subtitles]
            kept = [stream for stream in kept if not stream.disposition & Disposition.attached_pic]
            copies = {
                stream.index: output.add_stream_from_template(stream, opaque=True) for stream in kept
            }
            for stream in kept:
                copies[stream.index].metadata.update(stream.metadata)
                copies[stream.index].disposition = stream.disposition
                # The tag tells hvc1 from hev1, and one ProRes from another. PyAV clears it.
                if target.suffix in (".mp4", ".m4v", ".mov") and stream.type == "video":
                    copies[stream.index].codec_context.codec_tag = stream.codec_context.codec_tag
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
                packet.dts = (
                    None if packet.dts is None else packet.dts - shift - late[packet.stream.index]
                )
                packet.stream = copies[packet.stream.index]
                output.mux(packet)
    except (av.FFmpegError, ValueError) as error:
        raise VsumError(
            f"{recording.path}: cannot be copied with chapters ({first_line(error)})"
        ) from error
    return target


def _late_decoding(recording: Recording) -> Counter[int]:
    """By how much each stream claims to decode frames after it shows them, which a muxer refuses."""
    late = Counter[int]()
    with open_container(recording.path) as container:
        for packet in packets(container):
            if packet.pts is not None and packet.dts is not None:
                late[packet.stream.index] = max(late[packet.stream.index], packet.dts - packet.pts)
    return late
