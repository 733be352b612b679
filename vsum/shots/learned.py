"""The default detector: a small temporal network over the scan's cues."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np

from vsum.core.arrays import Array, runs
from vsum.core.errors import require
from vsum.core.files import WEIGHTS
from vsum.core.parallel import thread_map
from vsum.core.spans import KINDS, Shot, Transition
from vsum.encoders.runtime import load_onnx
from vsum.footage import Footage, Needs
from vsum.footage.moments import CHANGED, best_frame
from vsum.footage.signals import Signals
from vsum.shots import make_shots

SURER = 0.6
"""How far from the threshold toward certainty a gradual transition must peak, because camera moves
mimic them. Chosen on the validation edits."""
CONTEXT = 80
WINDOW = 4096
LONGEST_DIP = 2.0
"""Seconds of black or white that still make one fade, rather than a shot of their own."""


@dataclass(frozen=True)
class LearnedShots:
    threshold: float = 0.5
    weights: Path | None = None
    """None is the shipped detector."""
    needs: ClassVar[Needs] = frozenset({"signals"})

    def __post_init__(self) -> None:
        require(0 < self.threshold < 1, "shots.threshold must be between 0 and 1")
        require(self.weights is None or self.weights.is_file(), f"{self.weights}: no such file")

    def __call__(self, footage: Footage) -> list[Shot]:
        signals, timeline = footage.signals, footage.timeline
        probabilities = self._classify(signals.cues)
        # Graphics that stay on screen through a cut make the network unsure of it.
        probabilities[signals.sudden, 1] **= 0.25
        found = find_transitions(probabilities, self.threshold)
        found = [t for t in found if t.kind == "cut" or _is_credible(t, probabilities, signals)]
        found = _join_dips(found, signals, round(LONGEST_DIP * timeline.rate))
        return make_shots(timeline, found, partial(best_frame, signals))

    def _classify(self, cues: Array) -> Array:
        network = load_onnx(self.weights or WEIGHTS / "shots.onnx")

        def window(start: int) -> Array:
            lead = min(start, CONTEXT)
            return network(cues[None, start - lead : start + WINDOW + CONTEXT])[0, lead : lead + WINDOW]

        return np.concatenate(list(thread_map(window, range(0, len(cues), WINDOW))))


def find_transitions(probabilities: Array, threshold: float = 0.5) -> list[Transition]:
    """From each frame's class probabilities to transitions, in order."""
    cut, mixed = probabilities[:, 1], probabilities[:, 2:].sum(axis=1)
    found, taken = [], np.zeros(len(cut) + 1, bool)
    for start, end in runs(mixed > 0.6 * threshold):
        kind = KINDS[1 + int(probabilities[start:end, 2:].sum(axis=0).argmax())]
        if mixed[start:end].max() > threshold + (1 - threshold) * SURER:
            sure = start + np.flatnonzero(mixed[start:end] > threshold)
            found.append(Transition(kind, int(sure[0]), int(sure[-1]) + 1))
            taken[start : end + 1] = True
    for start, end in runs((cut > 0.2 * threshold) & ~taken[:-1]):
        # A cut through one blended frame shares its probability between two.
        for frame in range(start, end):
            peak = frame == start + int(cut[start:end].argmax())
            if frame and (cut[frame] > 0.9 or (peak and cut[start:end].sum() > threshold)):
                found.append(Transition("cut", frame, frame))
    return sorted(found, key=lambda transition: transition.start_frame)


def _is_credible(gradual: Transition, probabilities: Array, signals: Signals) -> bool:
    """Unless the network is sure, the picture must end up changed, and in a wipe each part only once."""
    start, end = gradual.start_frame, gradual.end_frame
    if probabilities[start:end, 0].min() < 0.05:
        return True
    cells = signals.layout[max(start - 2, 0) : end + 3 : 2].astype(np.float32)
    net, travelled = (
        np.abs(cells[-1] - cells[0]).mean(),
        np.abs(np.diff(cells, axis=0)).sum(axis=0).mean(),
    )
    return bool(net > CHANGED and (gradual.kind != "wipe" or net > 0.7 * travelled))


def _join_dips(transitions: list[Transition], signals: Signals, longest: int) -> list[Transition]:
    """A fade out, a pause and a fade in are one transition. A video's own opening fade is none."""
    blank, joined = signals.blank, list[Transition]()

    def dip(start: int, end: int) -> bool:
        return end - start <= longest and bool(blank[start:end].all())

    for this in transitions:
        if this.kind == "dissolve" and blank[max(this.start_frame - 2, 0) : this.end_frame + 2].any():
            this = replace(this, kind="fade")
        last = joined[-1] if joined else None
        if last and "fade" in (last.kind, this.kind) and dip(last.end_frame, this.start_frame):
            joined[-1] = Transition("fade", last.start_frame, this.end_frame)
        else:
            joined.append(this)
    return [
        t
        for t in joined
        if t.kind == "cut" or not (dip(0, t.start_frame) or dip(t.end_frame, len(blank)))
    ]
