"""Converts Whisper for CTranslate2, quantized to int8. `vsum.encoders.converted` runs it."""

import json
import sys

from ctranslate2.converters import TransformersConverter

from vsum.encoders.hub import Pretrained

COPIED = ["tokenizer.json", "preprocessor_config.json"]


def convert(folder: str, name: str, revision: str) -> None:
    model = Pretrained(name, revision)
    for file in (*COPIED, "tokenizer_config.json", "generation_config.json"):
        model.file(file)
    TransformersConverter(str(model.folder()), copy_files=COPIED).convert(
        folder, quantization="int8", force=True
    )


if __name__ == "__main__":
    convert(*json.loads(sys.argv[1]))
