"""A captioner in ONNX Runtime, which starts seconds sooner than torch."""

import numpy as np

from vsum.core.arrays import Array
from vsum.core.files import input_fingerprint
from vsum.core.parallel import thread_map
from vsum.encoders.converted import converted
from vsum.encoders.runtime import load_onnx
from vsum.models.checkpoint import Checkpoint
from vsum.models.vocabulary import Vocabulary

BATCH = 8
CONVERTER = "vsum.encoders.convert_captioner"


class ExportedCaptioner:
    def __init__(self, model: Checkpoint) -> None:
        folder = converted("the captioner", CONVERTER, input_fingerprint(model.path), str(model.path))
        self._search, self._vocabulary = (
            load_onnx(folder / "model.onnx"),
            Vocabulary(model.card["settings"]["words"]),
        )

    def caption(self, features: Array) -> list[str]:
        batches = np.pad(features, ((0, -len(features) % BATCH), (0, 0)), "edge").reshape(
            -1, BATCH, features.shape[1]
        )
        found = (row for rows in thread_map(self._search, batches) for row in rows.tolist())
        return [self._vocabulary.decode(row) for row in found][: len(features)]
