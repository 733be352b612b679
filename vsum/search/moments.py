"""Finding the moments that a sentence describes."""

import numpy as np

from vsum.core.arrays import Array
from vsum.core.spans import Match
from vsum.footage import Footage

MATCHES = 5


def relevance(footage: Footage, query: str) -> Array:
    """The cosine between the query and each moment."""
    return footage.likeness(footage.moments.frames, [query])[:, 0]


def best_moments(footage: Footage, relevance: Array) -> list[Match]:
    spans, frames = footage.moments.spans, footage.moments.frames
    return [
        Match.of(
            footage.timeline,
            spans[best],
            keyframe=int(frames[best]),
            score=round(float(relevance[best]), 4),
        )
        for best in np.argsort(-relevance, kind="stable")[:MATCHES]
    ]
