"""How alike nearby shots are, on a scale that is the same for every film and backbone."""

from collections.abc import Iterator

import numpy as np

from vsum.core.arrays import Array, unit

REACH = 120
NEARBY = 20
"""Pairs this many shots apart, or fewer, set the scale."""
RIVALS = 40


def affinities(features: Array, whitening: float, by_rank: float) -> Array:
    """Shaped (shots, REACH): entry (i, k) is between shots i and i − 1 − k, in standard deviations.

    It mixes the cosine with how highly each of the two shots ranks the other among its neighbours.
    Ranks keep a dark or busy part of a film on the same footing as the rest.
    """
    vectors = _whiten(unit(features), whitening)
    others = np.arange(len(vectors))[:, None] - 1 - np.arange(REACH)
    real = others >= 0
    back, ahead = np.full((2, *others.shape), -np.inf, np.float32)
    for gap in range(1, min(REACH + 1, len(vectors))):
        back[gap:, gap - 1] = ahead[:-gap, gap - 1] = np.vecdot(vectors[gap:], vectors[:-gap])
    ranks = (
        (-np.hstack([back[:, :RIVALS], ahead[:, :RIVALS]]))
        .argsort(axis=1, kind="stable")
        .argsort(axis=1)
    )
    liking = np.exp(-(ranks + 1) / 8)
    mutual = np.zeros(others.shape)
    mutual[:, :RIVALS] = (
        liking[:, :RIVALS] + liking[others[:, :RIVALS].clip(0), RIVALS + np.arange(RIVALS)]
    )
    return (1 - by_rank) * _standardize(back, real) + by_rank * _standardize(mutual, real)


def cohesion(affinity: Array) -> Iterator[Array]:
    """For the runs that end with each shot: their pairs' affinities over their length's root."""
    shots, reach = affinity.shape
    within = np.zeros(shots)
    for end in range(1, shots + 1):
        added = 2 * np.cumsum(affinity[end - 1, : min(reach, end - 1)])
        if len(added):
            within[end - 1 - len(added) : end - 1] += added[::-1]
            within[: end - 1 - len(added)] += added[-1]
        yield within[:end] / np.sqrt(np.arange(end, 0, -1))


def links(affinity: Array) -> Array:
    """For each shot, how well the best pair across its start holds together, in standard deviations.

    One shot that returns is enough to tie a dialogue together, however unlike the others are.
    """
    shots = np.arange(len(affinity))
    real = np.where(shots[:, None] > np.arange(REACH), affinity, -np.inf)
    scores = np.zeros(len(shots))
    for window in (2, 3, 5):
        best = np.full(len(shots), -np.inf)
        for later in range(min(window, len(shots))):
            across = real[later:, later : later + window].max(axis=1)
            best[: len(across)] = np.maximum(best[: len(across)], across)
        scores[1:] += (best[1:] - best[1:].mean()) / (best[1:].std() + 1e-3) / 3
    return scores


def _whiten(vectors: Array, strength: float) -> Array:
    """Centre on the film, and tone down the few directions that dominate it."""
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return unit(left * np.where(sizes > 1e-4, sizes, 0) ** (1 - strength))


def _standardize(values: Array, real: Array) -> Array:
    nearby = values[:, :NEARBY][real[:, :NEARBY]]
    return np.where(real, (values - nearby.mean()) / (nearby.std() + 1e-3), 0)
