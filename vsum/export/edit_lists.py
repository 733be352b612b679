"""Timelines for video editors, through OpenTimelineIO."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from vsum.core.analysis import VideoInfo
from vsum.core.files import write_text
from vsum.core.spans import Scene, Span
from vsum.export import Destination
from vsum.export.text import one_line

BROADCAST_RATES = np.array([24000 / 1001, 24, 25, 30000 / 1001, 30, 50, 60000 / 1001, 60])


def write_otio(to: Destination) -> list[Path]:
    rate = to.analysis.video.frames / to.analysis.video.duration
    return _write(
        to, "otio", "otio_json", _broadcast(rate) if abs(_broadcast(rate) - rate) < 0.01 else rate
    )


def write_edl(to: Destination) -> list[Path]:
    return _write(
        to, "edl", "cmx_3600", _broadcast(to.analysis.video.frames / to.analysis.video.duration)
    )


def write_fcpxml(to: Destination) -> list[Path]:
    return _write(
        to, "xml", "fcp_xml", _broadcast(to.analysis.video.frames / to.analysis.video.duration)
    )


def _broadcast(rate: float) -> float:
    """EDL and FCP XML know only these rates. Take one whose frames line up: 30 for 15, 25 for 12.5."""
    multiples = BROADCAST_RATES / rate
    return float(
        BROADCAST_RATES[
            (np.abs(multiples / np.maximum(multiples.round(), 1) - 1) + 1e-6 * multiples).argmin()
        ]
    )


def _write(to: Destination, suffix: str, adapter: str, rate: float) -> list[Path]:
    analysis = to.analysis
    lists: dict[str, Sequence[Span]] = {
        "shot": analysis.shots,
        "scene": analysis.scenes,
        "summary": analysis.summary,
    }
    return [
        write_text(
            to.path(f"{kind if kind == 'summary' else kind + 's'}.{suffix}"),
            otio.adapters.write_to_string(_timeline(analysis.video, kind, spans, rate), adapter),
        )
        for kind, spans in lists.items()
        if spans
    ]


def _timeline(video: VideoInfo, kind: str, spans: Sequence[Span], rate: float) -> otio.schema.Timeline:
    def frames(start: float, end: float) -> TimeRange:
        first = round(start * rate)
        return TimeRange(
            RationalTime(first, rate), RationalTime(max(1, round(end * rate) - first), rate)
        )

    path = Path(video.path)
    timeline = otio.schema.Timeline(
        one_line(f"{path.stem} ({kind})"), global_start_time=RationalTime(0, rate)
    )
    for track_kind in ("Video", "Audio") if video.has_audio else ("Video",):
        track = otio.schema.Track(kind=track_kind)
        for number, span in enumerate(spans, 1):
            media = otio.schema.ExternalReference(path.as_uri(), frames(0, video.duration))
            name = one_line(span.title) if isinstance(span, Scene) else f"{kind} {number}"
            track.append(otio.schema.Clip(name, media, frames(span.start, span.end)))
        timeline.tracks.append(track)
    return timeline
