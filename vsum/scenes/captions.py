"""Titles from the picture: captions that the backbone bears out, and its own words where none is."""

import re
from collections import Counter

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.timeline import Frames
from vsum.core.words import english_tag
from vsum.footage import Footage
from vsum.footage.writing import kinds
from vsum.scenes.sightings import sightings

CAPTIONED = 6
"""The most typical moments of a scene, which the captioner describes."""
LONGEST = 8
"""Words in a title."""
_OPENING = re.compile(
    r"^(there (is|are) |this is |an? (\w+ ){0,3}?(picture|photo|image|view|shot|up) of )+"
)
_NEEDLESS_VERB = re.compile(r"\b(that )?(is|are) (?=(\w+ing|\w+ed|in|on)\b)")
_JOINTS = set(
    "in on at with and to by for from near next while that under over through as across along around "
    "behind beside inside outside above against into past".split()
)
_NEED_MORE = set("holding wearing looking sitting standing laying lying hanging using carrying".split())
_FILLERS = _JOINTS | set("a an the of is are it its his her their some front top out up down".split())


def picture_titles(footage: Footage, scenes: list[Frames]) -> list[list[tuple[str, int]]]:
    """For each scene, titles with the moment that shows each, the best first.

    The captioner knows only its training set, and would call any other animal a bear or a giraffe.
    """
    frames, kind = footage.moments.frames, kinds(footage)
    writing = np.isin(kind, ("credits", "card"))
    pictured = ~writing & ~(footage.signals.blank[frames] if footage.has("signals") else np.False_)
    seconds = np.array([_overlap(footage, scene) for scene in scenes])
    ranks = [ranked(footage, scene) for scene in scenes]
    typical = [order[pictured[order]][:CAPTIONED] for order in ranks]
    every = np.unique(np.concatenate(typical))
    phrases = dict(zip(every, map(shorten, footage.captions(frames[every])), strict=True))
    seen = sightings(footage, np.sqrt(seconds) * (pictured + 1e-6))
    titles = []
    for number, (order, own) in enumerate(zip(ranks, seconds, strict=True)):
        if own @ writing > own @ pictured:
            name = (
                "Opening titles"
                if scenes[number][0] < footage.timeline.frames / 10
                else "Titles and credits"
            )
            options = [(name, order[writing[order]][0])]
        elif not own @ pictured:
            options = [("Blank screen", order[0])]
        else:
            options = [(phrases[m], m) for m in _by_agreement(phrases, typical[number], own)[:3]]
            if seen:
                options = [option for option in options if seen[number].bears_out(option[0])]
                options += seen[number].titles(order[pictured[order]])
        titles.append(options)
    return titles


def _by_agreement(phrases: dict[int, str], moments: Array, seconds: Array) -> Array:
    """The moments in another order: first those whose words the others share."""
    words = {moment: set(phrases[moment].lower().split()) - _FILLERS for moment in moments}
    support: Counter[str] = Counter()
    for moment in moments:
        support.update(dict.fromkeys(words[moment], np.sqrt(seconds[moment])))
    agreement = [sum(support[word] for word in words[m]) / (len(words[m]) + 1) for m in moments]
    return moments[np.argsort(-np.array(agreement) * np.linspace(1, 0.5, len(moments)), kind="stable")]


def shorten(caption: str) -> str:
    """Drop an empty opening, and stop between phrases before it repeats a word or runs long."""
    words = _NEEDLESS_VERB.sub("", _OPENING.sub("", caption)).split()
    repeat = next((i for i, w in enumerate(words) if w not in _FILLERS and w in words[:i]), len(words))
    if (limit := min(repeat, LONGEST)) < len(words):
        joints = [i for i in range(2, len(words)) if words[i] in _JOINTS]
        words = words[: max((i for i in joints if i <= limit), default=min(joints, default=len(words)))]
    while len(words) > 1 and (words[-1] in _FILLERS or _dangles(words)):
        words.pop()
    return " ".join(words).capitalize() or "Scene"


def _dangles(words: list[str]) -> bool:
    """As in "a car parked", and in "walking across a snow covered"; "a dog sleeping" is whole."""
    tag = english_tag(words[-1])
    return tag in ("JJ", "VBN", "VBD", "RB") or (tag == "VBG" and words[-1] in _NEED_MORE)


def _overlap(footage: Footage, scene: Frames) -> Array:
    """The seconds that each moment spends in the scene."""
    return np.diff(footage.timeline.times[footage.moments.spans.clip(*scene)])[:, 0]


def ranked(footage: Footage, scene: Frames) -> Array:
    """The scene's moments, the most typical first."""
    spans = footage.moments.spans
    inside = np.flatnonzero((spans[:, 0] < scene[1]) & (spans[:, 1] > scene[0]))
    features = unit(footage.features(footage.moments.frames)[inside])
    return inside[np.argsort(-features @ (_overlap(footage, scene)[inside] @ features), kind="stable")]
