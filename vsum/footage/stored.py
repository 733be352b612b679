"""Footage known only by stored features and a list of shots."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from vsum.core.arrays import Array, nearest
from vsum.core.errors import require
from vsum.core.spans import Shot, Transition, make_shots
from vsum.core.timeline import Frames, Timeline, tile
from vsum.footage import Footage, Moments


class StoredFootage(Footage):
    tracks = frozenset({"shots", "features"})

    def __init__(
        self, name: str, timeline: Timeline, shots: Sequence[Frames], frames: Array, vectors: Array
    ) -> None:
        """`vectors` has a row for each of the rising `frames`."""
        super().__init__(name, timeline)
        require(
            vectors.ndim == 2 and len(vectors) == len(frames),
            f"{name}: expected {len(frames)} rows of features",
        )
        self._starts, self._frames, self._vectors = (
            [start for start, _ in shots],
            frames,
            vectors.astype(np.float32),
        )

    @cached_property
    def shots(self) -> list[Shot]:
        cuts = [Transition("cut", start, start) for start in self._starts[1:]]
        return make_shots(self.timeline, cuts, lambda span: (span[0] + span[1] - 1) // 2)

    @cached_property
    def moments(self) -> Moments:
        # Between two vectors of one shot, a new moment starts halfway.
        shot = np.searchsorted(self._starts, self._frames, side="right")
        halfway = ((self._frames[1:] + self._frames[:-1] + 1) // 2)[shot[1:] == shot[:-1]]
        spans = np.array(tile([*self._starts[1:], *halfway], self.timeline.frames))
        own = self._frames[np.searchsorted(self._frames, spans[:, 0]).clip(max=len(self._frames) - 1)]
        return Moments(spans, own.clip(spans[:, 0], spans[:, 1] - 1))

    def features(self, frames: Array) -> Array:
        return self._vectors[nearest(self._frames, frames)]
