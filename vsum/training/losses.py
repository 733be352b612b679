"""Contrastive losses over a batch's (sentences, clips) scores, whose diagonal holds the true pairs."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn


class PairLoss(nn.Module):
    def calibrate(self, positive_scores: Iterable[Tensor]) -> None:
        """Called before the first step, with every true pair's score under the untrained network."""

    def forward(self, scores: Tensor, same_clip: Tensor) -> Tensor:
        raise NotImplementedError


class MarginLoss(PairLoss):
    """Equation 1 of Otani et al., where a score is minus the squared distance."""

    margin: Tensor

    def __init__(self, negatives: int = 20) -> None:
        super().__init__()
        self.negatives = negatives
        self.register_buffer("margin", torch.tensor(0.0))

    def calibrate(self, positive_scores: Iterable[Tensor]) -> None:
        self.margin.fill_(max(-float(scores.min()) for scores in positive_scores))

    def draw(self, same_clip: Tensor) -> Tensor:
        """For each clip, a mask of random sentences in the batch that describe other clips."""
        order = torch.rand(same_clip.shape, device=same_clip.device).masked_fill(same_clip, -1)
        drawn = order.topk(min(self.negatives, len(order)), dim=1).indices
        return torch.zeros_like(same_clip).scatter(1, drawn, True) & ~same_clip

    def forward(self, scores: Tensor, same_clip: Tensor) -> Tensor:
        distances = -scores.T.float()
        pushed = (self.margin - distances).relu() * self.draw(same_clip)
        return (distances.diagonal() + pushed.sum(dim=1)).mean()


class InfoNCE(PairLoss):
    """Cross-entropy in both directions. Another caption of the same clip is no negative."""

    def __init__(self, temperature: float = 0.02) -> None:
        super().__init__()
        self.temperature = temperature

    def forward(self, scores: Tensor, same_clip: Tensor) -> Tensor:
        pairs = torch.arange(len(scores), device=scores.device)
        logits = (scores.float() / self.temperature).masked_fill(
            same_clip & (pairs[:, None] != pairs), -torch.inf
        )
        return (
            nn.functional.cross_entropy(logits, pairs) + nn.functional.cross_entropy(logits.T, pairs)
        ) / 2
