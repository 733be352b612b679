"""Training on generated features as large as MSR-VTT's and COCO's, beside a bare PyTorch loop."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import torch

from benchmarks.common import show
from vsum.core.arrays import Array
from vsum.data.corpus import Captions, Corpus
from vsum.data.splices import Splices
from vsum.encoders.features import Extractor
from vsum.encoders.hub import Pretrained
from vsum.footage.signals import CUES
from vsum.models.embeddings import Adapters
from vsum.models.importance import ContextProbe
from vsum.models.lstm import ShowAndTell
from vsum.models.transitions import TransitionNet
from vsum.training.captioned import CaptionData, ClipData
from vsum.training.captioner import Captioner
from vsum.training.importance import Example, ImportanceRegressor, RatedData
from vsum.training.joint import JointEmbedding
from vsum.training.loading import IndexedData
from vsum.training.losses import InfoNCE
from vsum.training.run import train
from vsum.training.transitions import SpliceData, TransitionClassifier

STEPS, WARM_UP = 40, 5
ADAM = partial(torch.optim.AdamW, lr=1e-4)


@dataclass(frozen=True)
class Clips(Corpus):
    media = "clips"
    shape = (10_000, 20)

    def captions(self, split: str) -> Captions:
        words = np.random.default_rng(0).integers(0, 5000, (1000, 10))
        pool = [" ".join(f"w{word}" for word in row) for row in words]
        items, each = self.shape if split == "train" else (0, 0)
        return {str(item): pool[item % 900 :][:each] for item in range(items)}

    def files(self, captions: Captions) -> dict[str, Path]:
        return dict.fromkeys(captions, self.root)


class Images(Clips):
    media = "images"
    shape = (123_000, 5)


@dataclass(frozen=True)
class Generated(Extractor):
    folder: Path = Path()
    text_model = Pretrained("generated", "")
    aligned = True

    def table(self, *shape: int) -> Array:
        path = self.folder / f"{shape}.npy"
        if not path.exists():
            np.save(
                path,
                np.resize(np.random.default_rng(0).standard_normal(99_991).astype(np.float16), shape),
            )
        return np.load(path, mmap_mode="r")

    def clips(self, paths: Sequence[Path]) -> Array:
        return self.table(len(paths), 8, 768)

    def images(self, paths: Sequence[Path]) -> Array:
        return self.table(len(paths), 768)

    def sentences(self, sentences: Sequence[str], root: Path | None = None) -> Array:
        return self.table(len(sentences), 768)


class Ratings(RatedData):
    """Videos of four minutes."""

    validates, fingerprint, prompts = False, "", ()

    def __init__(self) -> None:
        IndexedData.__init__(self, batch_size=1, workers=0)

    def setup(self, stage: str) -> None:
        random = np.random.default_rng(0)
        one = Example(random.standard_normal((120, 768), np.float32), random.random((20, 120)))
        self.examples = {"train": [one] * 2 * STEPS, "val": []}

    def describe(self) -> dict[str, Any]:
        return {}


class Edits(SpliceData):
    validates = False

    def setup(self, stage: str) -> None:
        shape = (2 * STEPS * self.batch_size, 256, CUES + 2)
        self.examples = {"train": np.random.default_rng(0).integers(0, 5, shape, np.uint8), "val": []}


def rates(module: Any, data: Any, out: Path) -> list[float]:
    """Samples a second with vsum and in a bare loop, and the memory of all processes together."""
    times, memory, step = [], [], module.training_step

    def timed_step(batch: Any, batch_idx: int) -> Any:
        if batch_idx == WARM_UP - 1:
            processes = [psutil.Process(), *psutil.Process().children()]
            memory.append(sum(process.memory_full_info().pss for process in processes) / 1e6)
        times.append(time.perf_counter())
        return step(batch, batch_idx)

    module.training_step = timed_step
    train(
        module,
        data,
        out,
        0,
        None,
        {
            "max_steps": WARM_UP + STEPS + 1,
            "devices": 1,
            "precision": "auto",
            "enable_model_summary": False,
        },
    )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = module.to(device).train().network
    batches = [
        {k: v.to(device) for k, v in batch.items()} for batch in islice(data.train_dataloader(), STEPS)
    ]
    optimizer, started = ADAM(network.parameters()), time.perf_counter()
    for batch in batches:
        if isinstance(module, Captioner):
            loss = network(batch["visual"], batch["text"])
        elif not isinstance(module, JointEmbedding):
            loss = module.loss(batch)
        else:
            scores = network.score(network.sentences(batch["text"]), network.frames(batch["visual"]))
            loss = module.pair_loss(scores, batch["item"][:, None] == batch["item"])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    loss.item()  # waits for the device
    ours, bare = (
        STEPS * data.batch_size / seconds
        for seconds in (times[-1] - times[WARM_UP], time.perf_counter() - started)
    )
    return [round(ours), round(bare), ours / bare, round(memory[0])]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        extractor = Generated(folder=folder)
        for workers in (0, 4):
            joint = JointEmbedding(InfoNCE(), network=Adapters, optimizer=ADAM)
            rows.append(
                [
                    f"joint model, {workers} workers",
                    *rates(
                        joint, ClipData(Clips(folder), extractor, 256, workers), folder / f"j{workers}"
                    ),
                ]
            )
        for workers in (0, 4):
            data = CaptionData(Images(folder), extractor, 64, workers)
            rows.append(
                [
                    f"captioner, {workers} workers",
                    *rates(Captioner(ShowAndTell, ADAM), data, folder / f"c{workers}"),
                ]
            )
        importance = ImportanceRegressor(ContextProbe, ADAM)
        rows.append(["importance model", *rates(importance, Ratings(), folder / "i")])
        detector = TransitionClassifier(partial(TransitionNet, width=80), ADAM)
        rows.append(
            ["shot detector", *rates(detector, Edits(Splices(folder, {}, {}), 16), folder / "s")]
        )
    show(["samples a second", "vsum", "bare loop", "share", "MB, all processes"], rows, 2)
