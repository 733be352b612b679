"""Coverage and overflow (Vendrig and Worring), counted in shots."""

from collections.abc import Sequence

import numpy as np

from vsum.core.timeline import tile
from vsum.metrics.spans import boundary_f1


def scene_scores(truth: Sequence[int], predicted: Sequence[int], shots: int) -> dict[str, float]:
    """Both sequences hold each scene's first shot."""
    true, found = np.array(tile(truth, shots)), np.array(tile(predicted, shots))
    shared = np.minimum(true[:, 1:], found[:, 1]) - np.maximum(true[:, :1], found[:, 0])
    shared = np.maximum(shared, 0)  # (true scenes, found scenes)
    lengths = true[:, 1] - true[:, 0]
    padded, padded_lengths = np.pad(shared, ((1, 1), (0, 0))), np.pad(lengths, 1)
    spilled = ((padded[:-2] + padded[2:]) * (shared > 0)).sum(axis=1)
    neighbours = np.maximum(padded_lengths[:-2] + padded_lengths[2:], 1)
    coverage = float(shared.max(axis=1).sum() / shots)
    overflow = float((spilled / neighbours) @ lengths / shots)
    f = 2 * coverage * (1 - overflow) / (coverage + 1 - overflow)
    return {
        "f": f,
        "coverage": coverage,
        "overflow": overflow,
        "boundary_f1": boundary_f1(true[1:, 0].tolist(), found[1:, 0].tolist(), 1),
        "count_ratio": len(found) / len(true),
    }
