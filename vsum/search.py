"""Finding the moments that a sentence describes."""

import numpy as np

from vsum.arrays import Array
from vsum.footage import Footage
from vsum.spans import Match

MATCHES = 5


def relevance(footage: Footage, query: str) -> Array:
    """The cosine between the query and each moment."""
    likeness = footage.likeness(footage.moments.frames, [query])
    if likeness is None:
        raise footage.needs_video()
    return likeness[:, 0]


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
