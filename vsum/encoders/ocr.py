"""Reading text in pictures, with the PP-OCR models that RapidOCR brings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import vsum.encoders.runtime  # noqa: F401  (to switch ONNX Runtime's telemetry off)
from vsum.core.arrays import Array
from vsum.core.memory import once
from vsum.core.parallel import thread_map

MOST_LINES = 16
"""The largest are read. Each takes about as long as finding them all."""
SURE = 0.8


@dataclass(frozen=True)
class TextBox:
    """Its place and its height are shares of the picture's."""

    text: str
    left: float
    top: float
    height: float


def read_text(pictures: Iterable[Array]) -> Iterator[list[TextBox]]:
    """Each RGB picture's lines, from the top down."""
    from rapidocr.main import RapidOCRError

    reader = _reader()

    def read(picture: Array) -> list[TextBox]:
        try:
            crops, found = reader.detect_and_crop(np.ascontiguousarray(picture[..., ::-1]), {})
            chosen = np.sort(np.argsort([-len(crop) for crop in crops], kind="stable")[:MOST_LINES])
            lines = reader.recognize_txt([crops[place] for place in chosen])
        except RapidOCRError:  # there is no text
            return []
        boxes = found.boxes[chosen] / picture.shape[1::-1]
        return [
            TextBox(text.strip(), float(box[0, 0]), float(box[0, 1]), float(box[3, 1] - box[0, 1]))
            for text, score, box in zip(lines.txts, lines.scores, boxes, strict=True)
            if score > SURE and text.strip()
        ]

    return thread_map(read, pictures)


@once
def _reader() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_vertical_padding": False,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            # Lines are found in a small copy, and read from the picture itself.
            "Det.limit_type": "max",
            "Det.limit_side_len": 480,
            "Rec.rec_batch_num": 1,
        }
    )
