"""Cached features of a data set's clips, images and sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.feature_store import FeatureStore
from vsum.core.files import digest, fingerprint, models_dir
from vsum.core.parallel import thread_map
from vsum.core.provenance import code_key
from vsum.encoders.frozen import ImageEncoder, TextEncoder
from vsum.encoders.hub import Pretrained
from vsum.encoders.specs import MINILM, Backbone, Compute
from vsum.media.clips import ClipReader, PyAVReader, Sampling
from vsum.media.images import read_image
from vsum.models.checkpoint import Checkpoint


@dataclass(frozen=True)
class Extractor:
    backbone: Backbone = field(default_factory=Backbone)
    text_encoder: str | None = None
    """None takes the backbone's own text side, or MiniLM if it has none."""
    sampling: Sampling = field(default_factory=Sampling)
    reader: ClipReader = field(default_factory=PyAVReader)
    compute: Compute = field(default_factory=Compute)

    text_revision: str | None = None

    def for_joint(self, joint: Checkpoint) -> "Extractor":
        """With the encoders and the sampling that a joint model was trained over."""
        return replace(
            self,
            backbone=Backbone.of(joint),
            text_encoder=joint.card["text_encoder"],
            text_revision=joint.card.get("text_revision"),
            sampling=Sampling(**joint.card["sampling"]),
        )

    @cached_property
    def text_model(self) -> Pretrained:
        own = self.backbone.pretrained
        name = self.text_encoder or (own.name if own.has_text_side else MINILM)
        return own if name == own.name else Pretrained.named(name, self.text_revision)

    @property
    def aligned(self) -> bool:
        """Whether pictures and sentences come out in one space."""
        return self.text_model.name == self.backbone.model

    def clips(self, paths: Sequence[Path]) -> Array:
        """Shaped (clips, frames, dimensions)."""
        encoder = ImageEncoder(self.backbone, self.compute)

        def embed(group: list[Path]) -> Array:
            orders: list[Array] = []

            def pictures(clips: Iterable[Array]) -> Iterator[Array]:
                seen = 0
                for clip in clips:  # a short clip repeats frames, and each is embedded once
                    new = np.append(True, (clip[1:] != clip[:-1]).any(axis=(1, 2, 3)))
                    orders.append(seen + np.cumsum(new) - 1)
                    seen += int(new.sum())
                    yield from clip[new]

            return encoder(pictures(thread_map(self.read_clip, group)))[np.stack(orders)]

        store = FeatureStore(
            "clips", encoder.key, code_key(PyAVReader.__module__), self.sampling, self.reader
        )
        return store.table(paths, _fingerprints(paths), embed, self._shard(32), "clips")

    def read_clip(self, path: Path) -> Array:
        return self.reader(path, self.sampling, self.backbone.size)

    def images(self, paths: Sequence[Path]) -> Array:
        encoder = ImageEncoder(self.backbone, self.compute)

        def embed(group: list[Path]) -> Array:
            return encoder(thread_map(lambda path: read_image(path, self.backbone.size), group))

        store = FeatureStore("images", encoder.key, code_key(read_image.__module__))
        return store.table(paths, _fingerprints(paths), embed, self._shard(256), "images")

    def sentences(self, sentences: Sequence[str], root: Path | None = None) -> Array:
        encoder = TextEncoder(self.text_model, self.compute)
        names = [digest(sentence) for sentence in sentences]
        store = FeatureStore("sentences", encoder.key, root=root)
        return store.table(sentences, names, encoder, self._shard(1024), "sentences")

    def phrases(self, phrases: Sequence[str]) -> Array:
        """Unit vectors of vsum's own wording. They depend on no input, so they stay with the models."""
        return unit(self.sentences(phrases, root=models_dir()))

    def _shard(self, items_on_cpu: int) -> int:
        """About half a minute of work."""
        return items_on_cpu * (1 if self.compute.chosen_device == "cpu" else 16)


def _fingerprints(paths: Sequence[Path]) -> list[str]:
    return list(thread_map(fingerprint, paths))
