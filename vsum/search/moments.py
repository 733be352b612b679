"""How well a query fits what is seen, said and written, and the events that it finds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from vsum.core.arrays import Array, moving_mean, unit
from vsum.core.errors import require
from vsum.core.spans import Match
from vsum.core.transcript import Line
from vsum.core.words import is_english, rarity, stop_words, words_in
from vsum.encoders.semantics import Semantics
from vsum.footage import Footage
from vsum.search.tracks import Seen, language_of, lines_in, seen_in

MATCHES = 5
FITS = 0.5
"""Scores run from 0 to 1, and below this nothing is found."""
# The values that score 0.5. The first was chosen on MSR-VTT's validation clips.
SENTENCE_TO_PICTURE, PICTURE_TO_PICTURE, SENTENCE_TO_SENTENCE = 1.55, 0.75, 0.5
SAME_SUBJECT = 0.7
"""The cosine between neighbouring frames below which an event cannot go on."""
SHORTEST_EVENT = 7.0
"""Seconds, unless the subject changes sooner. One frame in two seconds cannot place an event closer."""


@dataclass(frozen=True)
class Found:
    start: float
    end: float
    score: float
    keyframe: int | None = None
    text: str = ""


@dataclass(frozen=True, eq=False)
class Query:
    """A sentence, or the path of a picture."""

    given: str | Path
    semantics: Semantics

    def __post_init__(self) -> None:
        require(isinstance(self.given, Path) or words_in(self.given), "the query holds no words")

    @cached_property
    def words(self) -> set[str]:
        words = set() if isinstance(self.given, Path) else set(words_in(self.given))
        return words - stop_words("en")

    @cached_property
    def vector(self) -> Array | None:
        if isinstance(self.given, Path):
            return unit(self.semantics.picture(self.given))
        # The backbone finds gibberish in any picture with writing or noise in it.
        return unit(self.semantics.sentence(self.given)) if any(map(is_english, self.words)) else None

    def lead(self, seen: Seen) -> Array:
        """For each sample, the logit of its score."""
        if self.vector is None:
            return np.full(len(seen.codes), -9.0)
        cosines = seen.cosines(self.vector)
        if isinstance(self.given, Path):
            return (cosines - PICTURE_TO_PICTURE) / 0.07
        return (cosines - seen.usual) / seen.spread - SENTENCE_TO_PICTURE

    def meaning(self, language: str) -> Array:
        return self.semantics.meaning(str(self.given), language)

    def in_line(self, line: Line, cosine: float) -> Found:
        """By meaning; or by its very words, so that names and rare words are found."""
        score = _score((cosine - SENTENCE_TO_SENTENCE) / 0.08)
        weights = {word: 0.3 + rarity(word, "en") ** 2 for word in self.words}
        rows = {
            row: sum(weights[w] for w in self.words if _holds(row, w)) for row in line.text.split("\n")
        }
        share = sum(weights[w] for w in self.words if _holds(line.text, w)) / sum(weights.values())
        if share > 0.7:
            score = max(score, 0.5 + share * (0.25 + min(sum(weights.values()), 9) / 45) + cosine / 25)
        return Found(line.start, line.end, score, text=max(rows, key=rows.__getitem__))


def events(seen: Seen, lead: Array) -> Iterator[Found]:
    """The best first. Each grows from a peak for as long as the fit and the subject hold."""
    steady = (lead + moving_mean(lead, 1)) / 2
    free, typical = np.ones(len(lead), bool), float(np.median(lead))

    def grown(first: int, last: int, least: float, seconds: float) -> tuple[int, int]:
        while True:
            sides = [(first - 1, first - 1), (last + 1, last)]
            open_ = [
                s
                for s, joint in sides
                if 0 <= s < len(lead) and free[s] and seen.continuity[joint] > SAME_SUBJECT
            ]
            side = max(open_, key=steady.__getitem__, default=None)
            if side is None or (
                steady[side] < least and seen.spans[last, 1] - seen.spans[first, 0] >= seconds
            ):
                return first, last
            first, last = min(first, side), max(last, side)

    for peak in np.argsort(-np.maximum(steady, lead - 0.3), kind="stable"):
        if free[peak]:
            first, last = grown(
                peak, peak, steady[peak] - max(0.3 * (steady[peak] - typical), 0.15), SHORTEST_EVENT
            )
            score = _score(lead[first : last + 1].max())
            yield Found(
                float(seen.spans[first, 0]), float(seen.spans[last, 1]), score, int(seen.frames[peak])
            )
            first, last = grown(first, last, 0, 0)  # what still fits around it is the same event
            free[first : last + 1] = False


def distinct(found: Iterable[Found]) -> list[Found]:
    """The best first, without those that overlap a better one."""
    kept: list[Found] = []
    for one in sorted(found, key=lambda one: -one.score):
        if all(min(one.end, other.end) - max(one.start, other.start) <= 0 for other in kept):
            kept.append(one)
    return kept


def search_footage(footage: Footage, text: str, least: float = FITS) -> tuple[list[Match], Array]:
    """One video's best moments, and from 0 to 1 how well each frame fits. All 0 if nothing does."""
    query, timeline = Query(text, footage.semantics), footage.timeline
    found, fit = list[Found](), np.zeros(timeline.frames)
    if seen := seen_in(footage):
        lead = query.lead(seen)
        found += islice(events(seen, lead), MATCHES)
        if _score(lead.max()) >= least:
            typical = min(float(np.median(lead)), float(lead.mean()))
            share = np.clip((lead - typical) / (lead.max() - typical + 1e-6), 0, 1) ** 2
            fit = share[np.searchsorted(seen.spans[:, 0], timeline.times[:-1], side="right") - 1]
    lines, vectors = lines_in(footage)
    if lines and query.words:
        meaning = query.meaning(language_of(footage))
        for one in map(query.in_line, lines, (vectors @ meaning).tolist()):
            if one.score >= least:
                found.append(one)
                frames = slice(*timeline.edge_before([one.start, one.end]))
                fit[frames] = np.maximum(fit[frames], min(1.0, one.score + 0.2))
    matches = []
    for one in distinct(one for one in found if one.score >= least)[:MATCHES]:
        first = int(timeline.frame_at(one.start))
        last = max(int(timeline.edge_before(one.end)), first + 1)
        keyframe = (first + last) // 2 if one.keyframe is None else one.keyframe
        matches.append(
            Match.of(
                timeline, (first, last), keyframe=keyframe, score=round(one.score, 4), text=one.text
            )
        )
    return matches, fit


def _score(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))


def _holds(text: str, word: str) -> bool:
    """As a whole word, but for its plural or possessive; anywhere, in a script with no spaces."""
    own = words_in(text)
    return (
        word in own or f"{word}s" in own or f"{word}'s" in own or (word[0] > "\u2e7f" and word in text)
    )
