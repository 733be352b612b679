"""Cached features of a data set's clips, images and sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vsum.arrays import Array, unit
from vsum.encoders.cache import FeatureStore
from vsum.encoders.frozen import ImageEncoder, TextEncoder
from vsum.encoders.hub import has_text_side
from vsum.encoders.specs import MINILM, Backbone, Compute
from vsum.errors import VsumError
from vsum.files import digest, fingerprint, models_dir
from vsum.parallel import thread_map
from vsum.video.clips import ClipReader, PyAVReader, Sampling


def read_image(path: Path, size: int) -> Array:
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image)
    except (OSError, Image.DecompressionBombError) as error:
        raise VsumError(f"{path}: not a readable image") from error
    if upright.mode == "I;16":  # converting would clip it, not scale it
        upright = upright.point(lambda level: level / 257)
    return np.asarray(upright.convert("RGB").resize((size, size), Image.Resampling.BICUBIC))


@dataclass(frozen=True)
class Extractor:
    backbone: Backbone = field(default_factory=Backbone)
    text_encoder: str | None = None
    """None takes the backbone's own text side, or MiniLM if it has none."""
    sampling: Sampling = field(default_factory=Sampling)
    reader: ClipReader = field(default_factory=PyAVReader)
    compute: Compute = field(default_factory=Compute)

    @property
    def text_model(self) -> str:
        return self.text_encoder or (
            self.backbone.model if has_text_side(self.backbone.model) else MINILM
        )

    @property
    def aligned(self) -> bool:
        """Whether pictures and sentences come out in one space."""
        return self.text_model == self.backbone.model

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

        store = FeatureStore("clips", encoder.key, self.sampling, self.reader)
        return store.table(paths, _fingerprints(paths), embed, self._shard(32), "clips")

    def read_clip(self, path: Path) -> Array:
        return self.reader(path, self.sampling, self.backbone.size)

    def images(self, paths: Sequence[Path]) -> Array:
        encoder = ImageEncoder(self.backbone, self.compute)

        def embed(group: list[Path]) -> Array:
            return encoder(thread_map(lambda path: read_image(path, self.backbone.size), group))

        store = FeatureStore("images", encoder.key)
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
