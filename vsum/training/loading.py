"""What all DataModules share."""

from collections.abc import Callable
from typing import Any

import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, DistributedSampler

from vsum.core.errors import require
from vsum.encoders.specs import Backbone

Batch = dict[str, torch.Tensor]


class IndexedData(LightningDataModule):
    """Loaders draw numbers, and gather a whole batch from arrays in one step."""

    def __init__(self, batch_size: int, workers: int) -> None:
        super().__init__()
        require(batch_size >= 1, "the batch size must be at least 1")
        self.batch_size, self.workers = batch_size, workers

    @property
    def validates(self) -> bool:
        return True

    @property
    def fingerprint(self) -> str | None:
        """Of the items and their labels, so that a run never goes on with other ones."""
        return None

    def network_arguments(self) -> dict[str, Any]:
        """What only the data can tell the network, such as the size of its input."""
        return {}

    def describe(self) -> dict[str, Any]:
        """What a checkpoint must know to be used on new data."""
        return {}

    def loader(
        self, length: int, gather: Callable[[list[int]], Batch], shuffle: bool = False
    ) -> DataLoader[int]:
        ranks, rank = (self.trainer.world_size, self.trainer.global_rank) if self.trainer else (1, 0)
        numbers: Any = range(length)
        # Also with one process: its order depends on the seed and the epoch alone, so a resumed
        # run sees the same batches as an unbroken one.
        sampler = DistributedSampler[int](
            numbers, ranks, rank, shuffle, seed=torch.initial_seed() % 2**32
        )
        if self.trainer:  # on resuming, workers draw their first batches before Lightning sets it
            epochs: Any = self.trainer.fit_loop.epoch_progress.current
            sampler.set_epoch(epochs.processed)
        return DataLoader(
            numbers,
            self.batch_size,
            sampler=sampler,
            collate_fn=gather,
            num_workers=self.workers,
            generator=torch.Generator(),  # or starting an epoch would draw from dropout's stream
            pin_memory=torch.cuda.is_available(),
        )


def backbone_card(backbone: Backbone) -> dict[str, Any]:
    return {"model": backbone.model, "size": backbone.size, "revision": backbone.pretrained.revision}
