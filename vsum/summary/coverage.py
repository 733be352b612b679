"""How well a set of segments stands for the whole video: in content, and in time."""

import numpy as np

from vsum.core.arrays import Array

PLACES = 1000


class Coverage:
    """Facility location, which is submodular: each part of the video is served by its best segment.

    A segment serves a part by being about the same thing, by being near it, and best by both: like
    content much later is another scene, and deserves a clip of its own.
    """

    def __init__(self, vectors: Array, times: Array, needs: Array, reach: float) -> None:
        """Each segment has a unit vector, a time, and a need to be stood for. `reach` is in seconds."""
        places = np.unique(np.linspace(0, len(times), PLACES, endpoint=False).astype(int))
        self._needs = np.add.reduceat(needs, places) / (needs.sum() + 1e-9)
        self._same = np.maximum(vectors @ vectors[places].T, 0) ** 2
        self._times, self._places = times / reach, times[places] / reach
        self._served = np.zeros(len(places))

    def gain(self, segment: int) -> float:
        """What it would add, as a share of the whole."""
        return float(np.maximum(self._service(segment) - self._served, 0) @ self._needs)

    def add(self, segment: int) -> None:
        np.maximum(self._served, self._service(segment), out=self._served)

    def _service(self, segment: int) -> Array:
        same, near = self._same[segment], np.exp(-np.abs(self._places - self._times[segment]))
        return (same + near + same * near) / 3
