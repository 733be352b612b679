"""What the backbone itself sees in a scene: a check on captions, and words for when they fail it."""

from dataclasses import dataclass

import numpy as np

from vsum.core.arrays import Array
from vsum.footage import Footage
from vsum.footage.phrases import ACTIONS, CREATURES, PEOPLE, PLACES, PROMPTS, SCENERY, SUBJECTS, THINGS

PHRASES = SUBJECTS + PLACES
_IS_SUBJECT = np.arange(len(PHRASES)) < len(SUBJECTS)
_IS_CREATURE, _IS_THING = np.isin(PHRASES, CREATURES), np.isin(PHRASES, THINGS)
_IS_BEING = np.isin(PHRASES, PEOPLE + CREATURES)

# How far a phrase's cosine may lie below the best of its kind.
CERTAIN, LIKELY, POSSIBLE = 0.005, 0.015, 0.03
CLEAR = 0.045
"""A place is named only if it leads the average place by this much, and has at most one rival."""
DOING, RATHER = 0.02, 0.008
"""An action is named only if it leads the bare subject, and the next action, by this much."""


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
    actions: dict[str, str]
    """What a person would be doing here, and what an animal would, where that is clear."""

    @property
    def ranked(self) -> list[int]:
        subjects = np.flatnonzero(_IS_SUBJECT)
        return list(subjects[np.argsort(self.shortfalls[subjects])])

    @property
    def action(self) -> str | None:
        first = self.ranked[0]
        return (
            self.actions.get("an animal" if _IS_CREATURE[first] else "a person")
            if _IS_BEING[first]
            else None
        )

    @property
    def in_doubt(self) -> bool:
        """With many subjects about as likely, the captioner's is mostly wrong."""
        return int(np.sum(self.shortfalls[_IS_SUBJECT] < LIKELY)) > 6

    @property
    def place(self) -> int | None:
        places = np.flatnonzero(~_IS_SUBJECT)
        behind = self.shortfalls[places]
        clear = behind.mean() > CLEAR and np.sum(behind < 2 * CERTAIN) <= 2
        return int(places[behind.argmin()]) if clear else None

    def bears_out(self, caption: str) -> bool:
        """Whether the caption names the main subject and its action, and nothing that is not there."""
        words = set(map(_stem, caption.split()))
        named = [
            self.shortfalls[word == _STEMS].min() for word in words - _PEOPLE_WORDS if word in _STEMS
        ]
        if words & _PEOPLE_WORDS:
            named.append(self.shortfalls[: len(PEOPLE)].min())
        main = _STEMS[_IS_SUBJECT & (self.shortfalls < CERTAIN)]
        places = words.intersection(_STEMS[~_IS_SUBJECT]).difference(_STEMS[_IS_SUBJECT])
        placed = places <= (set() if self.place is None else {_STEMS[self.place]})
        acts = self.action is None or self.action.split()[0] in words
        subject = bool(words.intersection(main)) and max(named) < POSSIBLE
        return not self.in_doubt and placed and acts and subject

    def titles(self, moments: Array) -> list[tuple[str, int]]:
        """The best first, each with the one of these ranked moments that shows it best."""
        first, *rivals = self.ranked[:3]
        rivals = [p for p in rivals if self.shortfalls[p] < CERTAIN]
        places = [] if self.place is None else [self.place]
        beings, things = [], []
        if _IS_BEING[first]:  # events are the least certain words, so they are never joined with things
            beings = [p for p in self._plain(moments, _IS_BEING) if self.shortfalls[p] < CERTAIN]
            things = self._plain(moments, _IS_THING) + [p for p in rivals if _IS_CREATURE[p]]
        options = [(f"{PHRASES[first]} {self.action}", [first])] if self.action else []
        # A thing is often a print on a shirt or a look-alike, so it serves only to tell scenes apart.
        for other in [*places, *beings, None, *things]:
            if other is None:
                options.append((PHRASES[first], [first]))
            elif _differ(first, other):
                joint = (
                    " among " if PHRASES[other] in SCENERY else " and " if _IS_SUBJECT[other] else " "
                )
                options.append((PHRASES[first] + joint + PHRASES[other], [first, other]))
        titles = []
        for title, parts in [*options, *((PHRASES[p], [p]) for p in rivals)]:
            fit = self.cosines[moments][:, parts].sum(axis=1) - np.linspace(0, POSSIBLE, len(moments))
            titles.append((title[0].upper() + title[1:], int(moments[fit.argmax()])))
        return titles

    def _plain(self, moments: Array, kind: Array) -> list[int]:
        """The phrases of a kind that these moments plainly show, and that the whole film does not."""
        phrases, own = np.flatnonzero(kind), self.cosines[moments]
        seen = np.unique(phrases[_plainly_seen(own[:, phrases])])
        lead = own.max(axis=0)[seen] - np.median(self.cosines[:, seen], axis=0)
        return [int(seen[place]) for place in np.argsort(-lead) if lead[place] > CLEAR]


def _plainly_seen(cosines: Array) -> Array:
    """The best phrase of each moment that has no close second."""
    ranked = np.sort(cosines, axis=1)
    return cosines.argmax(axis=1)[ranked[:, -1] - ranked[:, -2] > 2 * CERTAIN]


def _differ(first: int, second: int) -> bool:
    """Two words for people are mostly two guesses at the same ones."""
    return (
        not {*map(_stem, PHRASES[first].split())} & {_STEMS[second]}
        and _STEMS[first] not in PHRASES[second]
        and max(first, second) >= len(PEOPLE)
        and " and " not in PHRASES[first] + PHRASES[second]
    )


def sightings(footage: Footage, weights: Array) -> list[Sighting] | None:
    """For scenes given as rows of weights over the moments. None if the backbone reads no text."""
    if not footage.has("zero_shot"):
        return None
    cosines = footage.recognize(footage.moments.frames, PROMPTS)
    scenes = weights @ cosines / weights.sum(axis=1, keepdims=True)
    # In doubt a subject is one that the film keeps showing, and a place is one that is this scene's own.
    film = np.average(cosines, 0, weights.sum(axis=0))
    scenes += np.where(_IS_SUBJECT, 0.5 * (film - scenes) * ~_IS_CREATURE, -0.25 * film)
    # A drawn or half-hidden animal looks like many. Prefer those that the film often shows plainly.
    votes = 1 + np.bincount(_plainly_seen(cosines[:, _IS_CREATURE]), minlength=len(CREATURES))
    scenes[:, _IS_CREATURE] += 2 * CERTAIN * np.log(votes / votes.max())
    return [
        Sighting(
            np.where(_IS_SUBJECT, s[_IS_SUBJECT].max(), s[~_IS_SUBJECT].max()) - s, cosines, actions
        )
        for s, actions in zip(scenes, _actions(footage, weights), strict=True)
    ]


def _actions(footage: Footage, weights: Array) -> list[dict[str, str]]:
    found: list[dict[str, str]] = [{} for _ in weights]
    for who, actions in ACTIONS.items():
        prompts = tuple(f"a picture of {who} {action}".strip() for action in ("", *actions))
        cosines = (
            weights @ footage.recognize(footage.moments.frames, prompts) / weights.sum(axis=1)[:, None]
        )
        for own, (bare, *doing) in zip(found, cosines, strict=True):
            *_, second, best = sorted(doing)
            if best - bare > DOING and best - second > RATHER:
                own[who] = actions[doing.index(best)]
    return found
