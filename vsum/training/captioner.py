"""Training the captioner."""

import json
from pathlib import Path

from safetensors.torch import save
from torch import Tensor

from vsum.core.files import write_bytes
from vsum.data.examples import caption_examples
from vsum.metrics.captions import caption_scores
from vsum.models.checkpoint import CARD, read_checkpoint
from vsum.training.loading import Batch
from vsum.training.logs import log_table
from vsum.training.module import Module


class Captioner(Module):
    kind = "captioner"
    monitor = "val/cider"

    def build(self) -> None:
        super().build()
        self.network.prepare(self.data.pairs["train"].visual)

    def loss(self, batch: Batch) -> Tensor:
        return self.network(batch["visual"], batch["text"])

    def predict(self, batch: Batch) -> list[str]:
        return self.network.decode(self.network.encode(batch["visual"]))

    def score(self, outputs: list[str]) -> dict[str, float]:
        items = self.data.splits["val"].items[: len(outputs)]
        log_table(self.logger, *caption_examples(items, outputs))
        return caption_scores([item.captions for item in items], outputs)

    def export(self, checkpoint: Path) -> Path:
        stored = read_checkpoint(checkpoint)
        weights = {name: tensor.half().contiguous() for name, tensor in stored.state().items()}
        return write_bytes(
            checkpoint.with_name("captioner.safetensors"), save(weights, {CARD: json.dumps(stored.card)})
        )
