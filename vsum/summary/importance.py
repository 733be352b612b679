"""How much each frame is worth showing."""

import numpy as np

from vsum.core.arrays import Array, moving_mean, unit
from vsum.core.spans import unmixed_frames
from vsum.core.timeline import mask
from vsum.footage import Footage
from vsum.footage.signals import HISTORY
from vsum.footage.writing import credits

FROZEN = 0.002
"""Less change than this over sixteen frames is none: any camera's noise is more."""


def watchable(footage: Footage) -> Array:
    """The frames that are not black, frozen, blurred or credits."""
    if not footage.has("signals"):
        return np.ones(footage.timeline.frames, bool)
    timeline, signals = footage.timeline, footage.signals
    half_second = max(1, round(timeline.rate / 2))
    lit = ~(signals.blank | ((signals.brightness < 0.085) & (signals.contrast < 0.035)))
    # The test looks back, so a freeze began sixteen frames before it first shows.
    still = moving_mean(signals.slow_change < FROZEN, half_second // 2) > 0.9
    still[:HISTORY] &= still[min(HISTORY, len(still) - 1)]
    frozen = still | np.append(still[HISTORY:], np.zeros(HISTORY, bool))[: len(still)]
    sharpness = moving_mean(signals.sharpness, half_second // 4)
    blurred = sharpness < 0.45 * np.median(sharpness[lit]) if lit.any() else ~lit
    return lit & ~frozen & ~blurred & (footage.moments.per_frame(credits(footage)) < 0.5)


def interest(footage: Footage, usable: Array) -> Array:
    """From 0 to 1 for each frame: action, and content that is rare in this video.

    Both are measured against the video's own `usable` frames, so a calm video has highlights too.
    """
    features = unit(footage.features(footage.moments.frames))
    lengths = np.diff(footage.moments.spans)[:, 0]
    rarity = _relative(footage.moments.per_frame(1 - features @ unit(lengths @ features)), usable)
    if not footage.has("signals"):
        return _over_time(footage, rarity)
    action, measured, lag = np.zeros(len(rarity)), footage.signals.action, 4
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
