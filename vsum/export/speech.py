"""Subtitles, and notes to read in place of watching."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vsum.core.analysis import Findings
from vsum.core.files import write_bytes, write_text
from vsum.core.timeline import clock
from vsum.core.transcript import Line, cues_of
from vsum.export import Destination
from vsum.export.text import one_line
from vsum.media.subtitles import format_subtitles

ROW = 42
"""Letters in a subtitle's row, of which it has two."""


def write_subtitles(to: Destination) -> list[Path]:
    cues = [
        replace(
            cue, text=textwrap.fill(cue.text, max(ROW, len(cue.text) // 2 + 8), break_long_words=False)
        )
        for sentence in to.analysis.transcript
        for cue in cues_of(sentence, 2 * ROW - 8)
    ]
    return [
        write_text(to.path(f"{stem}.{kind}"), format_subtitles(own, kind))
        for stem, own in (("subtitles", cues), ("summary", list(_retimed(cues, to.analysis))))
        for kind in ("srt", "vtt")
        if own
    ]


def write_notes(to: Destination) -> list[Path]:
    analysis, paths = to.analysis, []
    lines = [f"# {_literal(Path(analysis.video.path).stem)}"]
    for number, scene in enumerate(analysis.scenes, 1):
        lines.append(f"## {clock(scene.start)} {_literal(scene.title)}")
        if to.pictured:
            name = f"notes/scene-{number:04}.jpg"
            paths.append(write_bytes(to.path(name), to.pictured.previews([scene.keyframe])[0]))
            lines.append(f"![]({name})")
        key = [
            f"- {clock(line.start)} {_literal(line.text)}"
            for line in analysis.transcript
            if scene.start <= (middle := (line.start + line.end) / 2) < scene.end
            and line.text not in scene.description
            and any(clip.start <= middle < clip.end for clip in analysis.summary)
        ]
        lines += filter(None, [_literal(scene.description), "\n".join(key)])
    return [write_text(to.path("notes.md"), "\n\n".join(lines) + "\n"), *paths]


def _retimed(cues: list[Line], analysis: Findings) -> Iterator[Line]:
    """On the summary's clock: the cues that lie mostly in one of its clips."""
    elapsed = 0.0
    for clip in analysis.summary:
        for cue in cues:
            start, end = max(cue.start, clip.start), min(cue.end, clip.end)
            if end - start > (cue.end - cue.start) / 2:
                yield Line(elapsed + start - clip.start, elapsed + end - clip.start, cue.text)
        elapsed += clip.duration


def _literal(text: str) -> str:
    """So that Markdown shows it as it is."""
    escaped = re.sub(r"[\\`*_\[\]#|~$]|^[-+=]|(?<=^\d)[.)]", r"\\\g<0>", one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
