"""The best split of a sequence into runs, by dynamic programming."""

from collections.abc import Iterable

import numpy as np

from vsum.core.arrays import Array


def best_partition(
    earnings: Iterable[Array], edges: Array, shortest: float = 0, count: int | None = None
) -> list[int] | None:
    """The first item of each run, or None if no split meets the conditions.

    For each item in turn, `earnings` gives what a run that ends with it earns, by its first item.
    Item i lies between `edges[i]` and `edges[i + 1]`, and no run may span less than `shortest`.
    """
    items = len(edges) - 1
    # Row r holds the best total over each prefix with r runs; with no count, one row takes any number.
    best = np.full((1 if count is None else count + 1, items + 1), -np.inf)
    best[0, 0] = 0
    before, after = (best, best) if count is None else (best[:-1], best[1:])
    starts = np.zeros(after.shape, np.int32)
    for end, earned in enumerate(earnings, 1):
        if allowed := min(end, int(np.searchsorted(edges, edges[end] - shortest + 1e-6))):
            totals = before[:, :allowed] + earned[:allowed]
            starts[:, end] = totals.argmax(axis=1)
            after[:, end] = totals[np.arange(len(totals)), starts[:, end]]
    if after[-1, items] == -np.inf:
        return None
    found = [items]
    while found[-1]:
        found.append(int(starts[0 if count is None else count - len(found), found[-1]]))
    return found[:0:-1]
