"""Running exported networks on the CPU, without importing torch."""

import os
from collections.abc import Callable
from pathlib import Path

from vsum.arrays import Array

# ONNX Runtime's builds report usage over the network unless this is set before their import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Network = Callable[[Array], Array]


def load_onnx(path: Path) -> Network:
    """A network that runs on the calling thread. One input a core beats all cores on one input."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    name = session.get_inputs()[0].name
    return lambda inputs: session.run(None, {name: inputs})[0]
