"""The shot boundary detector's network."""

from torch import Tensor, nn

from vsum.core.spans import KINDS
from vsum.models.network import Network


class TransitionNet(Network):
    """Dilated convolutions over time, which see about 70 frames to either side."""

    def __init__(self, width: int = 64, cues: int = 64) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.BatchNorm1d(cues), nn.Conv1d(cues, width, 3, padding=1, padding_mode="replicate")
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
