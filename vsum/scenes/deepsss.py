"""DeepSSS's scene assembly (section 3.4), and its baselines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from vsum.core.arrays import Array
from vsum.core.errors import VsumError, require
from vsum.footage import Footage
from vsum.footage.colours import bhattacharyya
from vsum.scenes import SceneMethod

TAGGER = "en_core_web_sm"


@dataclass(frozen=True)
class DeepSSS:
    alpha: float = 0.8
    """The weight of the captions against the colours."""
    theta: float = 0.15
    min_shots: int = 8

    def __post_init__(self) -> None:
        require(
            0 <= self.alpha <= 1 and 0 <= self.theta <= 1, "scenes.alpha and theta must be from 0 to 1"
        )
        require(self.min_shots >= 1, "scenes.min_shots must be at least 1")

    def __call__(self, footage: Footage) -> list[int]:
        starts = assemble(self.similarities(footage), self.theta, self.min_shots)
        return [footage.shots[shot].start_frame for shot in starts]

    def similarities(self, footage: Footage) -> Array:
        """Equation 16 between each shot and the next, with the distance turned into a similarity."""
        keyframes = np.array([shot.keyframe for shot in footage.shots])
        histograms = footage.histograms(keyframes)
        colour = (1 - self.alpha) * (1 - bhattacharyya(histograms[:-1], histograms[1:]))
        if not self.alpha:
            return colour
        words = content_words(footage.captions(keyframes))
        return colour + self.alpha * np.array([jaccard(*pair) for pair in pairwise(words)])


@dataclass(frozen=True)
class AtFades:
    def __call__(self, footage: Footage) -> list[int]:
        return [
            0,
            *(s.start_frame for s in footage.shots if s.transition and s.transition.kind == "fade"),
        ]


@dataclass(frozen=True)
class AnyOf:
    """A scene starts wherever one of the methods starts one."""

    methods: Sequence[SceneMethod]

    def __call__(self, footage: Footage) -> list[int]:
        return sorted({start for method in self.methods for start in method(footage)})


def assemble(similarities: Array, theta: float, min_shots: int) -> list[int]:
    """Table 1: the first shot of each scene."""
    starts = [0]
    for shot, similarity in enumerate(similarities, 1):
        if similarity <= theta and shot - starts[-1] >= min_shots:
            starts.append(shot)
    return starts


def jaccard(first: set[str], second: set[str]) -> float:
    """Equation 15."""
    return len(first & second) / max(len(first | second), 1)


def content_words(captions: Sequence[str]) -> list[set[str]]:
    """Each caption's nouns, adjectives and verbs."""
    wanted = ("NN", "JJ", "VB")
    return [{w.lower_ for w in text if w.tag_.startswith(wanted)} for text in _tagger().pipe(captions)]


@cache
def _tagger() -> Any:
    import spacy

    try:
        return spacy.load(TAGGER, enable=["tok2vec", "tagger"])
    except OSError as error:
        raise VsumError(f"DeepSSS needs spaCy's tagger: python -m spacy download {TAGGER}") from error
