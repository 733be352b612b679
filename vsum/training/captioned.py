"""The DataModules for captioned clips and images. They read cached features, and never decode."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.core.files import digest
from vsum.core.progress import notice
from vsum.data.corpus import Corpus, Split
from vsum.encoders.features import Extractor
from vsum.models.vocabulary import Vocabulary
from vsum.training.loading import Batch, IndexedData, backbone_card


@dataclass
class Pairs:
    """A split as (item, caption) pairs."""

    split: Split
    visual: Array
    """A row for each item."""
    text: Array
    """A row for each pair."""


def rows(table: Array, places: Any) -> Tensor:
    return torch.from_numpy(np.asarray(table[places]))


class CaptionedData(IndexedData):
    """Training batches are pairs. Validation batches are items, each with all of its captions."""

    def __init__(self, corpus: Corpus, extractor: Extractor, batch_size: int, workers: int = 0) -> None:
        super().__init__(batch_size, workers)
        self.corpus, self.extractor = corpus, extractor
        self.splits = {"train": corpus.split("train"), "val": corpus.split("val", optional=True)}
        self.pairs: dict[str, Pairs] = {}

    @property
    def validates(self) -> bool:
        return len(self.splits["val"].items) > 1

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            [(item.name, item.captions) for split in self.splits.values() for item in split.items]
        )

    def setup(self, stage: str) -> None:
        # Here rather than in prepare_data, so that every rank takes a share of the extraction.
        for name, split in self.splits.items():
            if split.items and name not in self.pairs:
                absent = f" ({split.missing} more are missing)" if split.missing else ""
                notice(f"{name} split: {len(split.items)} items{absent}")
                self.pairs[name] = Pairs(split, self.visual(split), self.text(split))

    def visual(self, split: Split) -> Array:
        raise NotImplementedError

    def text(self, split: Split) -> Array:
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        return {
            "backbone": backbone_card(self.extractor.backbone),
            "trained_on": [item.name for item in self.splits["train"].items],
        }

    def train_dataloader(self) -> DataLoader[int]:
        pairs = self.pairs["train"]
        return self.loader(
            len(pairs.split.owners), partial(_pair_batch, pairs, self.reader(pairs)), shuffle=True
        )

    def val_dataloader(self) -> DataLoader[int]:
        pairs = self.pairs["val"]
        return self.loader(len(pairs.split.items), partial(_item_batch, self.reader(pairs)))

    def reader(self, pairs: Pairs) -> Callable[[Any], Tensor]:
        return partial(rows, pairs.visual)


def _pair_batch(pairs: Pairs, visual: Callable[[Any], Tensor], places: list[int]) -> Batch:
    owners = pairs.split.owners[places]
    return {
        "pair": torch.tensor(places),
        "item": torch.from_numpy(owners),
        "visual": visual(owners),
        "text": rows(pairs.text, places),
    }


def _item_batch(visual: Callable[[Any], Tensor], items: list[int]) -> Batch:
    return {"item": torch.tensor(items), "visual": visual(items)}


class ClipData(CaptionedData):
    """For the joint model: frame features and sentence features."""

    def visual(self, split: Split) -> Array:
        require(
            self.corpus.media == "clips", "the joint model needs captioned clips, such as dataset=msrvtt"
        )
        return self.extractor.clips([item.path for item in split.items])

    def text(self, split: Split) -> Array:
        return self.extractor.sentences(split.sentences)

    def network_arguments(self) -> dict[str, Any]:
        pairs = self.pairs["train"]
        return {
            "frame_dim": pairs.visual.shape[-1],
            "sentence_dim": pairs.text.shape[-1],
            "aligned": self.extractor.aligned,
        }

    def describe(self) -> dict[str, Any]:
        extractor = self.extractor
        return super().describe() | {
            "text_encoder": extractor.text_model.name,
            "text_revision": extractor.text_model.revision,
            "sampling": asdict(extractor.sampling),
        }


class PixelClipData(ClipData):
    """For fine-tuning: workers decode the clips, and frames travel as uint8."""

    def visual(self, split: Split) -> Array:
        return super().visual(Split(split.items[:1], 0))  # for the features' size alone

    def reader(self, pairs: Pairs) -> Callable[[Any], Tensor]:
        return partial(_decode, self.extractor, pairs.split)


def _decode(extractor: Extractor, split: Split, items: Any) -> Tensor:
    size = extractor.backbone.size * 8 // 7  # room for the crop, which the device resizes
    clips = [extractor.reader(split.items[item].path, extractor.sampling, size) for item in items]
    return torch.from_numpy(np.stack(clips))


class CaptionData(CaptionedData):
    """For the captioner: one feature vector an image, and captions as word numbers."""

    def __init__(
        self, corpus: Corpus, extractor: Extractor, batch_size: int, workers: int = 0, words: int = 5000
    ) -> None:
        require(corpus.media != "clips", "the captioner needs captioned images, such as dataset=coco")
        super().__init__(corpus, extractor, batch_size, workers)
        self.vocabulary = Vocabulary.learn(self.splits["train"].sentences, words)

    def visual(self, split: Split) -> Array:
        if self.corpus.media == "text":
            require(
                self.extractor.aligned,
                "training on captions alone needs a backbone with a text side: backbone=siglip",
            )
            return self.extractor.sentences([item.captions[0] for item in split.items])
        return self.extractor.images([item.path for item in split.items])

    def text(self, split: Split) -> Array:
        return self.vocabulary.encode(split.sentences)

    def network_arguments(self) -> dict[str, Any]:
        items, dimensions = self.pairs["train"].visual.shape
        return {"feature_dim": dimensions, "examples": items, "words": self.vocabulary.words}
