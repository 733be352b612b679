"""What is written on the screen, and which of it is a heading."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from vsum.core.transcript import Line
from vsum.encoders.ocr import TextBox

_NO_HEADING = re.compile(r"^[-•·*>]|[@$©=\\]|://|www\.|\.(com|org|net|pdf)\b")
LONGEST_HEADING = 70


@dataclass(frozen=True)
class ScreenText(Line):
    """All that one moment shows, without what is always there."""

    heading: str | None = None


def screen_texts(readings: Sequence[tuple[float, float, str, list[TextBox]]]) -> list[ScreenText]:
    """From each moment's start, end, kind and lines. Neighbours that show the same become one."""
    fixed = _always_there([lines for *_, lines in readings])
    texts: list[ScreenText] = []
    for start, end, kind, lines in readings:
        own = [line for line in lines if _gist(line) not in fixed]
        text = "\n".join(line.text for line in own)
        if texts and (texts[-1].end, texts[-1].text) == (start, text):
            start = texts.pop().start
        if text:
            texts.append(ScreenText(start, end, text, _heading(own, kind)))
    return texts


def _gist(line: TextBox) -> tuple[str, int]:
    """Its letters and its rough place, which is what two readings of one line agree on."""
    return re.sub(r"\W", "", line.text).casefold(), round(3 * line.top)


def _always_there(readings: Sequence[list[TextBox]]) -> set[tuple[str, int]]:
    """Logos, footers and menus: on most screens, from the first ones to the last."""
    seen = [set(map(_gist, lines)) for lines in readings if lines]
    counts, third = Counter(gist for gists in seen for gist in gists), len(seen) // 3
    throughout = set().union(*seen[:third]) & set().union(*seen[len(seen) - third :])
    return {gist for gist in throughout if counts[gist] >= max(3, 0.6 * len(seen))}


def _heading(lines: list[TextBox], kind: str) -> str | None:
    """The topmost of the tallest lines, with what continues it beside it or right below."""
    usual = median(line.height for line in lines)
    lines = [
        line
        for line in lines
        if sum(map(str.isalpha, line.text)) > 1 and not _NO_HEADING.search(line.text)
    ]
    if not lines or kind == "credits":
        return None
    tall = [line for line in lines if line.height > 0.82 * max(line.height for line in lines)]
    first = min(tall, key=lambda line: line.top)
    parts = sorted(
        (line for line in tall if line.top - first.top < first.height / 2), key=lambda line: line.left
    )
    below = [line for line in tall if line not in parts]
    if len(below) == 1 and below[0].top - first.top < 1.4 * first.height:
        parts += below
    heading = " ".join(part.text for part in parts)
    large = first.top < 0.6 and first.height > 0.035
    stands_out = kind in ("slide", "card") or first.height > 1.3 * usual
    return heading if large and stands_out and len(heading) <= LONGEST_HEADING else None
