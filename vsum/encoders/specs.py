"""Which encoder, and where it runs. Plain values, so that a checkpoint can store them."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from vsum.core.errors import require, suggestion
from vsum.encoders.hub import Pretrained
from vsum.models.checkpoint import Checkpoint

SIGLIP = "google/siglip-base-patch16-224"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Backbone:
    """An image encoder: a Hugging Face name, or the absolute path of a folder laid out like one."""

    model: str = SIGLIP
    size: int = 224
    finetuned: Path | None = None
    """A checkpoint whose backbone weights replace the pretrained ones."""
    revision: str | None = None

    @classmethod
    def of(cls, checkpoint: Checkpoint) -> "Backbone":
        """The one that a model was trained over."""
        card = checkpoint.card
        return cls(**card["backbone"], finetuned=checkpoint.path if card.get("finetuned") else None)

    @property
    def pretrained(self) -> Pretrained:
        return Pretrained.named(self.model, self.revision)

    def __post_init__(self) -> None:
        require(16 <= self.size <= 2048, "backbone.size must be between 16 and 2048")


@dataclass(frozen=True)
class Compute:
    """`auto` takes a CUDA device if there is one, and the fastest precision that keeps the features."""

    device: str = "auto"
    precision: str = "auto"

    def __post_init__(self) -> None:
        for key, value, known in (
            ("device", self.device.partition(":")[0], ("auto", "cpu", "cuda", "mps")),
            ("precision", self.precision, ("auto", "fp32")),
        ):
            require(value in known, f"compute.{key}={value} is unknown; {suggestion(value, known)}")

    @cached_property
    def chosen_device(self) -> str:
        if self.device == "cpu" or (self.device == "auto" and not shutil.which("nvidia-smi")):
            return "cpu"  # decided without the seconds that importing torch takes
        import torch

        if self.device == "auto":
            return "cuda" if torch.cuda.is_available() else "cpu"
        found = torch.backends.mps.is_available() if self.device == "mps" else torch.cuda.is_available()
        require(found, f"compute.device={self.device}: this machine has no such device")
        return self.device
