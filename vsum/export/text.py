"""Chapters and spreadsheets."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations, pairwise
from pathlib import Path

from vsum.core.analysis import Findings
from vsum.core.files import write_text
from vsum.core.progress import warn
from vsum.core.spans import Scene, Span
from vsum.core.timeline import clock
from vsum.core.transcript import Line
from vsum.export import Destination
from vsum.media.subtitles import format_subtitles

SHORTEST_YOUTUBE_CHAPTER = 10
FEWEST_YOUTUBE_CHAPTERS = 3


def one_line(text: str) -> str:
    return " ".join(text.split())


def write_chapters(to: Destination) -> list[Path]:
    scenes = to.analysis.scenes
    if to.analysis.video.duration < (least := FEWEST_YOUTUBE_CHAPTERS * SHORTEST_YOUTUBE_CHAPTER):
        warn(f"YouTube needs three chapters of 10 seconds, so it shows none for a video under {least} s")
    cues = (Line(scene.start, scene.end, one_line(scene.title)) for scene in scenes)
    return [
        write_text(to.path("chapters.vtt"), format_subtitles(cues, "vtt")),
        write_text(to.path("chapters.txt"), youtube_chapters(to.analysis)),
    ]


def write_csv(to: Destination) -> list[Path]:
    shots, scenes = to.analysis.shots, to.analysis.scenes
    kinds = [shot.transition.kind if shot.transition else "" for shot in shots]
    paths = [write_text(to.path("shots.csv"), _table("shot", shots, "transition", kinds))]
    if scenes:
        paths.append(
            write_text(
                to.path("scenes.csv"), _table("scene", scenes, "title", [s.title for s in scenes])
            )
        )
    return paths


def youtube_chapters(analysis: Findings) -> str:
    """YouTube ignores a list with a short chapter, or with fewer than three."""
    scenes, end, shortest = analysis.scenes, int(analysis.video.duration), SHORTEST_YOUTUBE_CHAPTER
    starts = [0]
    for start in (int(scene.start) for scene in scenes):
        if min(start - starts[-1], end - start) >= shortest:
            starts.append(start)
    if len(starts) < FEWEST_YOUTUBE_CHAPTERS <= end // shortest:
        starts = _three_starts(analysis, starts[1:], end)
    lines, parts = [], Counter[Scene]()
    for start, stop in pairwise([*starts, end + 1]):
        scene = max(scenes, key=lambda s: min(s.end, stop) - max(s.start, start))
        parts[scene] += 1
        lines.append(
            f"{clock(start)} {one_line(scene.title)}{f' ({parts[scene]})' * (parts[scene] > 1)}\n"
        )
    return "".join(lines)


def _three_starts(analysis: Findings, given: list[int], end: int) -> list[int]:
    """The evenest three, keeping the scene boundary if it can, and else at a sentence or a shot."""
    natural = {int(span.start) for span in analysis.transcript} or {int(s.start) for s in analysis.shots}
    near = (sorted(natural, key=lambda s: abs(s - end * share / 4))[:8] for share in (1, 2, 3))
    halves = [half for start in given for half in (start // 2, (start + end) // 2)]
    options = sorted({*given, *halves, end // 3, 2 * end // 3, *chain(*near)})

    def merit(pair: tuple[int, int]) -> tuple[bool, int, int, int]:
        least = min(pair[0], pair[1] - pair[0], end - pair[1])
        return least >= SHORTEST_YOUTUBE_CHAPTER, len({*pair} & {*given}), len({*pair} & natural), least

    return [0, *max(combinations(options, 2), key=merit)]


def _table(kind: str, spans: Sequence[Span], column: str, texts: Sequence[str]) -> str:
    fields = ("start", "end", "start_frame", "end_frame", "keyframe")
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow([kind, *fields, column])
    for number, (span, text) in enumerate(zip(spans, texts, strict=True), 1):
        formula = text.lstrip().startswith(("=", "+", "-", "@"))  # a spreadsheet would run it
        writer.writerow(
            [number, *(getattr(span, field) for field in fields), f"'{text}" if formula else text]
        )
    return out.getvalue()
