"""Footage with known answers, and no video behind it."""

from functools import cached_property, partial

import numpy as np

from vsum.core.spans import Transition
from vsum.core.timeline import Timeline
from vsum.footage import Footage
from vsum.footage.moments import best_frame, find_moments
from vsum.footage.signals import HISTORY, Signals, measure
from vsum.media.thumbnails import Thumbnails
from vsum.shots import make_shots

RATE = 10


def film(kind, frames, random):
    """Luma, and the luma beside it: "calm", "action", "black", "frozen" or "blurred"."""
    luma = np.kron(random.uniform(60, 190, (9, 16)), np.ones((4, 4))) + np.zeros((frames, 1, 1))
    for step, frame in enumerate(luma if kind != "frozen" else ()):
        size, left = (20, 5 * step % 44) if kind == "action" else (3, step // 2 % 60)
        frame[8 : 8 + size, left : left + size] = 235
        frame += random.normal(0, 1.5, frame.shape)
    beside = luma[:, ::2, ::2] + (0 if kind == "blurred" else 12)
    return (np.full_like(luma, 16), np.full_like(beside, 16)) if kind == "black" else (luma, beside)


class Constructed(Footage):
    tracks = frozenset({"signals", "shots", "features"})

    def __init__(self, parts, cuts=True, times=None):
        """Each part is (kind, seconds, subject). Parts with one subject have alike features."""
        random = np.random.default_rng(0)
        lengths = [max(1, round(seconds * RATE)) for _, seconds, _ in parts]
        self.edges, self.cuts = np.cumsum([0, *lengths]), cuts
        super().__init__(
            "constructed",
            Timeline(times) if times is not None else Timeline.constant(sum(lengths), RATE),
        )
        filmed = [
            film(kind, length, random) for (kind, _, _), length in zip(parts, lengths, strict=True)
        ]
        luma, beside = (
            np.concatenate([p[0][[0] * HISTORY], *p]).astype(np.uint8) for p in zip(*filmed, strict=True)
        )
        self.signals = Signals(
            measure(Thumbnails(luma, beside, np.full((len(luma), 2, 18, 32), 128, np.uint8)))
        )
        subjects = random.normal(size=(100, 64))
        self.vectors = np.array(
            [subjects[subject] + 0.3 * random.normal(size=64) for _, _, subject in parts]
        )

    def part_at(self, frames):
        return np.searchsorted(self.edges, frames, side="right") - 1

    @cached_property
    def shots(self):
        cuts = [Transition("cut", int(edge), int(edge)) for edge in self.edges[1:-1] if self.cuts]
        return make_shots(self.timeline, cuts, partial(best_frame, self.signals))

    @cached_property
    def moments(self):
        return find_moments(self.timeline, self.signals, self.shots)

    def features(self, frames):
        return self.vectors[self.part_at(frames)]
