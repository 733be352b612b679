"""Timelines for video editors: OpenTimelineIO, CMX 3600, FCPXML, and the XML that Premiere reads."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from vsum.core.analysis import VideoInfo
from vsum.core.files import write_text
from vsum.core.parallel import batched
from vsum.core.spans import Scene, Span
from vsum.export import Destination
from vsum.export.templating import render
from vsum.export.text import one_line
from vsum.media.facts import SourceFacts, source_facts

RATES = [Fraction(1000 * whole, 1001) for whole in (24, 30, 60)] + [
    Fraction(whole) for whole in (24, 25, 30, 50, 60)
]
MOST_EVENTS = 999


@dataclass(frozen=True)
class Event:
    """In frames: from the file's first, and from the timeline's."""

    name: str
    source: int
    record: int
    length: int


@dataclass(frozen=True)
class EditList:
    name: str
    video: VideoInfo
    facts: SourceFacts
    rate: Fraction
    events: list[Event]

    @property
    def path(self) -> Path:
        return Path(self.video.path)

    @property
    def frames(self) -> int:
        return max(round(self.video.duration * self.rate), *(e.source + e.length for e in self.events))

    @property
    def length(self) -> int:
        return sum(event.length for event in self.events)

    @property
    def drops(self) -> bool:
        return (
            ";" in (self.facts.timecode or "")
            and self.rate.denominator > 1
            and round(self.rate) % 30 == 0
        )

    @property
    def origin(self) -> int:
        """The source's timecode, in frames."""
        if not (match := re.fullmatch(r"(\d+):(\d+):(\d+)[:;.](\d+)", self.facts.timecode or "")):
            return 0
        hours, minutes, seconds, frames = map(int, match.groups())
        whole, minutes = round(self.rate), 60 * hours + minutes
        frames = round(frames * whole / max(1, round(self.video.frames / self.video.duration)))
        return (
            (60 * minutes + seconds) * whole
            + frames
            - self.drops * (whole // 15) * (minutes - minutes // 10)
        )

    def timecode(self, frame: int) -> str:
        rate = float(self.rate) if self.drops else round(self.rate)
        return str(otio.opentime.to_timecode(RationalTime(frame, rate), rate, self.drops))

    def seconds(self, frames: int) -> str:
        """As FCPXML writes them."""
        return f"{frames / self.rate}s"


def write_otio(to: Destination) -> list[Path]:
    return _write(to, "otio", lambda one: [_otio(one)], any_rate=True)


def write_edl(to: Destination) -> list[Path]:
    return _write(to, "edl", _edls)


def write_fcpxml(to: Destination) -> list[Path]:
    return _write(
        to, "fcpxml", lambda one: [render("fcpxml.xml", list=one, name=_printable(one.path.name))]
    )


def write_premiere(to: Destination) -> list[Path]:
    return _write(
        to, "xml", lambda one: [render("premiere.xml", list=one, name=_printable(one.path.name))]
    )


def _write(
    to: Destination, suffix: str, spell: Callable[[EditList], list[str]], any_rate: bool = False
) -> list[Path]:
    analysis, video, paths = to.analysis, to.analysis.video, []
    own = video.frames / video.duration
    # Editors know only the broadcast rates. Take one whose frames line up: 30 for 15, 25 for 12.5.
    rate = min(RATES, key=lambda r: abs(r / own / max(round(r / own), 1) - 1) + 1e-6 * r / own)
    if any_rate and abs(rate - own) > 0.01:
        rate = Fraction(own).limit_denominator(1001)
    facts = source_facts(to.footage.recording.path)
    lists: dict[str, Sequence[Span]] = {
        "shots": analysis.shots,
        "scenes": analysis.scenes,
        "summary": analysis.summary,
    }
    for kind, spans in lists.items():
        events, record = [], 0
        for number, span in enumerate(spans, 1):
            name = span.title if isinstance(span, Scene) else f"{kind.removesuffix('s')} {number}"
            source = round(span.start * rate)
            events.append(
                Event(_printable(name), source, record, max(1, round(span.end * rate) - source))
            )
            record += events[-1].length
        one = EditList(_printable(f"{Path(video.path).stem} ({kind})"), video, facts, rate, events)
        for part, text in enumerate(spell(one) if events else (), 1):
            paths.append(write_text(to.path(f"{kind}{f'-{part}' * (part > 1)}.{suffix}"), text))
    return paths


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, one_line(text)))


def _otio(one: EditList) -> str:
    rate = float(one.rate)

    def frames(start: int, length: int) -> TimeRange:
        return TimeRange(RationalTime(one.origin + start, rate), RationalTime(length, rate))

    timeline = otio.schema.Timeline(one.name, global_start_time=RationalTime(0, rate))
    for kind in ["Video"] * bool(one.video.width) + ["Audio"] * one.video.has_audio:
        track = otio.schema.Track(kind=kind)
        for event in one.events:
            media = otio.schema.ExternalReference(one.path.as_uri(), frames(0, one.frames))
            track.append(otio.schema.Clip(event.name, media, frames(event.source, event.length)))
        timeline.tracks.append(track)
    return str(otio.adapters.write_to_string(timeline))


def _edls(one: EditList) -> list[str]:
    """Event numbers have three digits, so a long list goes on in another file."""
    letters = unicodedata.normalize("NFKD", one.path.stem).upper()
    reel = re.sub(r"[^A-Z0-9]", "", letters)[:8] or "AX"
    sound = ("", "A", "AA")[min(one.facts.channels, 2)]
    tracks = {"": "V", "A": "B", "AA": "AA/V"}[sound] if one.video.width else sound
    texts = []
    for events in batched(one.events, MOST_EVENTS):
        lines = [f"TITLE: {one.name[:70]}", f"FCM: {'DROP' if one.drops else 'NON-DROP'} FRAME"]
        for number, event in enumerate(events, 1):
            starts = (one.origin + event.source, event.record)
            times = " ".join(one.timecode(start + by) for start in starts for by in (0, event.length))
            lines += ["", f"{number:03}  {reel:<8} {tracks:<5} C        {times}"]
            lines += [f"* FROM CLIP NAME: {_printable(one.path.name)}", f"* COMMENT: {event.name}"]
        texts.append("\n".join(lines) + "\n")
    return texts
