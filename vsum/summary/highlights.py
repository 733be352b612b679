"""The default summary: the best moments and sentences that also cover the whole video."""

from dataclasses import dataclass, field

import numpy as np

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.footage import Footage
from vsum.summary import Selection, SummaryMethod
from vsum.summary.importance import Scorer, ZeroShot
from vsum.summary.segments import segments
from vsum.summary.selection import select

STEERING = 0.85
"""The share of the importance that the fit to a query makes up."""


@dataclass(frozen=True)
class Highlights(SummaryMethod):
    coverage: float = 0.5
    """The weight of standing for the whole video, against importance."""
    pace: float = 4.0
    """The usual seconds of a clip where nobody speaks."""
    scorer: Scorer = field(default_factory=ZeroShot)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.pace >= 0.5, "summary.pace must be at least 0.5 seconds")
        require(self.coverage >= 0, "summary.coverage cannot be negative")

    def __call__(self, footage: Footage, relevance: Array | None = None) -> Selection:
        importance, spread = self.importance(footage), self.coverage
        asked = np.zeros(len(importance), bool)
        if relevance is not None and relevance.any():
            importance += STEERING * (relevance - importance)
            asked, spread = relevance > 0.8, (1 - STEERING) * spread
        budget = self.budget(footage.timeline.duration)
        pieces = segments(footage, min(self.pace, budget / 2), budget, asked)
        return select(footage, pieces, importance, budget, spread)

    def importance(self, footage: Footage) -> Array:
        """From 0 to 1 for each frame: by what is said where speech carries the video."""
        timeline, talk = footage.timeline, footage.talk
        worth = self.scorer(footage) if footage.has("features") else np.zeros(timeline.frames)
        if talk:
            said = np.full(timeline.frames, -2.0)
            for (start, end), salience in zip(
                timeline.frame_at(talk.spans + np.array([-0.3, 0.3])), talk.salience, strict=True
            ):
                said[start : end + 1] = salience
            worth = np.where(talk.carries(timeline.times[:-1]), said + worth / 4, worth)
        return 1 / (1 + np.exp(-worth))
