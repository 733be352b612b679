"""DeepSSS's shots (sections 3.1 and 3.2), and those of its baselines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vsum.core.arrays import runs
from vsum.core.errors import require
from vsum.core.spans import Shot, Transition
from vsum.footage import Footage, Needs
from vsum.footage.colours import DISTANCE, ENTROPY
from vsum.shots import make_shots


@dataclass(frozen=True)
class HistogramJumps:
    """Equation 3."""

    gamma: float = 0.25

    def __post_init__(self) -> None:
        require(0 < self.gamma <= 1, "gamma must be above 0 and at most 1")

    def __call__(self, footage: Footage) -> list[Transition]:
        jumps = np.flatnonzero(footage.colour_changes[:, DISTANCE] >= self.gamma)
        return [Transition("cut", frame, frame) for frame in jumps.tolist()]


@dataclass(frozen=True)
class FadesToBlack:
    """Runs of dark frames with picture on both sides. Video black is at 0.063."""

    level: float = 0.09

    def __call__(self, footage: Footage) -> list[Transition]:
        dark = runs(footage.signals.brightness < self.level)
        return [Transition("fade", a, b) for a, b in dark if a > 0 and b < footage.timeline.frames]


@dataclass(frozen=True)
class ThresholdShots:
    """A shot ends wherever a rule fires, and its keyframe is the frame of highest entropy."""

    rules: Sequence[Callable[[Footage], list[Transition]]] = (HistogramJumps(),)
    needs: ClassVar[Needs] = frozenset({"signals", "colours"})

    def __call__(self, footage: Footage) -> list[Shot]:
        found = [transition for rule in self.rules for transition in rule(footage)]
        fades = [t for t in found if t.kind == "fade"]
        cuts = [t for t in found if not any(f.start_frame <= t.middle <= f.end_frame for f in fades)]
        entropy = footage.colour_changes[:, ENTROPY]
        return make_shots(
            footage.timeline, fades + cuts, lambda span: span[0] + int(entropy[slice(*span)].argmax())
        )
