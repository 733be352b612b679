"""Agreement of spans and of boundaries, in any unit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vsum.core.arrays import Array

THRESHOLDS = np.linspace(0.5, 0.95, 10)


def iou(first: ArrayLike, second: ArrayLike) -> Array:
    """Intersection over union between each (start, end) of the first and each of the second."""
    (a, b), (c, d) = np.array(first, float).T[..., None], np.array(second, float).T
    return np.maximum(np.minimum(b, d) - np.maximum(a, c), 0) / (
        np.maximum(b, d) - np.minimum(a, c) + 1e-12
    )


def chapter_f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    """The mean over thresholds of IoU. From 0.5 up, spans that tile can only match one to one."""
    overlaps = iou(truth, predicted)
    found = np.minimum(
        *((overlaps.max(axis)[:, None] >= THRESHOLDS - 1e-9).sum(axis=0) for axis in (0, 1))
    )
    return float(2 * found.mean() / sum(overlaps.shape))


def boundary_f1(truth: Sequence[float], predicted: Sequence[float], tolerance: float) -> float:
    """Matched one to one. Neither holds the video's start."""
    unused, right = sorted(predicted), 0
    for true in sorted(truth):
        if (match := next((p for p in unused if abs(p - true) <= tolerance), None)) is not None:
            unused.remove(match)
            right += 1
    return 2 * right / (len(truth) + len(predicted)) if len(truth) + len(predicted) else 1.0
