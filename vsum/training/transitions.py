"""Training the shot boundary detector on generated edits."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from vsum.core.arrays import Array, runs
from vsum.core.feature_store import FeatureStore
from vsum.core.files import digest, fingerprint, write_bytes
from vsum.core.parallel import thread_map
from vsum.core.provenance import code_key
from vsum.core.spans import Transition
from vsum.data.splices import Splices, example
from vsum.footage.signals import CUES
from vsum.metrics.shots import match_transitions, shot_scores
from vsum.models.checkpoint import read_checkpoint
from vsum.shots.learned import KINDS, find_transitions
from vsum.training.loading import Batch, IndexedData
from vsum.training.module import Module

SETTLING_EPOCHS = 10


class SpliceData(IndexedData):
    def __init__(self, corpus: Splices, batch_size: int, workers: int = 0, **_: Any) -> None:
        super().__init__(batch_size, workers)
        self.corpus = corpus
        self.examples: dict[str, Array] = {}

    def setup(self, stage: str) -> None:
        self.examples = {split: self._generate(split) for split in ("train", "val")}

    def network_arguments(self) -> dict[str, Any]:
        return {"cues": CUES + 1}  # and the pace

    def _generate(self, split: str) -> Array:
        sources: list[Array] = []

        def generate(seeds: list[int]) -> Array:
            sources[:] = sources or self.corpus.load(split)
            return np.stack(list(thread_map(partial(example, sources), seeds)))

        store = FeatureStore(
            "splices",
            code_key(Splices.__module__),
            [fingerprint(path) for path in self.corpus.files(split)],
        )
        seeds = range(self.corpus.edits[split])
        return store.table(seeds, [digest(seed) for seed in seeds], generate, 128, "edits")

    def train_dataloader(self) -> DataLoader[int]:
        return self.loader(
            len(self.examples["train"]), partial(_batch, self.examples["train"]), shuffle=True
        )

    def val_dataloader(self) -> DataLoader[int]:
        return self.loader(len(self.examples["val"]), partial(_batch, self.examples["val"]))


def _batch(examples: Array, places: list[int]) -> Batch:
    rows = torch.from_numpy(np.asarray(examples[places]))
    return {"item": torch.tensor(places), "cues": rows[..., :-1], "classes": rows[..., -1].long()}


class TransitionClassifier(Module):
    kind = "shot_detector"
    monitor = "val/f1"

    def on_train_epoch_start(self) -> None:
        # Batch statistics are then frozen: left to drift, they swing the recall by a fifth.
        self.network.train(self.current_epoch < SETTLING_EPOCHS)

    def loss(self, batch: Batch) -> Tensor:
        # A cut is one frame in a hundred; weighted, it gets its share of the gradient.
        weight = torch.tensor([1.0, 3.0, 1.0, 1.0, 1.0], device=self.device)
        return nn.functional.cross_entropy(
            self.network(batch["cues"]).transpose(1, 2), batch["classes"], weight
        )

    def predict(self, batch: Batch) -> list[Counter[str]]:
        probabilities = self.network(batch["cues"]).float().softmax(dim=-1).cpu().numpy()
        pairs = zip(batch["classes"].cpu().numpy(), probabilities, strict=True)
        return [
            match_transitions(_labelled(classes), find_transitions(found)) for classes, found in pairs
        ]

    def score(self, outputs: list[Counter[str]]) -> dict[str, float]:
        return shot_scores(sum(outputs, Counter()))

    def export(self, checkpoint: Path) -> Path:
        from vsum.encoders.convert import export, without_traces

        trained = read_checkpoint(checkpoint).network()
        network = nn.Sequential(trained, nn.Softmax(dim=-1))
        model = export(
            network, torch.zeros(1, 200, trained.settings["cues"], dtype=torch.uint8), free_axis=1
        )
        return write_bytes(checkpoint.with_name("shots.onnx"), without_traces(model).SerializeToString())


def _labelled(classes: Array) -> list[Transition]:
    cuts = [Transition("cut", frame, frame) for frame in np.flatnonzero(classes == 1).tolist()]
    gradual = enumerate(KINDS[1:], 2)
    return cuts + [Transition(kind, *run) for number, kind in gradual for run in runs(classes == number)]
