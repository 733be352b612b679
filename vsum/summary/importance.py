"""How much each frame is worth showing."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vsum.core.arrays import Array, standardized, unit
from vsum.encoders.importance import ImportanceModel
from vsum.footage import Footage
from vsum.summary.motion import action, smoothed

LIVELY = (
    "an exciting moment",
    "people in action",
    "a close-up of hands doing something",
    "a stunt or a trick",
    "a performance in front of a crowd",
    "an animal doing something",
    "the highlight of the video",
    "someone demonstrating how to do something",
    "the finished result",
    "a dramatic scene",
    "people celebrating",
    "a close-up of the main subject",
)
DULL = (
    "a person talking to the camera",
    "an interview",
    "a news presenter in a studio",
    "a title card with text",
    "closing credits",
    "a logo",
    "a black screen",
    "a blurry picture",
    "an empty place where nothing happens",
    "people standing around waiting",
)
COSINE_NOISE = 0.005
"""Two frames that show the same thing differ by about this much in any phrase's cosine."""


class Scorer(Protocol):
    def __call__(self, footage: Footage) -> Array:
        """Each frame's worth, in standard deviations of the video's own."""


@dataclass(frozen=True)
class ZeroShot:
    """The weights are beside that of what a moment shows. benchmarks/summaries.py takes each away."""

    subject: float = 1.5
    title: float = 0.7
    action: float = 0.5
    middle: float = 0.35

    def __call__(self, footage: Footage) -> Array:
        timeline, moments = footage.timeline, footage.moments
        features = unit(footage.features(moments.frames))
        lengths = np.diff(timeline.times[moments.spans])[:, 0]
        features -= np.average(features, axis=0, weights=lengths + 1e-6)

        def relative(values: Array, noise: float = COSINE_NOISE) -> Array:
            return standardized(moments.per_frame(values), noise)

        if footage.has("zero_shot"):
            cosines = 100 * footage.recognize(moments.frames, LIVELY + DULL)
            lively, dull = (
                np.logaddexp.reduce(part, axis=1) for part in np.hsplit(cosines, [len(LIVELY)])
            )
            worth = relative((lively - dull) / 100)
            # Relevance feedback: the video's subject is what its lively moments have in common.
            subject = np.add.reduceat(worth, moments.spans[:, 0]) / timeline.frames @ features
            worth += self.subject * relative(features @ subject)
        else:  # with no words to go by, what is rare
            worth = relative(np.vecdot(features, features), 10 * COSINE_NOISE)
        if footage.title and footage.has("likeness"):
            worth += self.title * relative(footage.likeness(moments.frames, [footage.title])[:, 0])
        if footage.has("signals"):
            worth += self.action * standardized(action(footage), 0.1)
        worth -= (
            self.middle
            * standardized((timeline.times[:-1] - timeline.duration / 2) ** 2)
            * min(1, worth.std())
        )
        return standardized(smoothed(footage, worth, 2), noise=1)


@dataclass(frozen=True)
class Trained:
    model: ImportanceModel

    def __call__(self, footage: Footage) -> Array:
        frames, features = footage.sampled(self.model.backbone, self.model.step)
        times = footage.timeline.times
        return standardized(
            np.interp(times[:-1], times[frames.clip(max=len(times) - 1)], self.model(features))
        )
