"""The models that give frames a meaning: a backbone, a trained joint model over it, a captioner."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vsum.core.arrays import Array
from vsum.core.files import WEIGHTS, input_fingerprint
from vsum.core.provenance import code_key
from vsum.encoders.features import Extractor
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.specs import Backbone, Compute
from vsum.models.checkpoint import Checkpoint, read_checkpoint

SHIPPED_CAPTIONER = WEIGHTS / "captioner.safetensors"


@dataclass(frozen=True)
class Semantics:
    """Nothing is loaded until it is needed. A trained model brings its own backbone."""

    backbone: Backbone = field(default_factory=Backbone)
    compute: Compute = field(default_factory=Compute)
    checkpoint: Path | None = None
    captioner: Path | None = None

    @cached_property
    def joint(self) -> Checkpoint | None:
        return (
            read_checkpoint(self.checkpoint).expect("joint_embed", "checkpoint=")
            if self.checkpoint
            else None
        )

    @cached_property
    def caption_model(self) -> Checkpoint:
        return read_checkpoint(self.captioner or SHIPPED_CAPTIONER).expect("captioner", "captioner=")

    @cached_property
    def caption_key(self) -> tuple[str, ...]:
        model = self.caption_model
        features = ImageEncoder(Backbone.of(model), self.compute).key
        return input_fingerprint(model.path), features, code_key("vsum.models.lstm")

    @cached_property
    def extractor(self) -> Extractor:
        extractor = Extractor(self.backbone, compute=self.compute)
        return extractor.for_joint(self.joint) if self.joint else extractor

    @property
    def reads_text(self) -> bool:
        return self.joint is not None or self.extractor.aligned

    @cached_property
    def _joint_network(self) -> Any:
        return self.joint.network() if self.joint else None

    @cached_property
    def _caption_network(self) -> Any:
        return self.caption_model.network()

    def frames(self, features: Array) -> Array:
        return self._joint_network.embed_frames(features) if self.joint else features

    def sentences(self, sentences: Sequence[str]) -> Array:
        features = np.asarray(self.extractor.sentences(sentences), np.float32)
        return self._joint_network.embed_sentences(features) if self.joint else features

    def captions(self, features: Array) -> list[str]:
        return self._caption_network.caption(features)
