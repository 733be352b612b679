"""Which moments show writing, of what kind, and which of it is worth reading."""

import numpy as np

from vsum.core.arrays import Array
from vsum.footage.signals import Signals
from vsum.footage.tracks import Footage

KINDS = {
    "picture": (
        "a photo",
        "a scene from a film",
        "a frame from a video of people",
        "a cartoon character",
        "a landscape",
    ),
    "credits": ("closing credits of a film, a list of names", "a logo on a plain background"),
    "card": ("a title card with text on a plain background",),
    "slide": ("a presentation slide with a heading and bullet points", "a lecture slide with a diagram"),
    "screen": (
        "a screenshot of a terminal window",
        "a screenshot of a web page",
        "a screenshot of source code",
    ),
    "captioned": ("a news broadcast with a headline banner", "a picture with a caption written on it"),
}
PICTURE_LEAD = 0.02
"""SigLIP likes any specific phrase a little better than a general one."""
SECONDS_A_READING = 5
"""On average, at most. Reading a slide takes as long as looking at five frames."""


def kinds(footage: Footage) -> Array:
    """For each moment, a key of `KINDS`. With no zero-shot backbone, only plain backgrounds tell."""
    frames = footage.moments.frames
    if footage.has("zero_shot"):
        likeness = footage.recognize(frames, tuple(p for phrases in KINDS.values() for p in phrases))
        names = np.repeat(list(KINDS), [len(phrases) for phrases in KINDS.values()])
        return names[(likeness + PICTURE_LEAD * (names == "picture")).argmax(axis=1)]
    if not footage.has("signals"):
        return np.full(len(frames), "picture")
    signals = Signals(footage.signals.rows[frames])
    writing = (signals.background > 0.6) & (signals.sharpness > 0.5) & ~signals.blank
    return np.where(writing, np.where(signals.brightness < 0.25, "credits", "slide"), "picture")


def worth_reading(footage: Footage) -> Array:
    """The moments that are likely to show new text: the longest ones, if there are too many."""
    moments, timeline, kind = footage.moments, footage.timeline, kinds(footage)
    signals = Signals(footage.signals.rows[moments.frames])
    rolling = (kind == "credits") & (signals.ink_change > 0.3)
    found = np.flatnonzero((kind != "picture") & ~signals.blank & ~rolling)
    lengths = np.diff(timeline.times[moments.spans[found]])[:, 0]
    return np.sort(
        found[np.argsort(-lengths, kind="stable")[: 20 + int(timeline.duration / SECONDS_A_READING)]]
    )
