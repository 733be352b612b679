"""A transcript with its meaning: where speech carries the video, and what each sentence is worth."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from propcache import cached_property

from vsum.core.arrays import Array, moving_mean, standardized, unit
from vsum.core.transcript import Line
from vsum.core.words import rarity, words_in

CARRYING = 0.55
"""The share of the time, in the whole recording or within a minute, that speech must fill."""
ASIDES = (
    "Hello everyone, and welcome to the show.",
    "Thanks for watching, and see you next time. Goodbye.",
    "Please like and subscribe to the channel.",
    "This episode is sponsored by our sponsor.",
    "Use the coupon code to get a discount on your first order.",
    "Thank you to my supporters on Patreon.",
    "For more information, visit our website at the link below.",
    "This recording was produced and funded by the foundation.",
)
_ASIDE = re.compile(
    r"\b(welcome (back )?to|thanks? (you )?for (watching|listening|joining)|brought to you by"
    r"|our sponsors?|sponsored by|please subscribe|patreon|promo code|coupon code"
    r"|go online to|visit our (web)?site|link in the description)\b|://|\bwww\.",
    re.IGNORECASE,
)
"""In a long sentence these words do not move its vector far enough."""


@dataclass(frozen=True, eq=False)
class Talk:
    sentences: list[Line]
    language: str
    duration: float
    embed: Callable[[Sequence[str]], Array]
    """Unit vectors of any texts in this language."""

    @cached_property
    def spans(self) -> Array:
        """Each sentence's start and end."""
        return np.array([(sentence.start, sentence.end) for sentence in self.sentences])

    @cached_property
    def vectors(self) -> Array:
        return self.embed([sentence.text for sentence in self.sentences])

    @cached_property
    def weights(self) -> Array:
        """How much each sentence tells about its topic, by its length: 1 for an ordinary one."""
        return np.sqrt(np.clip([len(sentence.text) / 80 for sentence in self.sentences], 0, 2))

    @cached_property
    def topical(self) -> Array:
        """The weighted vectors, less what all of them share."""
        vectors = unit(self.vectors - self.vectors.mean(axis=0)) * self.weights[:, None]
        return vectors - vectors.mean(axis=0)

    @cached_property
    def asides(self) -> Array:
        """From 0 to 1: greetings, thanks and sponsors. Such a sentence casts doubt on its neighbours."""
        likeness = np.clip(((self.vectors @ self.embed(ASIDES).T).max(axis=1) - 0.25) / 0.25, 0, 1)
        plain = np.array([bool(_ASIDE.search(sentence.text)) for sentence in self.sentences])
        return np.maximum.reduce([likeness, plain, moving_mean(np.maximum(likeness, plain), 3)])

    @cached_property
    def salience(self) -> Array:
        """In standard deviations: typical of its topic and of the whole, and rich in rare words."""
        around = moving_mean(self.topical, 10) - self.topical / 21
        typical = np.vecdot(unit(self.topical), unit(around))
        central = self.vectors @ unit(self.weights @ self.vectors)
        says = [
            sum(rarity(word, self.language) for word in set(words_in(s.text))) for s in self.sentences
        ]
        worth = sum(map(standardized, (typical, central, np.log1p(np.minimum(says, 15)))))
        return standardized(np.asarray(worth)) - 3 * self.asides

    def carries(self, seconds: ArrayLike) -> Array:
        """Whether speech carries the video at each time."""
        return self._carried[np.asarray(seconds).astype(int).clip(0, len(self._carried) - 1)]

    def within(self, start: float, end: float) -> Array:
        """The sentences whose middle lies there."""
        return np.arange(*np.searchsorted(self.spans.mean(axis=1), [start, end]))

    @cached_property
    def _carried(self) -> Array:
        said = np.insert(np.cumsum(np.diff(self.spans)), 0, 0).repeat(2)[1:-1]
        spoken = np.diff(np.interp(np.arange(self.duration + 1), self.spans.ravel(), said))
        return np.maximum(moving_mean(spoken, 60), spoken.mean()) > CARRYING
