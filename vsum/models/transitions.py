"""The shot detector's network, and its training."""

from collections import Counter
from pathlib import Path

import torch
from torch import Tensor, nn

from vsum.arrays import Array, runs
from vsum.data.loading import Batch
from vsum.files import write_bytes
from vsum.metrics.shots import match_transitions, shot_scores
from vsum.models.checkpoint import read_checkpoint
from vsum.models.module import Module
from vsum.models.network import Network
from vsum.shots.learned import KINDS, find_transitions
from vsum.signals import CUES
from vsum.spans import Transition


class TransitionNet(Network):
    """Dilated convolutions over time, which see about 70 frames to either side."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.BatchNorm1d(CUES), nn.Conv1d(CUES, width, 3, padding=1, padding_mode="replicate")
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.BatchNorm1d(width), nn.ReLU(), nn.Conv1d(width, width, 3, padding=gap, dilation=gap)
            )
            for gap in (1, 2, 4, 8, 16, 32, 4, 1)
        )
        self.head = nn.Sequential(nn.BatchNorm1d(width), nn.ReLU(), nn.Conv1d(width, 1 + len(KINDS), 1))

    def forward(self, cues: Tensor) -> Tensor:
        """From (batch, frames, cues) in 0 to 255, to logits (batch, frames, classes)."""
        hidden = self.stem(cues.float().transpose(1, 2) / 255)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.head(hidden).transpose(1, 2)


class ShotDetector(Module):
    kind = "shot_detector"
    monitor = "val/f1"

    def loss(self, batch: Batch) -> Tensor:
        # A cut is one frame in a hundred; weighted, it gets its share of the gradient.
        weight = torch.tensor([1.0, 3.0, 1.0, 1.0, 1.0], device=self.device)
        return nn.functional.cross_entropy(
            self.network(batch["cues"]).transpose(1, 2), batch["classes"], weight
        )

    def predict(self, batch: Batch) -> list[Counter[str]]:
        probabilities = self.network(batch["cues"]).float().softmax(dim=-1).cpu().numpy()
        pairs = zip(batch["classes"].cpu().numpy(), probabilities, strict=True)
        return [
            match_transitions(_labelled(classes), find_transitions(found)) for classes, found in pairs
        ]

    def score(self, outputs: list[Counter[str]]) -> dict[str, float]:
        return shot_scores(sum(outputs, Counter()))

    def export(self, checkpoint: Path) -> Path:
        from vsum.encoders.convert import export

        network = nn.Sequential(read_checkpoint(checkpoint).network(), nn.Softmax(dim=-1))
        model = export(network, torch.zeros(1, 200, CUES, dtype=torch.uint8), free_axis=1)
        return write_bytes(checkpoint.with_name("shots.onnx"), model.SerializeToString())


def _labelled(classes: Array) -> list[Transition]:
    return [
        Transition(kind, start, start if kind == "cut" else end)
        for number, kind in enumerate(KINDS, 1)
        for start, end in runs(classes == number)
    ]
