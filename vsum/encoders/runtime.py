"""Running exported networks on the CPU, without importing torch."""

import os
from collections.abc import Callable
from pathlib import Path

from vsum.core.arrays import Array
from vsum.core.errors import VsumError

# ONNX Runtime's builds report usage over the network unless this is set before their import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Network = Callable[[Array], Array]


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """It runs on the calling thread. One input a core beats all cores on one input."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime has no common base for its errors
        raise VsumError(f"{path}: not an ONNX model, or a damaged one") from error


def load_onnx(path: Path) -> Network:
    session = open_session(path)
    name = session.get_inputs()[0].name
    return lambda inputs: session.run(None, {name: inputs})[0]
