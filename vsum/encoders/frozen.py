"""Pictures or sentences in, features out: ONNX Runtime on a CPU, torch on a GPU."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from tokenizers import Tokenizer

from vsum.core.arrays import Array
from vsum.core.files import digest, input_fingerprint
from vsum.core.memory import once
from vsum.core.parallel import thread_map
from vsum.core.provenance import code_key
from vsum.encoders.batching import Batcher
from vsum.encoders.converted import converted
from vsum.encoders.hub import Pretrained
from vsum.encoders.runtime import load_onnx
from vsum.encoders.specs import SIGLIP, Backbone, Compute

# The encoders measured to keep their features when quantized to int8, and the one layer of each whose
# outlying activations must stay in float. All others run in fp32 on a CPU.
INT8_EXCEPT = {(SIGLIP, "image"): "layers.5.mlp.fc2", (SIGLIP, "text"): "layers.0.mlp.fc2"}
MAX_TOKENS = 64
CONVERTER = "vsum.encoders.convert"


@dataclass(frozen=True)
class _Encoder:
    model: Pretrained
    backbone: Backbone | None
    compute: Compute

    @property
    def int8_except(self) -> str | None:
        tuned = self.backbone is not None and self.backbone.finetuned
        if self.compute.precision == "fp32" or tuned:
            return None
        return INT8_EXCEPT.get((self.model.name, "image" if self.backbone else "text"))

    @cached_property
    def weights(self) -> str:
        size, tuned = (self.backbone.size, self.backbone.finetuned) if self.backbone else (None, None)
        return digest(self.model, size, tuned and input_fingerprint(tuned))

    @cached_property
    def key(self) -> str:
        """Everything that changes the features."""
        device = self.compute.chosen_device
        in_torch = device.partition(":")[0], self.compute.precision
        arithmetic = self.int8_except if device == "cpu" else in_torch
        return digest(self.weights, arithmetic, code_key(__name__, CONVERTER))

    def run(self, inputs: Iterable[Array]) -> Iterator[Array]:
        return _load(self, self.key)(inputs)


class ImageEncoder(_Encoder):
    def __init__(self, backbone: Backbone, compute: Compute) -> None:
        super().__init__(backbone.pretrained, backbone, compute)

    def __call__(self, pictures: Iterable[Array]) -> Array:
        """One row for each uint8 RGB picture of the backbone's size."""
        return np.stack(list(self.run(pictures)))


class TextEncoder(_Encoder):
    def __init__(self, model: Pretrained, compute: Compute) -> None:
        super().__init__(model, None, compute)

    def __call__(self, sentences: Iterable[str]) -> Array:
        tokenizer = _tokenizer(self.model)
        if (
            self.model.has_text_side
        ):  # SigLIP 2 learned from lower case, and its tokenizer keeps capitals
            sentences = map(str.lower, sentences)
        return np.stack(list(self.run(np.array(tokenizer.encode(s).ids) for s in sentences)))


@once
def _tokenizer(model: Pretrained) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model.file("tokenizer.json")))
    tokenizer.enable_truncation(model.text_positions or MAX_TOKENS)
    tokenizer.no_padding()
    if model.text_positions:  # SigLIP reads out the last pad, whose token differs in SigLIP 2
        pad = tokenizer.token_to_id("<pad>") if tokenizer.token_to_id("<eos>") is not None else 1
        tokenizer.enable_padding(length=model.text_positions, pad_id=pad)
    return tokenizer


@once
def _load(encoder: _Encoder, key: str) -> Callable[[Iterable[Array]], Iterator[Array]]:
    model, backbone, device = encoder.model, encoder.backbone, encoder.compute.chosen_device
    if device != "cpu":
        from vsum.encoders.networks import OnDevice, image_network, text_network

        network = image_network(backbone) if backbone else text_network(model)
        return Batcher(OnDevice(network, device, reduced=encoder.compute.precision == "auto"))
    size, tuned = (backbone.size, backbone.finetuned) if backbone else (None, None)
    job = (model.name, model.revision, size, tuned and str(tuned), encoder.int8_except)
    folder = converted(model, CONVERTER, (encoder.weights, encoder.int8_except), *job)
    exported = load_onnx(folder / "model.onnx")
    # One at a time also keeps int8's ranges, and so each feature, independent of its batch.
    return partial(thread_map, lambda one: exported(one[None])[0])
