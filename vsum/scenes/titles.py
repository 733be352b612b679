"""Naming scenes."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.timeline import Frames
from vsum.footage import Footage
from vsum.footage.writing import credits
from vsum.scenes.sightings import sightings

LONGEST = 8
"""Words in a title."""
_OPENING = re.compile(
    r"^(there (is|are) |this is |an? (\w+ ){0,3}?(picture|photo|image|view|shot|up) of )+"
)
_NEEDLESS_VERB = re.compile(r"\b(that )?(is|are) (?=\w+(ing|ed)\b)")
_JOINTS = set("in on at with and to by for from near next while that under over through as".split())
_FILLERS = _JOINTS | set("a an the of is are it its his her their some front top out up down".split())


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
    """A typical caption that the backbone bears out, or else the backbone's own words for the scene.

    The captioner knows only its training set, and would call any other animal a bear or a giraffe.
    """

    def __call__(self, footage: Footage, scenes: list[Frames]) -> list[tuple[str, int]]:
        frames = footage.moments.frames
        phrases = [shorten(caption) for caption in footage.captions(frames)]
        writing = credits(footage) > 0.5
        pictured = ~writing & ~(footage.signals.blank[frames] if footage.has("signals") else np.False_)
        seen = sightings(
            footage, np.sqrt([_overlap(footage, scene) for scene in scenes]) * (pictured + 1e-6)
        )

        titles: list[tuple[str, int]] = []
        for number, scene in enumerate(scenes):
            ranked, seconds = _ranked(footage, scene), _overlap(footage, scene)
            if seconds @ writing > seconds @ pictured:
                options = [("Titles and credits", ranked[writing[ranked]][0])]
            elif not seconds @ pictured:
                options = [("Blank screen", ranked[0])]
            else:
                ranked = ranked[pictured[ranked]]
                options = [(phrases[m], m) for m in _by_agreement(phrases, ranked, seconds)[:3]]
                if seen:
                    options = [option for option in options if seen[number].bears_out(option[0])]
                    options += seen[number].titles(ranked)
            recent = [title for title, _ in titles[-2:]]
            title, moment = min(options, key=lambda o: (o[0] in recent[-1:], o[0] in recent))
            titles.append(
                (title + ", continued" * (title in recent[-1:]), _frame_in(scene, frames[moment]))
            )
        return titles


def _by_agreement(phrases: list[str], ranked: Array, seconds: Array) -> Array:
    """The moments in another order: first those whose words the others share."""
    words = {moment: set(phrases[moment].lower().split()) - _FILLERS for moment in ranked}
    support: Counter[str] = Counter()
    for moment in ranked:
        support.update(dict.fromkeys(words[moment], np.sqrt(seconds[moment])))
    agreement = [sum(support[word] for word in words[m]) / (len(words[m]) + 1) for m in ranked]
    return ranked[np.argsort(-np.array(agreement) * np.linspace(1, 0.5, len(ranked)), kind="stable")]


def shorten(caption: str) -> str:
    """Drop an empty opening, and stop between phrases before it repeats a word or runs long."""
    words = _NEEDLESS_VERB.sub("", _OPENING.sub("", caption)).split()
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
