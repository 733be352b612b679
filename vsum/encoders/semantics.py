"""The models that give frames and words a meaning: a backbone, trained models over it, and MiniLM."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.cache import remember_arrays
from vsum.core.files import WEIGHTS, input_fingerprint
from vsum.core.memory import once
from vsum.core.provenance import code_key
from vsum.encoders.captioner import ExportedCaptioner
from vsum.encoders.features import Extractor
from vsum.encoders.frozen import ImageEncoder, TextEncoder
from vsum.encoders.hub import Pretrained
from vsum.encoders.specs import MINILM, MULTILINGUAL, Backbone, Compute
from vsum.media.images import read_image
from vsum.models.checkpoint import Checkpoint, read_checkpoint

SHIPPED_CAPTIONER = WEIGHTS / "captioner.safetensors"


def sentence_model(language: str) -> str:
    """The English one is a fifth of the other's size, and twice as fast."""
    return MINILM if language == "en" else MULTILINGUAL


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
        return self.joint.network(self.compute.chosen_device) if self.joint else None

    def frames(self, features: Array) -> Array:
        return self._joint_network.embed_frames(features) if self.joint else features

    def phrases(self, phrases: Sequence[str]) -> Array:
        """Unit vectors of vsum's own wording, in the space of `frames`."""
        return unit(self._joint_sentences(self.extractor.phrases(phrases)))

    def sentences(self, sentences: Sequence[str]) -> Array:
        """A user's words are never stored."""
        return self._joint_sentences(TextEncoder(self.extractor.text_model, self.compute)(sentences))

    def sentence(self, sentence: str) -> Array:
        return np.asarray(self.sentences([sentence])[0])

    def picture(self, path: Path) -> Array:
        backbone = self.extractor.backbone
        return np.asarray(
            self.frames(ImageEncoder(backbone, self.compute)([read_image(path, backbone.size)]))[0]
        )

    def meaning(self, text: str, language: str) -> Array:
        return np.asarray(self._sentence_encoder(language)([text])[0])

    def meanings(self, texts: Sequence[str], language: str) -> Array:
        """Unit vectors for comparing texts of a recording in this language with each other."""
        encoder = self._sentence_encoder(language)
        return remember_arrays((encoder.key, *texts), lambda: {"vectors": encoder(texts)})["vectors"]

    def _sentence_encoder(self, language: str) -> TextEncoder:
        return TextEncoder(Pretrained.named(sentence_model(language)), self.compute)

    def _joint_sentences(self, features: Array) -> Array:
        return self._joint_network.embed_sentences(features) if self.joint else features

    def captions(self, features: Array) -> list[str]:
        device = self.compute.chosen_device
        exported = self.captioner is None and device == "cpu"
        return _captioner(self.caption_model, device, exported).caption(features)


@once
def _captioner(model: Checkpoint, device: str, exported: bool) -> Any:
    return ExportedCaptioner(model) if exported else model.network(device)
