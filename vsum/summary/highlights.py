"""The default summary: clips chosen for coverage, interest and spread together."""

from dataclasses import dataclass

import numpy as np

from vsum.core.arrays import Array, runs
from vsum.core.timeline import Frames
from vsum.footage import Footage
from vsum.summary import Selection, SummaryMethod
from vsum.summary.coverage import Coverage
from vsum.summary.draft import SHORTEST_CLIP, Draft
from vsum.summary.importance import interest, unmixed, watchable

EDITED = 30
"""From this many shots on, somebody chose the opening to set the scene, and the summary keeps it."""
NEAR_ENOUGH = 0.03
"""The share of the length that may stay unused before worse footage is let in."""


@dataclass(frozen=True)
class Highlights(SummaryMethod):
    coverage: float = 2.0
    """The weight of coverage and spread against interest."""

    def __call__(self, footage: Footage, relevance: Array | None = None) -> Selection:
        timeline, clear = footage.timeline, unmixed(footage)
        good = watchable(footage) & clear
        worth = interest(footage, good)
        budget = self.budget(timeline.duration)
        clip_seconds = float(np.clip(np.sqrt(budget) / 4, 2, 5))
        if len(footage.shots) >= EDITED:
            worth[np.flatnonzero(good)[: round(clip_seconds * timeline.rate)]] = 1
        if relevance is not None:
            fit = footage.moments.per_frame(_fit(relevance))
            # What was asked for may well be a still or a title.
            good, worth = good | (clear & (fit > 0.8)), 0.15 * worth + 0.85 * fit
        importance = worth * np.where(good, 1, 0.1)

        coverage = Coverage(footage, importance, clips=max(1, round(budget / clip_seconds)))
        cut = Draft(timeline, importance, budget, coverage, self.coverage if relevance is None else 0.3)
        lit = clear & ~footage.signals.blank if footage.has("signals") else clear
        anything = np.ones(timeline.frames, bool)
        # The length comes first, so each round gives up another rule to reach it.
        rounds = (
            (good, SHORTEST_CLIP),
            (good, 0.6),
            (lit, SHORTEST_CLIP),
            (lit, 0.3),
            (anything, 0.3),
            (anything, 0),
        )
        for allowed, shortest in rounds:
            cut.fill(_within_shots(footage, allowed), clip_seconds, min(shortest, budget / 2))
            if cut.left <= NEAR_ENOUGH * budget:
                break
        best = int(importance.argmax())
        return Selection(_within_shots(footage, cut.taken) or [(best, best + 1)], importance)


def _fit(relevance: Array) -> Array:
    """1 for the best match, falling to 0 at the video's typical moment."""
    typical = min(float(np.median(relevance)), float(relevance.mean()))
    return np.clip((relevance - typical) / (relevance.max() - typical + 1e-6), 0, 1) ** 2


def _within_shots(footage: Footage, frames: Array) -> list[Frames]:
    """The runs of marked frames, split at shot boundaries."""
    return [
        (shot.start_frame + start, shot.start_frame + end)
        for shot in footage.shots
        for start, end in runs(frames[slice(*shot.frames)])
    ]
