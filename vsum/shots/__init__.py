"""Shot boundary detection: from per-frame measurements to transitions and keyframes."""

from typing import Protocol

from vsum.core.spans import Shot, make_shots
from vsum.footage import Footage

__all__ = ["ShotDetector", "make_shots"]


class ShotDetector(Protocol):
    def __call__(self, footage: Footage) -> list[Shot]: ...
