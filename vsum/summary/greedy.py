"""Lazy greedy maximization of a submodular function."""

import heapq
from collections.abc import Callable, Iterator


def lazy_greedy(candidates: int, gain: Callable[[int], float]) -> Iterator[int]:
    """Yield the candidate of highest gain, again and again; of equals, the first.

    The caller takes each pick into account before it asks for the next. Gains may only fall, so an
    old gain is a bound and few need computing again. A candidate with a negative gain is dropped.
    """
    heap = [(-gain(candidate), candidate, 0) for candidate in range(candidates)]
    heapq.heapify(heap)
    picks = 0
    while heap and heap[0][0] <= 0:
        _, candidate, computed_at = heapq.heappop(heap)
        if computed_at == picks:
            picks += 1
            yield candidate
        else:
            heapq.heappush(heap, (-gain(candidate), candidate, picks))
