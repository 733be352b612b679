"""A plane on which alike frames lie close together."""

import numpy as np

from vsum.core.arrays import principal_components, unit
from vsum.footage import Footage

MOST_POINTS = 400


def semantic_map(footage: Footage) -> list[tuple[int, float, float]]:
    """Ranks along two principal components, which fill the square evenly.

    t-SNE keeps small clusters better, but on a report's few tiles it puts unlike ones side by side.
    """
    frames = footage.moments.frames
    shown = np.unique(np.linspace(0, len(frames) - 1, MOST_POINTS).round().astype(int))
    components = principal_components(unit(footage.features(frames)[shown]), 2)
    places = (components.argsort(axis=0).argsort(axis=0) + 0.5) / len(shown)
    return [
        (int(f), round(x, 4), round(y, 4))
        for f, (x, y) in zip(frames[shown], places.tolist(), strict=True)
    ]
