"""Exports a captioner to ONNX, beam search and all. `vsum.encoders.converted` runs it."""

import json
import sys
from pathlib import Path
from typing import Any

import torch

from vsum.encoders.captioner import BATCH
from vsum.encoders.convert import export
from vsum.models.checkpoint import read_checkpoint


class Search(torch.nn.Module):
    def __init__(self, captioner: Any) -> None:
        super().__init__()
        self.captioner = captioner

    def forward(self, features: torch.Tensor) -> Any:
        return self.captioner.search(self.captioner.encode_image(features))


def convert(folder: str, path: str) -> None:
    captioner = read_checkpoint(Path(path)).network()
    features = torch.ones(BATCH, captioner.settings["feature_dim"])
    export(Search(captioner), features, free_axis=None).save(
        Path(folder, "model.onnx"), external_data=True
    )


if __name__ == "__main__":
    convert(*json.loads(sys.argv[1]))
