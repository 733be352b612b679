"""One HTML page that works from disk."""

import base64
import os
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import jinja2
import numpy as np

from vsum.core.analysis import Findings
from vsum.core.files import relative, write_text
from vsum.core.timeline import clock
from vsum.export import TEMPLATES, Destination
from vsum.footage.video import VideoFootage

CURVE_POINTS = 600
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["clock"] = clock


def write_report(to: Destination) -> list[Path]:
    analysis, timeline = to.analysis, to.footage.timeline
    source = Path(analysis.video.path)
    frames = [
        span.keyframe for spans in (analysis.shots, analysis.scenes, analysis.matches) for span in spans
    ]
    frames = sorted({*frames, *(frame for frame, _, _ in analysis.semantic_map)})
    starts = [scene.start_frame for scene in analysis.scenes] or [0]
    boards: list[list[int]] = [[] for _ in starts]
    for number, shot in enumerate(analysis.shots):
        last = bisect_right(starts, shot.end_frame - 1)
        for board in boards[bisect_right(starts, shot.start_frame) - 1 : last]:
            board.append(number)

    sampled = timeline.frame_at(np.linspace(0, timeline.duration, 8 * CURVE_POINTS))
    curve = np.take(analysis.importance, sampled) if analysis.importance else np.empty(0)
    page = _TEMPLATES.get_template("report.html").render(
        analysis=analysis,
        name=source.name,
        source=_link(relative(source, to.folder)),
        with_summary=to.with_summary,
        boards=boards,
        curve=curve.reshape(-1, 8).mean(axis=1).round(2).tolist(),
        points=[
            (f, x, y, timeline.times[f], bisect_right(starts, f) - 1)
            for f, x, y in analysis.semantic_map
        ],
        data={
            "duration": analysis.video.duration,
            "pictures": dict(zip(frames, _pictures(to.footage, frames), strict=True)),
            "keyframes": [(round(float(timeline.times[frame]), 3), frame) for frame in frames],
            "shots": [shot.start for shot in analysis.shots],
            "scenes": [scene.start for scene in analysis.scenes],
            "clips": [(clip.start, clip.end) for clip in analysis.summary],
        },
    )
    return [write_text(to.path("report.html"), page)]


def notebook_view(analysis: Findings, footage: VideoFootage | None) -> str:
    spans = analysis.scenes or analysis.shots[:60]
    frames = [span.keyframe for span in spans]
    cards = zip(spans, _pictures(footage, frames) if footage else [""] * len(frames), strict=True)
    return _TEMPLATES.get_template("notebook.html").render(
        analysis=analysis, name=Path(analysis.video.path).name, cards=cards
    )


def _link(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _pictures(footage: VideoFootage, frames: Sequence[int]) -> list[str]:
    return [f"data:image/jpeg;base64,{base64.b64encode(j).decode()}" for j in footage.previews(frames)]
