"""Which encoder, and where it runs. Plain values, so that a checkpoint can store them."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from vsum.core.errors import require, suggestion
from vsum.core.parallel import cores
from vsum.encoders.hub import Pretrained
from vsum.models.checkpoint import Checkpoint

SIGLIP = "google/siglip-base-patch16-224"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CORE_SECONDS = 0.05
"""The models' work for a second of video: about 0.02, and 0.07 with speech."""
GPU_START = 5.0
"""Seconds: three to import torch and transformers, and a guess for CUDA and the weights."""
CORES_A_PROCESS = 3
"""A process takes about a gigabyte."""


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
    """`auto` takes a GPU where that is faster, and the fastest precision that keeps the features."""

    device: str = "auto"
    precision: str = "auto"
    codecs: str = "auto"
    """Whether large videos may go through the GPU's decoder and encoder."""
    processes: int | None = field(default=None, repr=False)
    """How many share a folder's videos. None chooses by the cores and the device."""
    brief: bool = field(default=False, repr=False)
    """Whether the CPU ends this job before a GPU would have started."""

    def __post_init__(self) -> None:
        for key, value, known in (
            ("device", self.device.partition(":")[0], ("auto", "cpu", "cuda", "mps")),
            ("precision", self.precision, ("auto", "fp32")),
            ("codecs", self.codecs, ("auto", "cpu")),
        ):
            require(value in known, f"compute.{key}={value} is unknown; {suggestion(value, known)}")
        require(self.processes is None or self.processes >= 1, "compute.processes must be at least 1")
        number = self.device.partition(":")[2]
        require(
            not number or number.isdecimal(),
            f"compute.device={self.device}: give a number, as in cuda:1",
        )

    def for_durations(self, seconds: Iterable[float]) -> "Compute":
        if self.device != "auto" or not _has_gpu():
            return self
        limit = GPU_START * cores() / CORE_SECONDS
        return replace(self, brief=all(total < limit for total in accumulate(seconds)))

    @cached_property
    def chosen_device(self) -> str:
        """Plain "cpu" is ONNX Runtime. "cpu:0" is torch, and so tries a GPU's path without one."""
        if self.device.startswith("cpu"):
            return self.device
        if self.device == "auto" and (self.brief or not _has_gpu()):
            return "cpu"
        import torch

        if self.device == "auto":
            return "cuda" if torch.cuda.is_available() else "cpu"
        found = torch.backends.mps.is_available() if self.device == "mps" else torch.cuda.is_available()
        require(found, f"compute.device={self.device}: this machine has no such device")
        return self.device

    def chosen_processes(self, with_models: bool = True) -> int:
        """One where models run on a GPU, so that videos share its batches and its memory."""
        if self.processes:
            return self.processes
        most = cores() // CORES_A_PROCESS
        return 1 if most < 2 or (with_models and self.chosen_device != "cpu") else most

    @cached_property
    def codec_gpu(self) -> int | None:
        """The number of the GPU that may decode and encode."""
        kind, _, number = self.device.partition(":")
        return (
            int(number or 0)
            if self.codecs == "auto" and kind in ("auto", "cuda") and _has_gpu()
            else None
        )


def _has_gpu() -> bool:
    """Told without the seconds that importing torch takes."""
    return bool(shutil.which("nvidia-smi")) and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")
