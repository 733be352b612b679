"""Feature extraction on a GPU beside a plain loop, with random weights. `training` also uses a GPU."""

import tempfile
import time

import numpy as np
import timm
import torch

from benchmarks.common import show
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.specs import Backbone, Compute


def main(
    device: str = "cuda",
    frames: int = 4096,
    models: tuple[str, ...] = ("vit_base_patch16_siglip_224", "vgg16"),
) -> None:
    if device == "cuda" and not torch.cuda.is_available():
        print("Skipped: no CUDA device.")
        return
    pictures, rows = np.random.default_rng(0).integers(0, 255, (frames, 224, 224, 3), np.uint8), []
    for name in models:
        network = timm.create_model(name, num_classes=0).eval()
        with tempfile.TemporaryDirectory() as folder:
            timm.models._hub.save_for_hf(network, folder, safe_serialization=True)
            encoder = ImageEncoder(Backbone(folder), Compute(device))
            network.to(device)

            @torch.inference_mode()
            def plain(some: np.ndarray, network: torch.nn.Module = network) -> None:
                for batch in torch.from_numpy(some).split(128):
                    network((batch.permute(0, 3, 1, 2) / 127.5 - 1).to(device)).cpu()

            row: list[object] = [name]
            for run in (encoder, plain):
                run(pictures[:256])
                started = time.perf_counter()
                run(pictures)
                row.append(frames / (time.perf_counter() - started))
            rows.append(row)
    show(["frames a second", "vsum", "plain loop"], rows, 0)
