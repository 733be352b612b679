"""How much each frame is worth showing."""

import numpy as np

from vsum.arrays import Array, moving_mean, unit
from vsum.footage import Footage
from vsum.shots import unmixed_frames
from vsum.signals import HISTORY, Signals
from vsum.timeline import mask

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
FROZEN = 0.002
"""Less change than this over sixteen frames is none: any camera's noise is more."""


def per_frame(footage: Footage, values: Array) -> Array:
    """From a value for each moment to one for each frame."""
    return np.repeat(values, np.diff(footage.moments.spans)[:, 0])


def credits(footage: Footage) -> Array:
    """For each moment, how likely it is to be writing rather than a picture."""
    frames = footage.moments.frames
    if (likeness := footage.recognize(frames, CREDITS + PICTURES)) is not None:
        lead = likeness[:, : len(CREDITS)].max(axis=1) - likeness[:, len(CREDITS) :].max(axis=1)
        return 1 / (1 + np.exp(-100 * (lead - 0.02)))
    if footage.signals is None:
        return np.zeros(len(frames))
    signals = Signals(footage.signals.rows[frames])
    return 1.0 * ((signals.background > 0.6) & (signals.brightness < 0.25) & (signals.sharpness > 0.5))


def watchable(footage: Footage) -> Array:
    """The frames that are not black, frozen, blurred or credits."""
    timeline, signals = footage.timeline, footage.signals
    if signals is None:
        return np.ones(timeline.frames, bool)
    half_second = max(1, round(timeline.rate / 2))
    lit = ~(signals.blank | ((signals.brightness < 0.085) & (signals.contrast < 0.035)))
    # The test looks back, so a freeze began sixteen frames before it first shows.
    still = moving_mean(signals.slow_change < FROZEN, half_second // 2) > 0.9
    still[:HISTORY] &= still[min(HISTORY, len(still) - 1)]
    frozen = still | np.append(still[HISTORY:], np.zeros(HISTORY, bool))[: len(still)]
    sharpness = moving_mean(signals.sharpness, half_second // 4)
    blurred = sharpness < 0.45 * np.median(sharpness[lit]) if lit.any() else ~lit
    return lit & ~frozen & ~blurred & (per_frame(footage, credits(footage)) < 0.5)


def interest(footage: Footage, usable: Array) -> Array:
    """From 0 to 1 for each frame: action, and content that is rare in this video.

    Both are measured against the video's own `usable` frames, so a calm video has highlights too.
    """
    features = unit(footage.features(footage.moments.frames))
    lengths = np.diff(footage.moments.spans)[:, 0]
    rarity = _relative(per_frame(footage, 1 - features @ unit(lengths @ features)), usable)
    if (signals := footage.signals) is None:
        return _over_time(footage, rarity)
    action, measured, lag = np.zeros(len(rarity)), signals.action, 4
    for start, end in unmixed_frames(footage.shots):  # a cut is change, but no action
        if end - start > lag:
            action[start:end] = np.pad(measured[start + lag : end], lag // 2, mode="edge")
    return 0.7 * _relative(_over_time(footage, action), usable) + 0.3 * _over_time(footage, rarity)


def _over_time(footage: Footage, values: Array) -> Array:
    """Smoothed over about a second and a half, within each shot."""
    radius = round(0.75 * footage.timeline.rate)
    return np.concatenate([moving_mean(values[slice(*shot.frames)], radius) for shot in footage.shots])


def _relative(values: Array, usable: Array) -> Array:
    """0.5 at the video's mean, and nearing 0 and 1 far from it."""
    usual = values[usable] if usable.any() else values
    return 0.5 + 0.5 * np.tanh((values - usual.mean()) / (2 * usual.std() + 1e-3))


def unmixed(footage: Footage) -> Array:
    return mask(unmixed_frames(footage.shots), footage.timeline.frames)
