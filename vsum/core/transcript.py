"""What is said, and how timed words become sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

LONGEST_SENTENCE = 30.0
"""Seconds. Speech that comes without punctuation is split at its longest pauses."""
LONG_PAUSE = 2.0

_ADDRESS = re.compile(r"(\w+://|www\.)\S+")
_FULL_STOP = re.compile(r"""[.!?…。！？؟।॥]["'”’»)\]」]*$""")
_ABBREVIATION = re.compile(r"\W*(Mr|Mrs|Ms|Dr|Prof|St|Sr|Sra|Mme|vs|e\.g|i\.e|[A-HJ-Z](\.[A-Z])*)\.")
_UNSPACED = "\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+(?: [?!:;»]+(?=\s|$))?")


@dataclass(frozen=True)
class Line:
    """Text that is said or shown from `start` to `end` seconds: a word, a subtitle or a sentence."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Transcript:
    sentences: list[Line]
    language: str | None = None
    """An ISO 639 code; None where nothing is said."""


def sentences_in(cues: Sequence[Line]) -> list[Line]:
    """Subtitles often leave a full stop out, so a common word with a capital starts a sentence too."""
    common = {word for cue in cues for word in re.findall(r"\w\w+", cue.text) if word.islower()}
    passages: list[list[Line]] = [[]]
    for cue in cues:
        first = re.split(r"\W", cue.text)[0]
        open_ended = passages[-1] and passages[-1][-1].text[-1].isalnum()
        if _ADDRESS.fullmatch(cue.text):  # shown, not said, so no part of a sentence
            passages += [_words_of(cue), []]
            continue
        if open_ended and first.istitle() and first.lower() in common:
            passages.append([])
        passages[-1] += _words_of(cue)
    return [sentence for words in passages for sentence in sentences_of(words)]


def cues_of(sentence: Line, letters: int) -> list[Line]:
    """In even parts of at most about this many letters."""
    words, parts = _words_of(sentence), -(-len(sentence.text) // letters)
    pace = (sentence.end - sentence.start) / parts or 1
    groups = (list(g) for _, g in groupby(words, lambda word: int((word.start - sentence.start) / pace)))
    return [Line(g[0].start, g[-1].end, "".join(word.text for word in g).strip()) for g in groups]


def _words_of(cue: Line) -> list[Line]:
    """A subtitle's words, timed by their share of its letters. Each keeps the space before it."""
    text = f" {cue.text}"
    edges = [0, *(match.end() for match in _WORD.finditer(text))]
    pace = (cue.end - cue.start) / len(text)
    return [Line(cue.start + a * pace, cue.start + b * pace, text[a:b]) for a, b in pairwise(edges)]


def sentences_of(words: Sequence[Line]) -> list[Line]:
    """Words come in order, each with the space before it."""
    breaks = [place for place, pair in enumerate(pairwise(words), 1) if _ends_sentence(*pair)]
    runs = (words[a:b] for a, b in pairwise([0, *breaks, len(words)]) if a < b)
    sentences: list[Line] = []
    for part in (part for run in runs for part in _short_enough(run)):
        text = " ".join("".join(word.text for word in part).split())
        start = max(part[0].start, sentences[-1].end if sentences else 0)
        if any(map(str.isalnum, text)):
            sentences.append(Line(round(start, 3), round(max(part[-1].end, start), 3), text))
    return sentences


def _ends_sentence(word: Line, following: Line) -> bool:
    text = word.text.strip()
    stops = _FULL_STOP.search(text) and not _ABBREVIATION.fullmatch(text)
    goes_on = following.text.strip()[:1].islower() and following.start - word.end < 0.3
    return bool(stops and not goes_on) or following.start - word.end > LONG_PAUSE


def _short_enough(words: Sequence[Line]) -> Iterator[Sequence[Line]]:
    if len(words) < 4 or words[-1].end - words[0].start <= LONGEST_SENTENCE:
        yield words
        return

    def pause(place: int) -> tuple[float, float]:
        comma = words[place - 1].text.endswith((",", ";", ":", "."))
        return round(words[place].start - words[place - 1].end + comma, 1), -abs(place - len(words) / 2)

    split = max(range(len(words) // 4, 3 * len(words) // 4 + 1), key=pause)
    yield from _short_enough(words[:split])
    yield from _short_enough(words[split:])
