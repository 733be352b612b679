"""Exports an encoder to ONNX. `vsum.encoders.converted` runs it."""

import json
import sys
from pathlib import Path

import vsum.encoders.runtime  # noqa: F401  (first, to switch ONNX Runtime's telemetry off)

# isort: split
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from vsum.encoders.hub import Pretrained
from vsum.encoders.networks import image_network, text_network
from vsum.encoders.specs import Backbone


def export(
    network: torch.nn.Module, example: torch.Tensor, free_axis: int | None
) -> torch.onnx.ONNXProgram:
    shapes = None if free_axis is None else ({free_axis: torch.export.Dim.AUTO},)
    program = torch.onnx.export(network.eval(), (example,), dynamic_shapes=shapes, verbose=False)
    assert program is not None
    return program


def without_traces(program: torch.onnx.ONNXProgram) -> onnx.ModelProto:
    model: onnx.ModelProto = program.model_proto
    del model.graph.value_info[:]  # the quantizer infers shapes again, and trips over these
    for node in model.graph.node:
        # Keep the module's name, for `quantize`, and drop the stack traces with their local paths.
        scopes = "".join(p.value for p in node.metadata_props if p.key.endswith("name_scopes"))
        node.doc_string = scopes
        del node.metadata_props[:]
    return model


def quantize(model: onnx.ModelProto, path: Path, except_layer: str) -> None:
    quantize_dynamic(
        model,
        path,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,  # full-range weights overflow on processors without VNNI
        nodes_to_exclude=[node.name for node in model.graph.node if except_layer in node.doc_string],
    )


def convert(
    folder: str,
    name: str,
    revision: str,
    size: int | None,
    finetuned: str | None,
    int8_except: str | None,
) -> None:
    """`size` is None for a text encoder."""
    if size is None:
        model = Pretrained(name, revision)
        tokens = torch.ones(1, model.text_positions or 16, dtype=torch.long)
        program = export(text_network(model), tokens, free_axis=None if model.text_positions else 1)
    else:
        network = image_network(Backbone(name, size, Path(finetuned) if finetuned else None, revision))
        program = export(network, torch.zeros(1, size, size, 3, dtype=torch.uint8), free_axis=None)
    if int8_except:
        quantize(without_traces(program), Path(folder, "model.onnx"), int8_except)
    else:  # one ONNX file holds at most 2 GB
        program.save(Path(folder, "model.onnx"), external_data=True)


if __name__ == "__main__":
    convert(*json.loads(sys.argv[1]))
