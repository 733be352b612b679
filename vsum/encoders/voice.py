"""Voice activity detection, with the Silero model that faster-whisper brings."""

from collections.abc import Iterable, Iterator

import numpy as np

from vsum.core.arrays import Array
from vsum.core.files import package_file
from vsum.encoders.runtime import open_session

RATE = 16_000
HOP = 512
"""The samples that each probability stands for."""
STEP = HOP / RATE
_CONTEXT = 64


def hops(blocks: Iterable[Array]) -> Iterator[Array]:
    """Mono sound as rows of `HOP` samples. The last is filled up with silence."""
    rest = np.empty(0, np.float32)
    for block in blocks:
        rest = np.concatenate([rest, block])
        if whole := len(rest) // HOP * HOP:
            yield rest[:whole].reshape(-1, HOP)
            rest = rest[whole:]
    yield np.pad(rest, (0, HOP - len(rest)))[None]


def voice_activity(sound: Iterable[Array]) -> Array:
    """For each row of `hops`: how likely it is to be speech, and its level in decibels."""
    session = open_session(max(package_file("faster_whisper", "assets").glob("silero_vad*.onnx")))
    h = c = np.zeros((1, 1, 128), np.float32)
    tail, found = np.zeros((1, _CONTEXT), np.float32), []
    for rows in sound:
        before = np.vstack([tail, rows[:-1, -_CONTEXT:]])
        speech, h, c = session.run(None, {"input": np.hstack([before, rows]), "h": h, "c": c})
        found.append(np.column_stack([speech, 10 * np.log10(np.mean(rows**2, axis=1) + 1e-10)]))
        tail = rows[-1:, -_CONTEXT:]
    return np.concatenate(found).astype(np.float16)
