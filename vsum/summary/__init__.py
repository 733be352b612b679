"""Summarization: from features to the spans worth keeping."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.core.timeline import Frames
from vsum.footage import Footage, Needs


@dataclass(frozen=True, eq=False)
class Selection:
    clips: list[Frames]
    importance: Array | None = None
    """From 0 to 1 for each frame, if the method scores frames."""
    ranking: list[tuple[int, int, bool]] = field(default_factory=list)
    """As `Analysis.ranking`: what fills the length when a user drops a clip."""


@dataclass(frozen=True)
class SummaryMethod(ABC):
    ratio: float = 0.15
    seconds: float | None = None

    needs: ClassVar[Needs] = frozenset({"shots", "features"})

    def __post_init__(self) -> None:
        require(0 < self.ratio <= 1, "summary.ratio must be above 0 and at most 1")
        require(self.seconds is None or self.seconds > 0, "summary.seconds must be above 0")

    def budget(self, duration: float) -> float:
        return self.ratio * duration if self.seconds is None else min(self.seconds, duration)

    @abstractmethod
    def __call__(self, footage: Footage, relevance: Array | None = None) -> Selection:
        """`relevance` says from 0 to 1 how well each frame fits a query. The papers ignore it."""
