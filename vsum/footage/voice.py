"""When somebody speaks, and where they pause."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from propcache import cached_property

from vsum.core.arrays import Array, moving_mean, runs
from vsum.encoders.voice import STEP

SURE, POSSIBLE = 0.5, 0.3
SHORTEST = 0.25
"""Seconds of voice that make an utterance."""


@dataclass(frozen=True, eq=False)
class Voice:
    rows: Array
    """For every `STEP` seconds, the probability of speech and the level in decibels."""

    @cached_property
    def speaking(self) -> Array:
        likely, speaking = self.rows[:, 0], np.zeros(len(self.rows), bool)
        for start, end in runs(likely > POSSIBLE):
            speaking[start:end] = np.sum(likely[start:end] > SURE) * STEP >= SHORTEST
        return speaking

    def noise_at(self, seconds: ArrayLike) -> Array:
        """How much a cut at each time would jar: under a half in a pause, and over it in a word."""
        return self._noise[(np.asarray(seconds) / STEP).astype(int).clip(0, len(self.rows) - 1)]

    @cached_property
    def _noise(self) -> Array:
        likely, level = self.rows.T.astype(np.float32)
        # The detector is late to start and to stop, so the level places the cut within a pause.
        spoken = np.median(level[self.speaking]) if self.speaking.any() else 0
        loud = np.clip(1 + (level - spoken) / 25, 0, 1)
        return 0.7 * moving_mean(likely, 3) + 0.3 * moving_mean(loud, 2)
