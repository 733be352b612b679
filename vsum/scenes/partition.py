"""The best split of a sequence into runs of alike items, by dynamic programming."""

import numpy as np

from vsum.core.arrays import Array


def best_partition(
    affinity: Array, start_gains: Array, edges: Array, shortest: float = 0, count: int | None = None
) -> list[int] | None:
    """The first item of each run, or None if no split meets the conditions.

    A run earns the sum of its pairs' affinities over the square root of its length, plus the
    `start_gains` of its first item. `affinity[i, k]` is between items i and i − 1 − k, and pairs
    further apart count nothing. Item i lies between `edges[i]` and `edges[i + 1]`, and no run may
    span less than `shortest`.
    """
    items, reach = affinity.shape
    # Row r holds the best total over each prefix with r runs; with no count, one row takes any number.
    best = np.full((1 if count is None else count + 1, items + 1), -np.inf)
    best[0, 0] = 0
    before, after = (best, best) if count is None else (best[:-1], best[1:])
    starts = np.zeros(after.shape, np.int32)
    within, weights = np.zeros(items), 1 / np.sqrt(np.arange(items, 0, -1))
    for end in range(1, items + 1):
        added = 2 * np.cumsum(affinity[end - 1, : min(reach, end - 1)])
        if len(added):
            within[end - 1 - len(added) : end - 1] += added[::-1]
            within[: end - 1 - len(added)] += added[-1]
        allowed = min(end, int(np.searchsorted(edges, edges[end] - shortest + 1e-6)))
        if allowed:
            gains = within[:allowed] * weights[items - end :][:allowed] + start_gains[:allowed]
            totals = before[:, :allowed] + gains
            starts[:, end] = totals.argmax(axis=1)
            after[:, end] = totals[np.arange(len(totals)), starts[:, end]]
    if after[-1, items] == -np.inf:
        return None
    found = [items]
    while found[-1]:
        found.append(int(starts[0 if count is None else count - len(found), found[-1]]))
    return found[:0:-1]
