"""One HTML page that works from disk, and that `vsum edit` serves as an editor."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from vsum.core.analysis import Findings
from vsum.core.arrays import Array
from vsum.core.edits import Edits
from vsum.core.files import relative, write_pieces
from vsum.export import Destination
from vsum.export.templating import inline, link, pieces, render
from vsum.export.text import youtube_chapters
from vsum.export.videos import encode, playable_name, write_summary
from vsum.footage.recording import FileFootage
from vsum.footage.video import VideoFootage

CURVE_POINTS = 600
MAP_CELLS = (6, 6)
"""Columns and rows. So few fit a phone without covering each other."""
SHARED_SIDE = 1280


def write_report(to: Destination) -> list[Path]:
    source = link(relative(Path(to.analysis.video.path), to.folder))
    return [write_pieces(to.path("report.html"), page(to.analysis, to.footage, source, to.with_summary))]


def write_share(to: Destination) -> list[Path]:
    """One folder that plays anywhere, and that tells nothing of where the video was."""
    analysis, name = to.analysis, playable_name(to.analysis, "video")
    return [
        encode(to.footage, [(0, analysis.video.frames)], to.path(f"share/{name}"), SHARED_SIDE),
        *write_summary(to, "share/summary"),
        write_pieces(
            to.path("share/index.html"), page(analysis, to.footage, name, bool(analysis.summary))
        ),
    ]


def page(
    analysis: Findings, footage: FileFootage, source: str, with_summary: bool, editing: bool = False
) -> Iterator[str]:
    timeline, mapped = footage.timeline, _spread(analysis.semantic_map)
    frames = {
        span.keyframe for spans in (analysis.shots, analysis.scenes, analysis.matches) for span in spans
    }
    pictures = _pictures(footage, sorted(frames | mapped.keys()))
    starts = [scene.start_frame for scene in analysis.scenes] or [0]
    boards: list[list[int]] = [[] for _ in starts]
    for number, shot in enumerate(analysis.shots):
        last = bisect_right(starts, shot.end_frame - 1)
        for board in boards[bisect_right(starts, shot.start_frame) - 1 : last]:
            board.append(number)
    sampled = timeline.frame_at(np.linspace(0, timeline.duration, 8 * CURVE_POINTS))
    curve: Array = np.take(analysis.importance, sampled) if analysis.importance else np.empty(0)
    return pieces(
        "report.html",
        analysis=analysis,
        name=Path(analysis.video.path).name,
        source=source,
        summary=with_summary and playable_name(analysis, "summary"),
        editing=editing,
        boards=boards if pictures else [],
        chapters=analysis.scenes and youtube_chapters(analysis),
        curve=curve.reshape(-1, 8).mean(axis=1).round(2).tolist(),
        points=[
            (f, *cell, timeline.times[f], bisect_right(starts, f) - 1) for f, cell in mapped.items()
        ],
        data={
            "duration": analysis.video.duration,
            "pictures": pictures,
            "keyframes": [(round(float(timeline.times[frame]), 3), frame) for frame in pictures],
            "shots": [shot.start for shot in analysis.shots],
            "scenes": [scene.start for scene in analysis.scenes],
            "clips": [(clip.start, clip.end) for clip in analysis.summary],
            "sentences": [(line.start, line.end) for line in analysis.transcript],
            "edits": editing
            and msgspec.to_builtins(analysis.unedited.edits if analysis.unedited else Edits()),
        },
    )


def notebook_view(analysis: Findings, footage: FileFootage | None) -> str:
    spans = analysis.scenes or analysis.shots[:60]
    pictures = _pictures(footage, [span.keyframe for span in spans])
    cards = [(span, pictures.get(span.keyframe)) for span in spans]
    return render("notebook.html", analysis=analysis, name=Path(analysis.video.path).name, cards=cards)


def _spread(points: Sequence[tuple[int, float, float]]) -> dict[int, tuple[int, int]]:
    """A cell of the map for some of the frames: of those that fall into one, the most central."""
    chosen: dict[tuple[int, int], int] = {}
    places = ((frame, x * (MAP_CELLS[0] - 1), y * (MAP_CELLS[1] - 1)) for frame, x, y in points)
    for frame, x, y in sorted(places, key=lambda p: abs(p[1] - round(p[1])) + abs(p[2] - round(p[2]))):
        chosen.setdefault((round(x) + 1, round(y) + 1), frame)
    return dict(sorted((frame, cell) for cell, frame in chosen.items()))


def _pictures(footage: FileFootage | None, frames: Sequence[int]) -> dict[int, str]:
    if not isinstance(footage, VideoFootage):
        return {}
    return dict(zip(frames, map(inline, footage.previews(frames)), strict=True))
