"""Pictures or sentences in, features out: ONNX Runtime on a CPU, torch on a GPU."""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from filelock import FileLock
from tokenizers import Tokenizer

from vsum.arrays import Array
from vsum.encoders.hub import fetch, has_text_side, revision
from vsum.encoders.specs import SIGLIP, Backbone, Compute
from vsum.errors import VsumError, require
from vsum.files import digest, input_fingerprint, models_dir
from vsum.parallel import batched, thread_map
from vsum.progress import notice
from vsum.runtime import Network, load_onnx

# The encoders measured to keep their features in int8, and the one layer of each whose outlying
# activations must stay in float. All others run in fp32 on a CPU.
INT8_EXCEPT = {(SIGLIP, "image"): "layers.5.mlp.fc2", (SIGLIP, "text"): "layers.0.mlp.fc2"}
GPU_BATCH = 128
MAX_TOKENS = 64


@dataclass(frozen=True)
class _Encoder:
    model: str
    backbone: Backbone | None
    compute: Compute

    @property
    def int8_except(self) -> str | None:
        tuned = self.backbone is not None and self.backbone.finetuned
        if self.compute.precision == "fp32" or tuned:
            return None
        return INT8_EXCEPT.get((self.model, "image" if self.backbone else "text"))

    @cached_property
    def key(self) -> str:
        """Everything that changes the features."""
        device = self.compute.chosen_device.partition(":")[0]
        arithmetic = self.int8_except if device == "cpu" else (device, self.compute.precision)
        size, tuned = (self.backbone.size, self.backbone.finetuned) if self.backbone else (None, None)
        return digest(revision(self.model), size, tuned and input_fingerprint(tuned), arithmetic)

    def run(self, inputs: Iterable[Array]) -> Iterator[Array]:
        network = _load(self, self.key)
        if self.compute.chosen_device == "cpu":
            # One at a time also keeps int8's ranges, and so each feature, independent of its batch.
            yield from thread_map(lambda one: network(one[None])[0], inputs)
        else:
            for features in thread_map(network, map(_stack, batched(inputs, GPU_BATCH)), workers=1):
                yield from features


class ImageEncoder(_Encoder):
    def __init__(self, backbone: Backbone, compute: Compute) -> None:
        super().__init__(backbone.model, backbone, compute)

    def __call__(self, pictures: Iterable[Array]) -> Array:
        """One row for each uint8 RGB picture of the backbone's size."""
        return np.stack(list(self.run(pictures)))


class TextEncoder(_Encoder):
    def __init__(self, model: str, compute: Compute) -> None:
        super().__init__(model, None, compute)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        folder = fetch(self.model)
        require((folder / "tokenizer.json").is_file(), f"{self.model} is not a text encoder")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.enable_truncation(MAX_TOKENS)
        tokenizer.no_padding()
        if has_text_side(self.model):  # SigLIP reads out the last pad, whose token differs in SigLIP 2
            pad = tokenizer.token_to_id("<pad>") if tokenizer.token_to_id("<eos>") is not None else 1
            tokenizer.enable_padding(length=MAX_TOKENS, pad_id=pad)
        return tokenizer

    def __call__(self, sentences: Iterable[str]) -> Array:
        return np.stack(list(self.run(np.array(self._tokenizer.encode(s).ids) for s in sentences)))


def _stack(rows: list[Array]) -> Array:
    """Stack pictures, or token lists padded with zeros."""
    batch = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for place, row in zip(batch, rows, strict=True):
        place[: len(row)] = row
    return batch


@lru_cache(maxsize=4)
def _load(encoder: _Encoder, key: str) -> Network:
    backbone, device = encoder.backbone, encoder.compute.chosen_device
    if device != "cpu":
        from vsum.encoders.networks import OnDevice, image_network, text_network

        network = image_network(backbone) if backbone else text_network(encoder.model)
        return OnDevice(network, device, reduced=encoder.compute.precision == "auto")
    path = models_dir() / f"{key}.onnx"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _convert(encoder, str(path))
    return load_onnx(path)


def _convert(encoder: _Encoder, target: str) -> None:
    notice(f"Preparing {encoder.model} for this processor (once; about a minute)")
    backbone = encoder.backbone
    size, tuned = (backbone.size, backbone.finetuned) if backbone else (None, None)
    job = json.dumps([target, encoder.model, size, tuned and str(tuned), encoder.int8_except])
    command = [sys.executable, "-m", "vsum.encoders.convert", job]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
        raise VsumError(f"{encoder.model}: could not be converted to ONNX: {cause}")
