"""A trained importance model, ready to score."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.encoders.specs import Backbone
from vsum.models.checkpoint import Checkpoint, read_checkpoint


@dataclass(frozen=True)
class ImportanceModel:
    path: Path
    device: str = "cpu"

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return read_checkpoint(self.path).expect("importance", "importance=")

    @property
    def backbone(self) -> Backbone | None:
        """None if it learned from a feature file."""
        return Backbone.of(self.checkpoint) if self.checkpoint.card["backbone"] else None

    @property
    def step(self) -> float:
        """The seconds between the frames that it sees."""
        return float(self.checkpoint.card["step"])

    @cached_property
    def _network(self) -> Any:
        return self.checkpoint.network(self.device)

    def __call__(self, features: Array) -> Array:
        """A score for each of one video's rows."""
        size = self.checkpoint.card["settings"]["feature_dim"]
        require(
            features.shape[1] == size,
            f"{self.path}: takes {size} features a frame, not {features.shape[1]}",
        )
        scores: Array = self._network.rate(features)
        return scores
