"""A plane on which alike frames lie close together."""

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.cache import remember_arrays
from vsum.core.files import digest
from vsum.core.provenance import code_key
from vsum.footage import Footage

MOST_POINTS = 400
FEW_POINTS = 60
"""Up to here two principal components do as well as t-SNE, whose import alone takes a second."""


def semantic_map(footage: Footage) -> list[tuple[int, float, float]]:
    frames = footage.moments.frames
    shown = np.unique(np.linspace(0, len(frames) - 1, MOST_POINTS).round().astype(int))
    vectors = unit(footage.features(frames)[shown])
    if len(shown) <= FEW_POINTS:
        places = _fill_square(_components(vectors, 2))
    else:
        places = remember_arrays(
            (code_key(__name__), digest(vectors.tobytes())), lambda: {"places": tsne(vectors)}
        )["places"]
    return [
        (int(f), round(x, 4), round(y, 4))
        for f, (x, y) in zip(frames[shown], places.tolist(), strict=True)
    ]


def tsne(vectors: Array) -> Array:
    """Places from 0 to 1."""
    from sklearn.manifold import TSNE

    reduced = _components(vectors, 30)
    if len(vectors) < 4 or not reduced.any():
        return _fill_square(reduced[:, :2])
    method = TSNE(perplexity=min(20, (len(vectors) - 1) / 3), max_iter=400, random_state=0)
    return _fill_square(method.fit_transform(reduced))


def _components(vectors: Array, count: int) -> Array:
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return np.pad(left * sizes, ((0, 0), (0, count)))[:, :count]


def _fill_square(places: Array) -> Array:
    centre = (places.max(axis=0) + places.min(axis=0)) / 2
    return 0.5 + (places - centre) / (np.ptp(places, axis=0) + 1e-6)
