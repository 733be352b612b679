"""The whole job beside the stock pipeline on one GPU, with random weights and generated videos.

With no GPU the same steps run on the CPU, at a toy's size.
"""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import torch

from benchmarks import standins
from benchmarks.common import STOCK, measure, script, show
from vsum.core.parallel import thread_map


def main() -> None:
    cuda = torch.cuda.is_available()
    device, layers, seconds, count = ("cuda", 12, 240, 8) if cuda else ("cpu:0", 1, 8, 2)
    print(
        torch.cuda.get_device_name() if cuda else "No CUDA device: this only tries the steps.",
        end="\n\n",
    )
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, standins.hub(Path(name), layers)):
        videos = [Path(name, f"{number}.mp4") for number in range(1 + count)]
        list(
            thread_map(
                lambda n: standins.film(videos[n], seconds, 360 if n else 1080, n), range(1 + count)
            )
        )
        # Random weights would see writing anywhere.
        infer = script("infer", "screen_text=false")
        for chosen in (device, "cpu"):  # converts the models and embeds vsum's phrases, once
            measure(*infer, videos[1], f"compute.device={chosen}")
        rows = []
        for title, some in {"one video, 1080p": videos[:1], f"{count} videos, 360p": videos[1:]}.items():
            stock = measure(*STOCK, "on_device", device, *some).seconds
            ways = ([], [f"compute.device={device}"], [f"compute.device={device}", "compute.codecs=cpu"])
            ours = [measure(*infer, *some, *way).seconds for way in (*ways, ["compute.device=cpu"])]
            rows.append([title, *ours, stock, stock / ours[0]])
    show(["seconds", "default", "GPU", "GPU, no codecs", "CPU", "stock", "times as fast"], rows, 1)
