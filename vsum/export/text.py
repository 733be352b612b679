"""Chapters and spreadsheets."""

import csv
import html
import io
from collections.abc import Sequence
from pathlib import Path

from vsum.core.files import write_text
from vsum.core.spans import Scene, Span
from vsum.core.timeline import clock
from vsum.export import Destination

SHORTEST_YOUTUBE_CHAPTER = 10


def one_line(text: str) -> str:
    return " ".join(text.split())


def write_chapters(to: Destination) -> list[Path]:
    scenes = to.analysis.scenes
    cues = (
        f"\n{number}\n{_timestamp(s.start)} --> {_timestamp(s.end)}\n"
        f"{html.escape(one_line(s.title), quote=False)}\n"
        for number, s in enumerate(scenes, 1)
    )
    return [
        write_text(to.path("chapters.vtt"), "WEBVTT\n" + "".join(cues)),
        write_text(to.path("chapters.txt"), _youtube(scenes)),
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


def _timestamp(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


def _youtube(scenes: Sequence[Scene]) -> str:
    """YouTube ignores a list with a short chapter, so such a scene joins its neighbour."""
    groups: list[list[Scene]] = []
    for scene in scenes:
        start = int(scene.start)
        if (
            groups
            and min(start - int(groups[-1][0].start), scenes[-1].end - start) < SHORTEST_YOUTUBE_CHAPTER
        ):
            groups[-1].append(scene)
        else:
            groups.append([scene])
    return "".join(
        f"{clock(g[0].start)} {one_line(max(g, key=lambda s: s.duration).title)}\n" for g in groups
    )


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
