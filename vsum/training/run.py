"""One training run: seeded, resumable, and with checkpoints that appear whole."""

import os
import shutil
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import Callback, ModelCheckpoint, TQDMProgressBar
from pytorch_lightning.loggers import Logger
from pytorch_lightning.plugins.environments import LightningEnvironment, SLURMEnvironment
from pytorch_lightning.plugins.io import TorchCheckpointIO
from torch.multiprocessing.spawn import ProcessRaisedException

from vsum.core.errors import VsumError, checking_settings, require
from vsum.core.files import atomic
from vsum.core.progress import draws_bars, is_shown, notice, quiet_libraries, set_shown
from vsum.models.checkpoint import read_checkpoint
from vsum.training.loading import IndexedData
from vsum.training.module import Module


class WholeCheckpoints(TorchCheckpointIO):
    """Lightning's own writer may move its file across file systems, which a kill can cut short."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None
    ) -> None:
        with atomic(Path(path)) as scratch, scratch.open("wb") as file:
            try:
                torch.save(checkpoint, file)
            except RuntimeError as error:  # how torch reports a full disk
                raise OSError("the disk may be full") from error


class MovableCheckpoint(ModelCheckpoint):
    """Lightning forgets the best score once the folder has moved, and then overwrites the best model."""

    def load_state_dict(self, state: dict[str, Any]) -> None:
        def here(path: str) -> str:
            return path and str(Path(self.dirpath or "", Path(path).name))

        moved = {key: here(value) for key, value in state.items() if key.endswith("model_path")}
        scores = {here(path): score for path, score in state["best_k_models"].items()}
        super().load_state_dict(state | moved | {"dirpath": self.dirpath, "best_k_models": scores})


class EachEpoch(Callback):
    """Seeds each epoch afresh, so that a resumed run draws what an unbroken one does, and reports it."""

    def __init__(self, seed: int) -> None:
        self.seed, self.verbose = seed, is_shown()

    def setup(self, trainer: pl.Trainer, module: pl.LightningModule, stage: str) -> None:
        if self.verbose:  # a spawned rank starts with fresh logging
            quiet_libraries()
            set_shown(trainer.is_global_zero)

    def on_train_epoch_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        torch.manual_seed(hash((self.seed, trainer.current_epoch, trainer.global_rank)) % 2**32)

    def on_train_epoch_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        scores = [(k, v) for k, v in trainer.callback_metrics.items() if k != "train/step_loss"]
        notice(
            "  ".join([f"epoch {trainer.current_epoch + 1}", *(f"{k} {v:.3f}" for k, v in scores[:6])])
        )


def train(
    module: Module,
    data: IndexedData,
    out: Path,
    seed: int,
    logger: Logger | None,
    arguments: dict[str, Any],
) -> float | None:
    """Train into `out`, going on from its last.ckpt if there is one. Returns the best validation score.

    `arguments` are Lightning's Trainer's.
    """
    pl.seed_everything(seed, workers=True, verbose=False)
    arguments = _automatic(arguments)
    validates = data.validates and arguments.get("limit_val_batches") != 0
    where: dict[str, Any] = {
        "dirpath": out,
        "enable_version_counter": False,
        "save_on_train_epoch_end": True,
    }
    best = MovableCheckpoint(filename="best", monitor=module.monitor, mode="max", **where)
    callbacks = [
        EachEpoch(seed),
        *([best] if validates else []),
        MovableCheckpoint(filename="last", **where),
    ]
    if not validates:
        arguments["limit_val_batches"] = 0
    if arguments.setdefault("enable_progress_bar", draws_bars()):
        callbacks.append(TQDMProgressBar(refresh_rate=10))
    with checking_settings("trainer"):
        trainer = pl.Trainer(
            default_root_dir=out,
            callbacks=callbacks,
            logger=logger or False,
            plugins=[
                WholeCheckpoints(),
                *[LightningEnvironment()] * (arguments.get("strategy") == "ddp_spawn"),
            ],
            **arguments,
        )
    last, chosen = out / "last.ckpt", out / "best.ckpt"
    if last.exists():
        same = read_checkpoint(last).card.get("data") == data.fingerprint
        require(same, f"{out} holds a run on other data; choose another out=")
        notice(f"Going on from {last}")
    try:
        trainer.fit(
            module, datamodule=data, ckpt_path=last if last.exists() else None, weights_only=True
        )
    except ProcessRaisedException as error:  # a spawned rank's error arrives as its traceback
        _, ours, message = str(error).rpartition("vsum.core.errors.VsumError: ")
        if not ours:
            raise
        raise VsumError(message.strip()) from error
    if trainer.is_global_zero and last.exists():
        if not validates or not chosen.exists():
            with atomic(chosen) as scratch:
                shutil.copyfile(last, scratch)
        notice("Wrote " + ", ".join(str(path) for path in (chosen, last, module.export(chosen)) if path))
    return _best_score(last, best) if validates and last.exists() else None


def _best_score(last: Path, best: ModelCheckpoint) -> float | None:
    """From the file, because spawned ranks take their callbacks with them."""
    state = torch.load(last, map_location="cpu", weights_only=True)["callbacks"]
    score = state.get(best.state_key, {}).get("best_model_score")
    return None if score is None else float(score)


def _launched() -> bool:
    """Whether something else has started a process for each rank. A SLURM job of one task has not."""
    return "LOCAL_RANK" in os.environ or (
        SLURMEnvironment.detect() and int(os.environ["SLURM_NTASKS"]) > 1
    )


def _automatic(arguments: dict[str, Any]) -> dict[str, Any]:
    chosen = dict(arguments)
    cuda = torch.cuda.device_count() > 0 and chosen.get("accelerator", "auto") != "cpu"
    if chosen.get("precision") == "auto":
        chosen["precision"] = "bf16-mixed" if cuda else "32-true"
    if chosen.get("strategy") == "ddp" and not _launched():
        # Plain DDP starts its ranks by running the command again, which under -m reruns the sweep.
        chosen["strategy"] = "ddp_spawn"
    return chosen
