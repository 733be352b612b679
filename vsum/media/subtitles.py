"""Subtitles beside a video or inside it, as people save them."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

import av
import charset_normalizer
import pysubs2
from av.stream import Disposition

from vsum.core.errors import VsumError, first_line, require
from vsum.core.transcript import Line
from vsum.media.source import RECORDING_SUFFIXES, open_container, packets

SUBTITLE_SUFFIXES = frozenset({".srt", ".vtt", ".ass", ".ssa"})
MAX_BYTES = 20 << 20
SLOWEST = 0.5
"""Seconds a letter. A cue that stays longer was left on screen, and is not still being said."""

_TIME = r"(?:(\d+):)?(\d+):(\d+)(?:[.,](\d+))?"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-+>[ \t]*{_TIME}.*$", re.MULTILINE)
_VTT_BLOCK = re.compile(
    r"^(NOTE|STYLE|REGION)\b.*?(\n\n|\Z)|(?<=\n\n)[^\n]+\n(?=[^\n]*-->)", re.M | re.S
)
_MARKUP = re.compile(r"</?(?:[biucv]|font|lang|ruby|rt)\b[^>]*>|<\d[\d:.]+>")
# Sounds, songs and the marks of a new speaker.
_UNSPOKEN = re.compile(r"\[[^]]*]|^\([^)]*\)$|\([A-Z ]+\)|[♪♫][^♪♫]*[♪♫]?|^(?:-|>>)+ *")
_LOOKALIKES = str.maketrans("<>{}", "\u2039\u203a()")


def sidecars(video: Path) -> list[Path]:
    """NAME.srt, NAME.en.vtt and the like, but not those of NAME.part2.mp4, nor forced ones."""
    prefix, names = (
        f"{video.stem}.".casefold(),
        _listing(video.parent.absolute(), video.parent.stat().st_mtime_ns),
    )
    following = (names[place] for place in range(bisect_left(names, (prefix, "")), len(names)))
    near = [video.with_name(name) for _, name in takewhile(lambda n: n[0].startswith(prefix), following)]
    others = tuple(
        f"{p.stem}."
        for p in near
        if p.suffix.lower() in RECORDING_SUFFIXES and len(p.stem) > len(video.stem)
    )
    return [
        path
        for path in near
        if path.suffix.lower() in SUBTITLE_SUFFIXES
        and not path.name.startswith(others)
        and not {"forced", "chapters"} & set(path.name[len(prefix) :].lower().split("."))
    ]


@lru_cache(maxsize=8)
def _listing(folder: Path, _version: int) -> list[tuple[str, str]]:
    """Once for a folder of thousands of videos."""
    return sorted((path.name.casefold(), path.name) for path in folder.iterdir())


def read_subtitles(path: Path) -> list[Line]:
    require(path.is_file(), f"{path}: no such file")
    require(
        path.stat().st_size <= MAX_BYTES, f"{path}: over {MAX_BYTES >> 20} MB, too large for subtitles"
    )
    try:
        text = str(charset_normalizer.from_path(path).best() or "")
        text = "\n".join(text.lstrip("\ufeff").splitlines()) + "\n"
        if _TIMING.search(text):  # SubRip and WebVTT differ only in what is taken out here
            text = _VTT_BLOCK.sub("", text) if text.startswith("WEBVTT") else text
            events = pysubs2.SSAFile.from_string(_TIMING.sub(_regular, text), "srt", keep_html_tags=True)
        else:
            events = pysubs2.SSAFile.from_string(text)
    except (OSError, ValueError, LookupError, pysubs2.Pysubs2Error) as error:
        raise VsumError(f"{path}: not readable as subtitles ({first_line(error)})") from error
    cues = _spoken(events)
    require(cues, f"{path}: no spoken lines in it")
    return cues


def embedded(video: Path) -> list[list[Line]]:
    """The tracks of text. Times are on the file's own clock."""
    with open_container(video) as container:
        tracks: list[Any] = [
            track
            for track in container.streams.subtitles
            if track.codec_context is not None and not track.disposition & Disposition.forced
        ]
        events: dict[int, list[pysubs2.SSAEvent]] = {track.index: [] for track in tracks}
        for packet in packets(container, *tracks) if tracks else ():
            try:
                parts: list[Any] = packet.decode()
            except av.FFmpegError:
                continue
            for part in (part for part in parts if part.type == b"ass" and packet.pts is not None):
                start, length = (
                    round(1000 * (t or 0) * packet.time_base) for t in (packet.pts, packet.duration)
                )
                text = part.ass.decode(errors="replace").split(",", 8)[-1]
                events[packet.stream.index].append(pysubs2.SSAEvent(start, start + length, text))
    return list(filter(None, map(_spoken, events.values())))


def _regular(timing: re.Match[str]) -> str:
    """pysubs2 refuses times such as 00:0:05."""
    times = (timing.groups("0")[:4], timing.groups("0")[4:])
    return " --> ".join(f"{h:0>2}:{m:0>2}:{s:0>2},{fraction[:3]:0<3}" for h, m, s, fraction in times)


def _spoken(events: Iterable[pysubs2.SSAEvent]) -> list[Line]:
    cues: list[Line] = []
    shown: list[str] = []
    shown_until = 0
    for event in sorted((e for e in events if e.is_text), key=lambda event: event.start):
        plain = html.unescape(_MARKUP.sub("", event.plaintext))
        lines = list(
            filter(None, (_UNSPOKEN.sub("", line.strip()).strip() for line in plain.split("\n")))
        )
        # Rolling captions begin with the lines that the cue before them ended in.
        rolled = (n for n in range(len(lines), 0, -1) if lines[:n] == shown[-n:])
        repeated = next(rolled, 0) if event.start - shown_until < 50 else 0
        shown, shown_until = lines, event.end
        if text := " ".join(" ".join(lines[repeated:]).split()):
            start = event.start / 1000
            if cues and cues[-1].start < start < cues[-1].end:
                cues[-1] = Line(cues[-1].start, start, cues[-1].text)
            cues.append(
                Line(start, min(max(event.end / 1000, start), start + 5 + SLOWEST * len(text)), text)
            )
    return cues


def format_subtitles(lines: Iterable[Line], kind: Literal["srt", "vtt"]) -> str:
    """Nothing in the text can act as markup or as a cue's timing."""

    def stamp(seconds: float) -> str:
        whole, thousandths = divmod(round(seconds * 1000), 1000)
        mark = "." if kind == "vtt" else ","
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{thousandths:03}"

    def plain(text: str) -> str:
        text = "\n".join(filter(None, (" ".join(row.split()) for row in text.split("\n"))))
        # SubRip has no escapes, so signs that look alike stand in.
        return html.escape(text, quote=False) if kind == "vtt" else text.translate(_LOOKALIKES)

    cues = (
        f"{n}\n{stamp(c.start)} --> {stamp(c.end)}\n{plain(c.text)}\n" for n, c in enumerate(lines, 1)
    )
    return "\n".join(["WEBVTT\n"] * (kind == "vtt") + list(cues))
