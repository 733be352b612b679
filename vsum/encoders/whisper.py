"""Speech recognition: Whisper, through faster-whisper."""

import ctypes
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import vsum.encoders.runtime  # noqa: F401  (to switch ONNX Runtime's telemetry off)
from vsum.core.arrays import Array
from vsum.core.errors import require, suggestion
from vsum.core.memory import once
from vsum.core.parallel import cores, thread_map
from vsum.core.progress import notice
from vsum.core.transcript import Line
from vsum.encoders.converted import converted
from vsum.encoders.hub import Pretrained
from vsum.encoders.voice import RATE

WINDOW = 30
"""The seconds that Whisper hears at once."""
CONVERTER = "vsum.encoders.convert_whisper"
# Whisper's own signs of a window gone wrong (Radford et al., 2022).
REPETITIVE, UNLIKELY, SILENT = 2.4, -1.0, 0.6
MAX_WORKERS = 8
CUBLAS = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"


@dataclass(frozen=True)
class Speech:
    model: str | None = None
    """A size such as "small", or any Whisper's name or folder. None lets the language choose."""
    language: str | None = None
    """An ISO 639 code. None takes the language that is heard."""

    def __post_init__(self) -> None:
        if self.language is not None:
            from faster_whisper.tokenizer import _LANGUAGE_CODES as known

            given = str(self.language)
            require(given in known, f"speech.language={given} is unknown; {suggestion(given, known)}")

    def whisper(self, language: str) -> Pretrained:
        """The base model serves for English, and makes about twice the small one's errors elsewhere."""
        name = self.model or ("base" if language == "en" else "small")
        if "/" in name and Path(name).is_dir():
            return Pretrained.named(str(Path(name).absolute()))
        return Pretrained.named(name if "/" in name else f"openai/whisper-{name}")


def detect_language(model: Pretrained, device: str, windows: Iterable[Array]) -> str:
    """The likeliest over these windows of sound. It hears no more of them once it is sure."""
    votes: Counter[str] = Counter()
    for heard, window in enumerate(windows, 1):
        votes.update(dict(_load(model, device).detect_language(window)[2]))
        if max(votes.values()) > 0.95 * heard:
            break
    return votes.most_common(1)[0][0]


def transcribe(
    model: Pretrained, device: str, language: str, windows: Iterable[Array]
) -> Iterator[list[Line]]:
    """Each window's words, in seconds from its start. A window a core, decoded greedily."""
    from faster_whisper import BatchedInferencePipeline

    whisper = _load(model, device)
    options = {"language": language, "beam_size": 1, "word_timestamps": True}

    def hear(window: Array) -> list[Line]:
        whole = [{"start": 0, "end": len(window) / RATE}]
        parts = list(
            BatchedInferencePipeline(whisper).transcribe(window, clip_timestamps=whole, **options)[0]
        )
        if any(part.compression_ratio > REPETITIVE for part in parts):  # again, with rising temperature
            parts = list(
                whisper.transcribe(window, condition_on_previous_text=False, best_of=1, **options)[0]
            )
        return [
            Line(float(word.start), float(word.end), word.word)
            for part in parts
            if part.no_speech_prob < SILENT or part.avg_logprob > UNLIKELY
            for word in part.words
        ]

    return thread_map(hear, windows, min(cores(), MAX_WORKERS))


@cache
def whisper_device(wanted: str) -> str:
    """CTranslate2 has no MPS, and on CUDA needs cuBLAS 12, where torch brings 13."""
    if not wanted.startswith("cuda"):
        return "cpu"
    files = (
        file for package in distributions(name="nvidia-cublas-cu12") for file in package.files or ()
    )
    try:
        ctypes.CDLL(next((str(file.locate()) for file in files if file.name == CUBLAS), CUBLAS))
    except OSError:
        notice('Whisper runs on the CPU. For the GPU, install cuBLAS 12: pip install ".[gpu]"')
        return "cpu"
    return wanted


@once
def _load(model: Pretrained, device: str) -> Any:
    from faster_whisper import WhisperModel

    folder = converted(model, CONVERTER, model, model.name, model.revision)
    (kind, _, number), workers = device.partition(":"), min(cores(), MAX_WORKERS)
    return WhisperModel(
        str(folder),
        kind,
        int(number or 0),
        compute_type="int8" if kind == "cpu" else "auto",
        cpu_threads=cores() // workers,
        num_workers=workers,
    )
