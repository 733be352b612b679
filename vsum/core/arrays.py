"""Small array helpers that several methods share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    """Scale the last axis to length one; zero vectors stay zero."""
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def runs(mask: Array) -> list[tuple[int, int]]:
    """The half-open stretches where `mask` is true."""
    edges = np.flatnonzero(np.diff(mask.astype(np.int8), prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def moving_mean(values: Array, radius: int) -> Array:
    """The mean within `radius` places of each value, over as many as there are."""
    sums = np.insert(np.cumsum(values, axis=0, dtype=np.float64), 0, 0, axis=0)
    places = np.arange(len(values))
    low, high = np.maximum(places - radius, 0), np.minimum(places + radius + 1, len(values))
    return ((sums[high] - sums[low]).T / (high - low)).T


def standardized(values: Array, noise: float = 1e-6) -> Array:
    """In standard deviations from the mean. Differences as small as `noise` stay small."""
    return (values - values.mean()) / np.hypot(values.std(), noise)


def nearest(known: Array, wanted: Array) -> Array:
    """For each wanted value, the index of the closest among the sorted `known`."""
    return np.searchsorted((known[1:] + known[:-1]) / 2, wanted)


def principal_components(vectors: Array, count: int) -> Array:
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return np.pad(left * sizes, ((0, 0), (0, count)))[:, :count]
