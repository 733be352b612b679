"""What a search needs of one video: small enough to keep for thousands of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.transcript import Line
from vsum.footage import Footage
from vsum.footage.phrases import PROMPTS

STEP = 2.0
"""The longest stretch that one frame stands for, in seconds, unless nothing in it moves."""
STILL = 0.02
RIVALS, HUBNESS = 20, 0.8
"""Some pictures are near every sentence. So most of their likeness to their best stock phrases is
taken from any query's."""


@dataclass(frozen=True, eq=False)
class Seen:
    """A row for each sampled frame."""

    spans: Array
    """In seconds."""
    frames: Array
    codes: Array
    """Features, quantized to int8."""
    scales: Array
    """From codes to unit vectors."""
    usual: Array
    """The cosine that a sentence gets without being about the frame."""
    spread: float
    """How far cosines vary in this model's space."""

    def cosines(self, vector: Array) -> Array:
        return self.codes.astype(np.float32) @ vector * self.scales

    @cached_property
    def continuity(self) -> Array:
        """The cosine between each frame and the next."""
        vectors = unit(self.codes)
        return np.vecdot(vectors[:-1], vectors[1:])


def seen_in(footage: Footage) -> Seen | None:
    if not footage.has("features", "likeness"):
        return None
    spans, frames = _samples(footage)
    vectors = unit(footage.features(frames))
    stock = np.sort(vectors @ footage.semantics.phrases(PROMPTS).T, axis=1)
    scales = np.abs(vectors).max(axis=1) / 127 + 1e-12
    codes = np.round(vectors / scales[:, None]).astype(np.int8)
    usual = HUBNESS * stock[:, -RIVALS:].mean(axis=1)
    return Seen(
        footage.timeline.times[spans], frames, codes, scales, usual, float(stock.std(axis=1).mean())
    )


def lines_in(footage: Footage) -> tuple[list[Line], Array]:
    """What is said and then what is written, with their vectors in the model of the video's language."""
    written = [Line(text.start, text.end, text.text) for text in footage.screen_text]
    parts = [footage.talk.vectors] if footage.talk else []
    if written:
        parts.append(footage.semantics.meanings([line.text for line in written], language_of(footage)))
    return footage.transcript.sentences + written, np.concatenate(parts) if parts else np.empty((0, 0))


def language_of(footage: Footage) -> str:
    return footage.transcript.language or "en"


def _samples(footage: Footage) -> tuple[Array, Array]:
    """Moments in even parts. One of them takes the moment's own frame, which is embedded anyway."""
    timeline, moments = footage.timeline, footage.moments
    moves = np.insert(np.cumsum(footage.signals.spot_change > STILL), 0, 0)
    spans, frames = list[list[int]](), list[int]()
    for (first, last), own in zip(moments.spans, moments.frames, strict=True):
        seconds = timeline.seconds((first, last))
        starts = timeline.frame_at(
            timeline.times[first]
            + np.linspace(0, seconds, max(1, round(seconds / STEP)), endpoint=False)
        )
        for start, end in pairwise(np.unique([first, *starts.clip(first, last - 1), last])):
            if start > first and moves[end] == moves[start]:
                spans[-1][1] = end
            else:
                spans.append([start, end])
                frames.append((start + end) // 2)
            if start <= own < end:
                frames[-1] = own
    return np.array(spans), np.array(frames)
