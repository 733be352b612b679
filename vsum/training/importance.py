"""Training a summarizer's importance model on people's ratings."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from vsum.core.arrays import Array, standardized
from vsum.core.files import digest
from vsum.core.progress import bar, notice
from vsum.data.folds import Folds
from vsum.data.summaries import RatedVideo, RatedVideos
from vsum.metrics.summaries import rank_correlations
from vsum.pipeline import Pipeline
from vsum.summary.importance import DULL, LIVELY
from vsum.training.loading import Batch, IndexedData, backbone_card
from vsum.training.module import Module


@dataclass(frozen=True, eq=False)
class Example:
    features: Array
    ratings: Array
    """(people, sampled frames)."""


class RatedData(IndexedData):
    """A batch is one whole video."""

    def __init__(self, corpus: RatedVideos, pipeline: Pipeline, folds: Folds, step: float = 2.0) -> None:
        super().__init__(batch_size=1, workers=0)
        self.corpus, self.pipeline, self.step = corpus, pipeline, step
        present = [video for video in corpus.videos() if video.video or video.footage.has("features")]
        if not present:
            raise corpus.folder.lacks("videos")
        self.splits = folds(present)
        self.backbone = pipeline.backbone if present[0].video else None
        self.examples: dict[str, list[Example]] = {}

    @property
    def validates(self) -> bool:
        return bool(self.splits["val"])

    @cached_property
    def fingerprint(self) -> str:
        return digest([[video.identity for video in videos] for videos in self.splits.values()])

    @cached_property
    def prompts(self) -> list[Array]:
        extractor = self.pipeline.semantics.extractor
        return (
            [extractor.phrases(side) for side in (LIVELY, DULL)]
            if self.backbone and extractor.aligned
            else []
        )

    def setup(self, stage: str) -> None:
        notice(", ".join(f"{name}: {len(videos)} videos" for name, videos in self.splits.items()))
        for name in {"train", "val"} - self.examples.keys():
            with bar("Videos", len(self.splits[name]), "videos") as progress:
                self.examples[name] = []
                for video in self.splits[name]:
                    self.examples[name].append(self._example(video))
                    progress.update()

    def _example(self, video: RatedVideo) -> Example:
        footage = video.open(self.pipeline)
        frames, features = footage.sampled(self.backbone, self.step)
        times = footage.timeline.times[frames.clip(max=footage.timeline.frames - 1)]
        labelled = video.footage.timeline.frame_at(times).clip(max=video.ratings.shape[1] - 1)
        return Example(features, video.ratings[:, labelled])

    def network_arguments(self) -> dict[str, Any]:
        return {"feature_dim": self.examples["train"][0].features.shape[1]}

    def describe(self) -> dict[str, Any]:
        return {
            "backbone": self.backbone and backbone_card(self.backbone),
            "step": self.step,
            "trained_on": [video.identity for name in ("train", "val") for video in self.splits[name]],
        }

    def train_dataloader(self) -> DataLoader[int]:
        return self.loader(
            len(self.examples["train"]), partial(_batch, self.examples["train"]), shuffle=True
        )

    def val_dataloader(self) -> DataLoader[int]:
        return self.loader(len(self.examples["val"]), partial(_batch, self.examples["val"]))


def _batch(examples: list[Example], places: list[int]) -> Batch:
    example = examples[places[0]]
    target = standardized(example.ratings.mean(axis=0)).astype(np.float32)
    return {
        "item": torch.tensor(places),
        "features": torch.from_numpy(example.features),
        "target": torch.from_numpy(target),
    }


class ImportanceRegressor(Module):
    kind = "importance"
    monitor = "val/kendall"

    def build(self) -> None:
        super().build()
        if self.data.prompts:
            self.network.prepare(*self.data.prompts)

    def loss(self, batch: Batch) -> Tensor:
        return torch.nn.functional.mse_loss(self.network(batch["features"]).float(), batch["target"])

    def predict(self, batch: Batch) -> list[Array]:
        return [self.network(batch["features"]).float().cpu().numpy()]

    def score(self, outputs: list[Array]) -> dict[str, float]:
        each = [
            rank_correlations(e.ratings, found)
            for e, found in zip(self.data.examples["val"], outputs, strict=False)
        ]
        return {key: float(np.mean([scores[key] for scores in each])) for key in each[0]}
