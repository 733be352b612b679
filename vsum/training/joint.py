"""Training the joint video–sentence model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torchvision.transforms import v2

from vsum.core.arrays import Array
from vsum.data.examples import retrieval_examples
from vsum.encoders.networks import image_network
from vsum.metrics.retrieval import ranks, retrieval_scores
from vsum.training.loading import Batch
from vsum.training.logs import log_table
from vsum.training.losses import PairLoss
from vsum.training.module import Module


class JointEmbedding(Module):
    kind = "joint_embed"
    monitor = "val/r1"

    def __init__(self, loss: PairLoss, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pair_loss = loss

    def embed(self, visual: Tensor) -> Tensor:
        return self.network.frames(visual)

    def on_train_start(self) -> None:
        if self.global_step == 0:
            self.pair_loss.calibrate(self._positive_scores())

    @torch.no_grad()
    def _positive_scores(self) -> Iterator[Tensor]:
        for batch in self.data.train_dataloader():
            yield self._scores({name: tensor.to(self.device) for name, tensor in batch.items()})[
                0
            ].diagonal()

    def _scores(self, batch: Batch) -> tuple[Tensor, Tensor]:
        parts = [self.network.sentences(batch["text"]), self.embed(batch["visual"]), batch["item"]]
        if self.trainer.world_size > 1:
            # Every rank's pairs are negatives. Interleaved, they stand in one process's order.
            gathered: Any = [self.all_gather(part, sync_grads=part.requires_grad) for part in parts]
            parts = [part.transpose(0, 1).flatten(0, 1) for part in gathered]
        sentences, clips, items = parts
        return self.network.score(sentences, clips), items[:, None] == items

    def loss(self, batch: Batch) -> Tensor:
        return self.pair_loss(*self._scores(batch))

    def predict(self, batch: Batch) -> Array:
        return self.embed(batch["visual"]).float().cpu().numpy()

    def score(self, outputs: list[Array]) -> dict[str, float]:
        pairs = self.data.pairs["val"]
        owners = pairs.split.owners[pairs.split.owners < len(outputs)]
        sentences = self.network.embed_sentences(pairs.text[: len(owners)])
        scores = self.network.score_all(sentences, np.stack(outputs))
        log_table(self.logger, *retrieval_examples(pairs.split.items, owners, scores))
        return retrieval_scores(ranks(owners, scores))


class FinetunedJointEmbedding(JointEmbedding):
    """Trains the image backbone too, on augmented frames."""

    def __init__(self, backbone_lr: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.backbone_lr = backbone_lr

    def build(self) -> None:
        super().build()
        # Left in evaluation mode: a batch of a few clips would ruin its normalisation statistics.
        self.backbone = image_network(self.data.extractor.backbone)
        crop = v2.RandomResizedCrop(self.backbone.size, scale=(0.6, 1.0))
        self.augment = v2.Compose([crop, v2.RandomHorizontalFlip(), v2.ColorJitter(0.2, 0.2, 0.2)])

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [
            *super().parameter_groups(),
            {"params": list(self.backbone.parameters()), "lr": self.backbone_lr},
        ]

    def embed(self, visual: Tensor) -> Tensor:
        if self.training:  # one draw for all of a clip's frames
            visual = torch.stack([self.augment(clip.movedim(-1, 1)).movedim(1, -1) for clip in visual])
        return super().embed(self.backbone(visual.flatten(0, 1)).unflatten(0, visual.shape[:2]))
