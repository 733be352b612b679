"""Naming scenes."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.timeline import Frames
from vsum.footage import Footage
from vsum.footage.talk import Talk
from vsum.scenes.captions import picture_titles, ranked
from vsum.scenes.keyphrases import Passage, capital, keyphrase_titles

Option = tuple[str, int | None]
"""A title, and the frame that shows it."""
SHOWN = 0.25
"""The share of a scene for which a heading must be on screen, unless it opens a spoken one."""


class Titler(Protocol):
    def __call__(self, footage: Footage, scenes: list[Frames]) -> list[tuple[str, int]]:
        """A title and a keyframe for each scene."""


@dataclass(frozen=True)
class NumberedTitles:
    def __call__(self, footage: Footage, scenes: list[Frames]) -> list[tuple[str, int]]:
        return [(f"Scene {n}", _keyframe(footage, scene)) for n, scene in enumerate(scenes, 1)]


@dataclass(frozen=True)
class ContentTitles:
    """A slide's heading; or else key phrases, where speech carries the scene; or else what is seen."""

    def __call__(self, footage: Footage, scenes: list[Frames]) -> list[tuple[str, int]]:
        times, talk = footage.timeline.times[np.array(scenes)], footage.talk
        blind = not footage.has("features")
        spoken = [
            bool(talk and (blind or talk.carries(np.linspace(*span)).mean() > 0.5)) for span in times
        ]
        options = [
            _headings(footage, span[0], span[1], said) for span, said in zip(times, spoken, strict=True)
        ]
        if talk and any(spoken):
            for own, said, phrases in zip(options, spoken, _spoken_titles(talk, times), strict=True):
                own += [(phrase, None) for phrase in phrases if said]
        if not blind and not all(options):
            for own, seen in zip(options, picture_titles(footage, scenes), strict=True):
                own += [(title, int(footage.moments.frames[moment])) for title, moment in seen]
        return [
            (title, _keyframe(footage, scene, frame))
            for scene, (title, frame) in zip(scenes, _distinct(options), strict=True)
        ]


def _distinct(options: list[list[Option]]) -> list[Option]:
    """Each scene's best title that is still free. Scenes with little choice go first."""
    chosen, taken = dict[int, Option](), set[str]()
    for place, own in sorted(enumerate(options), key=lambda scene: min(len(scene[1]), 4)):
        chosen[place] = min(
            own, key=lambda o: o[0].casefold() in taken, default=(f"Scene {place + 1}", None)
        )
        taken.add(chosen[place][0].casefold())
    titles, used = [], Counter[str]()
    for _, (title, frame) in sorted(chosen.items()):
        used[title.casefold()] += 1
        titles.append((f"{title} ({count})" if (count := used[title.casefold()]) > 1 else title, frame))
    return titles


def _headings(footage: Footage, start: float, end: float, spoken: bool) -> list[Option]:
    seconds, frames = defaultdict[str, float](float), dict[str, int]()
    for text in footage.screen_text:
        if text.heading and (shown := min(text.end, end) - max(text.start, start)) > 1:
            opens = spoken and abs(text.start - start) < 5
            heading = capital(
                text.heading.lower() if text.heading.isupper() and " " in text.heading else text.heading
            )
            seconds[heading] += shown + opens * SHOWN * (end - start)
            frames.setdefault(
                heading, int(footage.timeline.frame_at(max(text.start, start) + shown / 2))
            )
    longest = sorted(seconds, key=seconds.__getitem__, reverse=True)
    return [(text, frames[text]) for text in longest if seconds[text] >= SHOWN * (end - start)]


def _spoken_titles(talk: Talk, times: Array) -> list[list[str]]:
    passages = []
    for start, end in times:
        inside = talk.within(start, end)
        # A topic is named as it opens.
        weights = talk.weights[inside] * (1 + 2 * np.exp(-np.arange(len(inside)) / 4))
        passages.append(
            Passage([talk.sentences[i].text for i in inside], unit(weights @ talk.vectors[inside]))
        )
    titles = keyphrase_titles(passages, talk.language, talk.embed)
    idle = 0.15 if end - start < talk.duration / 8 else 0.5
    if talk.language == "en" and len(inside) and talk.asides[inside].mean() > idle:
        titles[-1].insert(0, "Outro")
    return titles


def _keyframe(footage: Footage, scene: Frames, frame: int | None = None) -> int:
    """The given frame, or else the scene's most typical one."""
    if frame is None and footage.has("features"):
        frame = footage.moments.frames[ranked(footage, scene)[0]]
    return int(np.clip(frame or 0, scene[0], scene[1] - 1))
