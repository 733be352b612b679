"""Two classic segmenters, which the defaults are measured against."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vsum.core.arrays import Array, moving_mean, unit
from vsum.footage import Footage
from vsum.scenes.partition import best_partition


def kernel_segments(vectors: Array, penalty: float = 0, count: int | None = None) -> list[int]:
    """Kernel temporal segmentation (Potapov et al., ECCV 2014): the first row of each segment."""
    sums = np.insert(np.cumsum(vectors, axis=0, dtype=float), 0, 0, axis=0)
    squares = np.vecdot(sums, sums)

    def earnings() -> Iterator[Array]:
        for end in range(1, len(sums)):
            within = squares[end] + squares[:end] - 2 * sums[:end] @ sums[end]
            yield within / np.arange(end, 0, -1) - penalty

    return best_partition(earnings(), np.arange(len(sums)), count=count) or [0]


@dataclass(frozen=True)
class TextTiling:
    """Hearst's (1997), on sentence vectors: a topic ends in each deep valley of similarity."""

    block: int = 15
    """The sentences on either side that are compared."""

    def __call__(self, footage: Footage) -> list[int]:
        if (talk := footage.talk) is None:
            return [0]
        sums, places = (
            np.insert(np.cumsum(talk.vectors, axis=0), 0, 0, axis=0),
            np.arange(1, len(talk.vectors)),
        )
        before = sums[places] - sums[np.maximum(places - self.block, 0)]
        after = sums[np.minimum(places + self.block, len(sums) - 1)] - sums[places]
        similarity = moving_mean(np.vecdot(unit(before), unit(after)), 2)
        from scipy.signal import find_peaks

        valleys, found = find_peaks(-similarity, distance=self.block, prominence=0)
        depths = found["prominences"]
        deep = valleys[depths >= depths.mean()] if len(valleys) else valleys
        return [0, *footage.timeline.frame_at(talk.spans[places[deep], 0]).tolist()]
