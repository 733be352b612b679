"""Which moments show writing rather than a picture."""

import numpy as np

from vsum.core.arrays import Array
from vsum.footage.signals import Signals
from vsum.footage.tracks import Footage

CREDITS = (
    "closing credits of a film, a list of names",
    "a title card with text on a plain background",
    "a logo on a plain background",
)
PICTURES = (
    "a photo",
    "a scene from a film",
    "a frame from a video of people",
    "a cartoon character",
    "a landscape",
)


def credits(footage: Footage) -> Array:
    """For each moment, how likely it is to be writing rather than a picture."""
    frames = footage.moments.frames
    if footage.has("zero_shot"):
        likeness = footage.recognize(frames, CREDITS + PICTURES)
        lead = likeness[:, : len(CREDITS)].max(axis=1) - likeness[:, len(CREDITS) :].max(axis=1)
        return 1 / (1 + np.exp(-100 * (lead - 0.02)))
    if not footage.has("signals"):
        return np.zeros(len(frames))
    signals = Signals(footage.signals.rows[frames])
    return 1.0 * ((signals.background > 0.6) & (signals.brightness < 0.25) & (signals.sharpness > 0.5))
