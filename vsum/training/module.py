"""What every LightningModule shares: building its network, describing it, and validating."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import torch
from pytorch_lightning import LightningModule
from pytorch_lightning.utilities.types import OptimizerLRScheduler
from torch import Tensor, distributed

from vsum.core.errors import checking_settings
from vsum.models.checkpoint import CARD, FORMAT, stable_name
from vsum.training.loading import Batch


class Module(LightningModule):
    kind: ClassVar[str]
    monitor: ClassVar[str]
    """The validation score that picks best.ckpt. Higher is better."""
    network: Any

    def __init__(
        self,
        network: Callable[..., Any],
        optimizer: Callable[..., torch.optim.Optimizer],
        decay: float = 1.0,
    ) -> None:
        """`decay` multiplies the learning rate after each epoch."""
        super().__init__()
        self.make_network, self.make_optimizer, self.decay = network, optimizer, decay
        self._outputs: dict[int, Any] = {}

    @property
    def data(self) -> Any:
        return self.trainer.datamodule  # type: ignore[attr-defined]

    def configure_model(self) -> None:
        if not hasattr(self, "network"):
            self.build()

    def build(self) -> None:
        """Runs once the data is set up, which decides the network's sizes."""
        self.network = self.make_network(**self.data.network_arguments())

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": list(self.network.parameters())}]

    def configure_optimizers(self) -> OptimizerLRScheduler:
        with checking_settings("optimizer"):
            # Mixed precision cannot clip the gradients of a fused optimizer, which unscales them itself.
            fused = getattr(self.make_optimizer, "keywords", {}).get("fused")
            unfused = {"fused": False} if fused and self.trainer.gradient_clip_val else {}
            optimizer = self.make_optimizer(self.parameter_groups(), **unfused)
        return [optimizer], [torch.optim.lr_scheduler.ExponentialLR(optimizer, self.decay)]

    def loss(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def predict(self, batch: Batch) -> Any:
        """Something for each validation item of the batch, on the CPU."""
        raise NotImplementedError

    def score(self, outputs: list[Any]) -> dict[str, float]:
        """The validation scores, from every item's output in order."""
        raise NotImplementedError

    def export(self, checkpoint: Path) -> Path | None:
        """Write a compact copy for inference beside a checkpoint, where that has a use."""
        return None

    def training_step(self, batch: Batch, _: int) -> Tensor:
        loss = self.loss(batch)
        self.log(
            "train/loss", loss, prog_bar=True, on_step=False, on_epoch=True, sync_dist=True, batch_size=1
        )
        if (self.global_step + 1) % self.trainer.log_every_n_steps == 0:  # type: ignore[attr-defined]
            self.log("train/step_loss", loss, prog_bar=True)
        return loss

    def validation_step(self, batch: Batch, _: int) -> None:
        self._outputs.update(zip(batch["item"].tolist(), self.predict(batch), strict=True))

    def on_validation_epoch_end(self) -> None:
        shares = [self._outputs] * self.trainer.world_size
        if self.trainer.world_size > 1:
            distributed.all_gather_object(shares, self._outputs)
        # By item, so those repeated to fill the last rank's share count once.
        outputs = {item: output for share in shares for item, output in share.items()}
        self._outputs = {}
        scores = self.score([outputs[item] for item in sorted(outputs)])
        self.log_dict({f"val/{name}": value for name, value in scores.items()})

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        network = type(self.network)
        checkpoint[CARD] = {
            "format": FORMAT,
            "kind": self.kind,
            "network": stable_name(f"{network.__module__}.{network.__name__}"),
            "settings": self.network.settings,
            "finetuned": hasattr(self, "backbone"),
            "data": self.data.fingerprint,
            **self.data.describe(),
        }
