"""Footage with no video behind it: stored features and a list of shots, or subtitles alone."""

from collections.abc import Sequence

import numpy as np
from propcache import cached_property

from vsum.core.arrays import Array, nearest
from vsum.core.errors import require
from vsum.core.spans import Shot, Transition, make_shots
from vsum.core.timeline import Frames, Timeline, tile
from vsum.core.transcript import Transcript
from vsum.encoders.semantics import Semantics
from vsum.encoders.specs import Backbone
from vsum.footage import Footage, Moments
from vsum.media.index import SOUND_RATE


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

    def sampled(self, backbone: Backbone | None, seconds: float) -> tuple[Array, Array]:
        require(
            backbone is None,
            f"{self.name}: this model learned from videos, and cannot score stored features",
        )
        return self._frames, self._vectors


class TranscriptFootage(Footage):
    def __init__(self, name: str, transcript: Transcript, semantics: Semantics) -> None:
        frames = int(np.ceil(transcript.sentences[-1].end * SOUND_RATE))
        super().__init__(name, Timeline.constant(frames, SOUND_RATE))
        self.transcript, self.semantics = transcript, semantics
