"""Naming scenes."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vsum.arrays import Array, unit
from vsum.footage import Footage
from vsum.summary.importance import credits
from vsum.timeline import Frames

LONGEST = 8
"""Words in a title."""
_OPENING = re.compile(
    r"^(there (is|are) |this is |an? (\w+ ){0,3}?(picture|photo|image|view|shot|up) of )+"
)
_JOINTS = set("in on at with and of to by for from near next while that under over through as".split())
_FILLERS = _JOINTS | set("a an the is are it its his her their some front top".split())


class Titler(Protocol):
    def __call__(self, footage: Footage, scenes: list[Frames]) -> list[tuple[str, int]]:
        """A title and a keyframe for each scene."""


@dataclass(frozen=True)
class NumberedTitles:
    def __call__(self, footage: Footage, scenes: list[Frames]) -> list[tuple[str, int]]:
        return [
            (f"Scene {number}", _frame_in(scene, footage.moments.frames[_ranked(footage, scene)[0]]))
            for number, scene in enumerate(scenes, 1)
        ]


@dataclass(frozen=True)
class CaptionTitles:
    """The caption of a typical moment that agrees most with the scene's other captions."""

    def __call__(self, footage: Footage, scenes: list[Frames]) -> list[tuple[str, int]]:
        frames = footage.moments.frames
        phrases = [shorten(caption) for caption in footage.captions(frames)]
        words = [set(phrase.lower().split()) - _FILLERS for phrase in phrases]
        everywhere = Counter(word for group in words for word in group)
        for moment in np.flatnonzero(credits(footage) > 0.5):
            phrases[moment], words[moment] = "Titles and credits", {"credits"}
        for moment in np.flatnonzero(footage.signals.blank[frames] if footage.signals else []):
            phrases[moment], words[moment] = "Blank screen", set()

        titles: list[tuple[str, int]] = []
        for scene in scenes:
            ranked = _ranked(footage, scene)
            seconds = _overlap(footage, scene)[ranked]
            support: Counter[str] = Counter()
            for moment, weight in zip(ranked, np.sqrt(seconds), strict=True):
                # A word that the whole film uses says little about this scene.
                support.update({word: weight / np.sqrt(1 + everywhere[word]) for word in words[moment]})
            agreement = [sum(support[w] for w in words[m]) / (len(words[m]) + 1) for m in ranked]
            order = ranked[
                np.argsort(-np.array(agreement) * np.linspace(1, 0.5, len(ranked)), kind="stable")
            ]
            last = titles[-1][0] if titles else ""
            fresh = [m for m in order[:3] if phrases[m] != last and words[m]]
            moment = (fresh or order)[0]
            title = phrases[moment] if phrases[moment] != last else f"{last}, continued"
            titles.append((title, _frame_in(scene, frames[moment])))
        return titles


def shorten(caption: str) -> str:
    """Drop an empty opening, and stop between phrases before it repeats a word or runs long."""
    words = _OPENING.sub("", caption).split()
    repeat = next((i for i, w in enumerate(words) if w not in _FILLERS and w in words[:i]), len(words))
    if (limit := min(repeat, LONGEST)) < len(words):
        words = words[: max((i for i in range(2, limit + 1) if words[i] in _JOINTS), default=limit)]
    while len(words) > 1 and words[-1] in _FILLERS:
        words.pop()
    return " ".join(words).capitalize() or "Scene"


def _overlap(footage: Footage, scene: Frames) -> Array:
    """The seconds that each moment spends in the scene."""
    return np.diff(footage.timeline.times[footage.moments.spans.clip(*scene)])[:, 0]


def _ranked(footage: Footage, scene: Frames) -> Array:
    """The scene's moments, the most typical first."""
    spans = footage.moments.spans
    inside = np.flatnonzero((spans[:, 0] < scene[1]) & (spans[:, 1] > scene[0]))
    features = unit(footage.features(footage.moments.frames)[inside])
    return inside[np.argsort(-features @ (_overlap(footage, scene)[inside] @ features), kind="stable")]


def _frame_in(scene: Frames, frame: int) -> int:
    return int(np.clip(frame, scene[0], scene[1] - 1))
