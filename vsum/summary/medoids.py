"""The summary of Otani et al.: the windows that are the k-medoids of all windows."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.footage import Footage
from vsum.summary import Selection, SummaryMethod
from vsum.summary.greedy import lazy_greedy
from vsum.summary.windows import WINDOW, window_count, windows_at

MAX_HOURS = 6
"""The distances between all windows are held in memory: 1.9 GB at this length."""


@dataclass(frozen=True)
class Medoids(SummaryMethod):
    def __call__(self, footage: Footage, relevance: Array | None = None) -> Selection:
        duration = footage.timeline.duration
        require(
            duration <= MAX_HOURS * 3600, f"{footage.name}: summary=paper takes up to {MAX_HOURS} hours"
        )
        chosen = medoids(window_features(footage)[1], window_count(self.budget(duration)))
        return Selection(windows_at(footage.timeline, np.array(chosen, float)))


def window_features(footage: Footage) -> tuple[Array, Array]:
    """For a window at each second: its middle frame, and the mean features of its five frames."""
    seconds = np.arange(max(1, int(footage.timeline.duration)))
    frames, order = np.unique(footage.timeline.frame_at(seconds), return_inverse=True)
    windows = sliding_window_view(footage.features(frames)[order], min(WINDOW, len(order)), axis=0)
    return frames[order][windows.shape[-1] // 2 :][: len(windows)], windows.mean(axis=-1)


def medoids(points: Array, count: int) -> list[int]:
    """Greedy minimization of equation 2: the summed squared distance to the nearest chosen point."""
    points = points - points.mean(axis=0)
    lengths = np.vecdot(points, points)
    distances = points @ points.T
    distances *= -2
    distances += lengths
    distances += lengths[:, None]
    # Starting everything equally far makes the objective's fall submodular from the first pick.
    nearest = np.full(len(points), distances.max())

    def fall(candidate: int) -> float:
        return float(np.maximum(nearest - distances[candidate], 0).sum(dtype=np.float64))

    chosen = []
    for pick in islice(lazy_greedy(len(points), fall), count):
        chosen.append(pick)
        np.minimum(nearest, distances[pick], out=nearest)
    return chosen
