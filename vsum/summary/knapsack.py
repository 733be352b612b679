"""The field's usual step from frame scores to a summary."""

from collections.abc import Sequence

import numpy as np

from vsum.core.arrays import Array
from vsum.core.timeline import Frames


def knapsack(importance: Array, segments: Sequence[Frames], capacity: int) -> list[Frames]:
    """The segments of highest summed mean importance that fit in `capacity` frames."""
    segments = [(start, end) for start, end in segments if start < min(end, len(importance))]
    best = np.zeros(capacity + 1)
    taken = np.zeros((len(segments), capacity + 1), bool)
    for row, (start, end) in zip(taken, segments, strict=True):
        if (length := end - start) <= capacity:
            with_it = best[: capacity + 1 - length] + importance[start:end].mean()
            row[length:] = with_it > best[length:]
            best[length:] = np.maximum(best[length:], with_it)
    chosen = []
    for row, (start, end) in zip(taken[::-1], segments[::-1], strict=True):
        if row[capacity]:
            chosen.append((start, end))
            capacity -= end - start
    return chosen[::-1]
