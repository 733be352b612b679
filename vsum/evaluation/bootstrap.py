"""95% intervals by the percentile bootstrap, over a data set's items."""

from collections.abc import Callable

import numpy as np

from vsum.core.arrays import Array

DRAWS = 1000
Interval = tuple[float, float]


def intervals(items: int, scores: Callable[[Array], dict[str, float]]) -> dict[str, Interval]:
    """`scores` gives the means over the items with these numbers."""
    random = np.random.default_rng(0)
    drawn = [scores(random.integers(items, size=items)) for _ in range(DRAWS)]
    keys = dict.fromkeys(key for one in drawn for key in one)
    ends = {key: np.percentile([one[key] for one in drawn if key in one], [2.5, 97.5]) for key in keys}
    return {key: (float(low), float(high)) for key, (low, high) in ends.items()}


def mean_interval(values: Array) -> Interval:
    return intervals(len(values), lambda drawn: {"": float(values[drawn].mean())})[""]
