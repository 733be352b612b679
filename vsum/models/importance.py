"""Networks that score each sampled frame of a whole video."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from vsum.core.arrays import Array
from vsum.models.network import Network, standard


class Importance(Network):
    """`forward` takes one video's (frames, features), and gives a score for each frame."""

    def prepare(self, lively: Array, dull: Array) -> None:
        """Gets the zero-shot phrases' vectors before training, where the backbone has a text side."""

    @torch.no_grad()
    def rate(self, features: Array) -> Array:
        scores: Tensor = self(self.tensor(features))
        return scores.float().cpu().numpy()


def centred(features: Tensor) -> Tensor:
    """People rate a moment against the rest of its video."""
    vectors = standard(features)
    return vectors - vectors.mean(dim=0)


class LinearProbe(Importance):
    def __init__(self, feature_dim: int, dropout: float = 0.5) -> None:
        super().__init__()
        self.dropout, self.linear = nn.Dropout(dropout), nn.Linear(feature_dim, 1, bias=False)
        nn.init.zeros_(self.linear.weight)

    def forward(self, features: Tensor) -> Tensor:
        return self.linear(self.dropout(centred(features)))[:, 0]


class VasNet(Importance):
    """After Fajtl et al. (2018): one head of self-attention, and a regressor of two layers."""

    def __init__(self, feature_dim: int, hidden: int = 1024, dropout: float = 0.5) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(feature_dim, 1, dropout, bias=False)
        self.regressor = nn.Sequential(
            nn.Dropout(dropout),
            nn.LayerNorm(feature_dim),
            nn.Linear(feature_dim, hidden),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.LayerNorm(hidden),
            nn.Linear(hidden, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        inputs = standard(features)
        return self.regressor(inputs + self.attention(inputs, inputs, inputs, need_weights=False)[0])[
            :, 0
        ]


class ContextProbe(LinearProbe):
    """A probe beside the zero-shot score, each with relevance feedback, and the place in the video.

    With a few dozen videos to learn from, most of it is fixed: it learns one direction and a mix.
    """

    prompts: Tensor

    def __init__(self, feature_dim: int, dropout: float = 0.5, phrases: int = 12) -> None:
        super().__init__(feature_dim, dropout)
        self.register_buffer("prompts", torch.zeros(2, phrases, feature_dim))
        self.mix = nn.Parameter(torch.tensor([1.0, 1.0, 0.1, 0.1, 0.05]))

    def prepare(self, lively: Array, dull: Array) -> None:
        for side, vectors in zip(self.prompts, map(self.tensor, (lively, dull)), strict=True):
            side.copy_(vectors[torch.arange(len(side)) % len(vectors)])

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):  # sums over a video overflow in fp16
            return self._scores(features.float())

    def _scores(self, features: Tensor) -> Tensor:
        vectors, learned = centred(features), super().forward(features)
        lively, dull = (100 * self.prompts @ normalize(features, dim=-1).T).logsumexp(dim=1)
        zero_shot = _standardized(lively - dull)
        middle = -(torch.linspace(-1, 1, len(features), device=features.device) ** 2)
        cues = [
            learned,
            _standardized(vectors @ (learned.detach() @ vectors)) * learned.detach().std(correction=0),
            zero_shot,
            _standardized(vectors @ (zero_shot @ vectors)),
            _standardized(middle),
        ]
        scores = (self.mix @ torch.stack(cues))[None]
        return nn.functional.conv1d(
            nn.functional.pad(scores, (1, 1), "replicate"), scores.new_tensor([[[0.25, 0.5, 0.25]]])
        )[0]


def _standardized(values: Tensor) -> Tensor:
    return (values - values.mean()) / (values.std(correction=0) + 1e-3)
