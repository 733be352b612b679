"""What the backbone itself sees in a scene: a check on captions, and words for when they fail it."""

from dataclasses import dataclass

import numpy as np

from vsum.core.arrays import Array
from vsum.footage import Footage
from vsum.scenes.phrases import PEOPLE, PLACES, SUBJECTS

PHRASES = SUBJECTS + PLACES
_PROMPTS = (*(f"a picture of {s}" for s in SUBJECTS), *(f"a scene {place}" for place in PLACES))
_IS_SUBJECT = np.arange(len(PHRASES)) < len(SUBJECTS)

# How far a phrase's cosine may lie below the best of its kind.
CERTAIN, LIKELY, POSSIBLE = 0.005, 0.015, 0.03
CLEAR = 0.04
"""A place is named only if it leads the average place by this much."""


def _stem(phrase: str) -> str:
    return phrase.split()[-1].lower().removesuffix("s")


_STEMS = np.array([_stem(phrase) for phrase in PHRASES])
_PEOPLE_WORDS = {"man", "men", "woman", "women", "boy", "girl", "person", "people", "player"}


@dataclass(frozen=True, eq=False)
class Sighting:
    shortfalls: Array
    """For each phrase."""
    cosines: Array
    """Between every moment of the film and each phrase."""

    @property
    def in_doubt(self) -> bool:
        """With many subjects about as likely, the best is mostly wrong, and the place says more."""
        return int(np.sum(self.shortfalls[_IS_SUBJECT] < LIKELY)) > 6

    def bears_out(self, caption: str) -> bool:
        """Whether the caption names the main subject, and nothing that is not there."""
        words = set(map(_stem, caption.split()))
        named = [
            self.shortfalls[word == _STEMS].min() for word in words - _PEOPLE_WORDS if word in _STEMS
        ]
        if words & _PEOPLE_WORDS:
            named.append(self.shortfalls[: len(PEOPLE)].min())
        main = _STEMS[_IS_SUBJECT & (self.shortfalls < CERTAIN)]
        return not self.in_doubt and bool(words.intersection(main)) and max(named) < POSSIBLE

    def titles(self, moments: Array) -> list[tuple[str, int]]:
        """The best first, each with the one of these ranked moments that shows it best."""
        likely = [p for p in np.argsort(self.shortfalls) if self.shortfalls[p] < LIKELY]
        subjects = [p for p in likely if _IS_SUBJECT[p]][:3]
        clear = self.shortfalls[~_IS_SUBJECT].mean() - CLEAR
        places = [p for p in likely if not _IS_SUBJECT[p] and self.shortfalls[p] < clear][:3]
        options = [[p] for p in places] if self.in_doubt else []
        for subject in subjects:
            options += [*([subject, p] for p in places if _STEMS[p] != _STEMS[subject]), [subject]]
        titles = []
        for parts in options:
            title = " ".join(PHRASES[part] for part in parts)
            fit = self.cosines[moments][:, parts].sum(axis=1) - np.linspace(0, POSSIBLE, len(moments))
            titles.append((title[0].upper() + title[1:], int(moments[fit.argmax()])))
        return titles


def sightings(footage: Footage, weights: Array) -> list[Sighting] | None:
    """For scenes given as rows of weights over the moments. None if the backbone reads no text."""
    if not footage.has("zero_shot"):
        return None
    cosines = footage.recognize(footage.moments.frames, _PROMPTS)
    scenes = weights @ cosines / weights.sum(axis=1, keepdims=True)
    # In doubt a subject is one that the film keeps showing, and a place is one that is this scene's own.
    film = np.average(cosines, 0, weights.sum(axis=0))
    scenes += np.where(_IS_SUBJECT, 0.5 * (film - scenes), -0.25 * film)
    return [
        Sighting(np.where(_IS_SUBJECT, s[_IS_SUBJECT].max(), s[~_IS_SUBJECT].max()) - s, cosines)
        for s in scenes
    ]
