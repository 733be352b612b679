"""Networks that map frames and sentences into one space."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from vsum.core.arrays import Array
from vsum.models.network import Network, standard


class Embedding(Network):
    def frames(self, features: Tensor) -> Tensor:
        raise NotImplementedError

    def sentences(self, features: Tensor) -> Tensor:
        raise NotImplementedError

    def score(self, sentences: Tensor, clips: Tensor) -> Tensor:
        """How well each of (S, d) sentences fits each of (C, frames, d) clips, as (S, C)."""
        raise NotImplementedError

    @torch.no_grad()
    def embed_frames(self, features: Array) -> Array:
        return torch.cat([self.frames(part) for part in self.tensor(features).split(256)]).cpu().numpy()

    @torch.no_grad()
    def embed_sentences(self, features: Array) -> Array:
        return self.sentences(self.tensor(features)).cpu().numpy()

    @torch.no_grad()
    def score_all(self, sentences: Array, clips: Array) -> Array:
        """`score` for embedded sentences and clips, a few sentences at a time."""
        videos = self.tensor(clips)
        return (
            torch.cat([self.score(part, videos) for part in self.tensor(sentences).split(256)])
            .cpu()
            .numpy()
        )


class TanhTowers(Embedding):
    """Figure 4 of Otani et al.: two tanh layers on each side, and the mean over frames."""

    def __init__(
        self, frame_dim: int, sentence_dim: int, aligned: bool, hidden: int = 1000, dim: int = 300
    ) -> None:
        super().__init__()
        self.video, self.text = (
            nn.Sequential(nn.Linear(size, hidden), nn.Tanh(), nn.Linear(hidden, dim), nn.Tanh())
            for size in (frame_dim, sentence_dim)
        )

    def frames(self, features: Tensor) -> Tensor:
        return self.video(standard(features))

    def sentences(self, features: Tensor) -> Tensor:
        return self.text(standard(features))

    def score(self, sentences: Tensor, clips: Tensor) -> Tensor:
        """Minus the squared Euclidean distance."""
        videos = clips.mean(dim=1)
        return (
            2 * sentences @ videos.T - sentences.square().sum(1, keepdim=True) - videos.square().sum(1)
        )


class Adapters(Embedding):
    """A small residual correction on each side, which starts at zero.

    Over aligned encoders it therefore starts as the pretrained model. Over others, a linear map
    into a shared space comes first.
    """

    def __init__(
        self,
        frame_dim: int,
        sentence_dim: int,
        aligned: bool,
        hidden: int = 256,
        dropout: float = 0.3,
        focus: float = 20.0,
    ) -> None:
        super().__init__()
        self.focus = focus
        dim = frame_dim if aligned else 512
        self.video, self.text = (
            _Adapter(n, dim, aligned, hidden, dropout) for n in (frame_dim, sentence_dim)
        )

    def frames(self, features: Tensor) -> Tensor:
        return self.video(features)

    def sentences(self, features: Tensor) -> Tensor:
        return self.text(features)

    def score(self, sentences: Tensor, clips: Tensor) -> Tensor:
        """The cosine with a mean of the frames that leans toward those the sentence describes."""
        cosines = torch.einsum("sd,cfd->csf", sentences, clips)
        weights = (self.focus * cosines).softmax(dim=-1)
        lengths = ((weights @ (clips @ clips.mT)) * weights).sum(-1).sqrt()
        return ((weights * cosines).sum(-1) / lengths).T


class _Adapter(nn.Module):
    def __init__(self, size: int, dim: int, aligned: bool, hidden: int, dropout: float) -> None:
        super().__init__()
        self.base = (
            nn.Identity() if aligned else nn.Sequential(nn.Dropout(dropout), nn.Linear(size, dim))
        )
        last = nn.Linear(hidden, dim)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        self.correction = nn.Sequential(nn.Dropout(dropout), nn.Linear(size, hidden), nn.GELU(), last)

    def forward(self, features: Tensor) -> Tensor:
        inputs = standard(features)
        return normalize(self.base(inputs) + self.correction(inputs), dim=-1)
