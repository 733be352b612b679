"""How well a set of clips stands for the whole video: in content, and in time."""

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.footage import Footage

PLACES = 1000


class Coverage:
    """Facility location over points in time, each of which is served by its best clip.

    A clip serves a point by showing the same thing, by being near it, and best by both: like
    content much later is another scene, and deserves a clip of its own.
    """

    def __init__(self, footage: Footage, weights: Array, clips: int) -> None:
        """`weights` says how much each frame needs standing for. About `clips` will be chosen."""
        timeline, moments = footage.timeline, footage.moments
        self._times, self._starts = timeline.times, moments.spans[:, 0]
        features = unit(footage.features(moments.frames))
        # Half centred: enough to tell a film's places apart, and too little to blow up noise.
        self._features = unit(features - 0.8 * features.mean(axis=0))
        even = timeline.frame_at(np.linspace(0, timeline.duration, PLACES, endpoint=False))
        edges = np.union1d(even, self._starts)
        self._when = (self._times[edges] + self._times[np.append(edges[1:], timeline.frames)]) / 2
        self._moment = self._moment_at(edges)
        # By the square root of its moment's length, so a long dull stretch cannot outweigh the rest.
        needs = np.add.reduceat(weights + 1e-6, edges) / np.sqrt(np.diff(moments.spans)[self._moment, 0])
        self._needs = needs / needs.sum()
        self._reach = timeline.duration / clips
        self._likeness = np.maximum(self._features @ self._features.T, 0) ** 2
        self._served = np.zeros(len(edges))

    def gain(self, frame: int) -> float:
        """What a clip around this frame would add, as a share of the whole."""
        return float(np.maximum(self._service(frame) - self._served, 0) @ self._needs)

    def add(self, frame: int) -> None:
        np.maximum(self._served, self._service(frame), out=self._served)

    def _service(self, frame: int) -> Array:
        same = self._likeness[self._moment_at(frame), self._moment]
        near = np.exp(-np.abs(self._when - self._times[frame]) / self._reach)
        return 0.3 * same + 0.3 * near + 0.4 * same * near

    def _moment_at(self, frames: Array | int) -> Array:
        return np.asarray(np.searchsorted(self._starts, frames, side="right") - 1)
