"""Made-up edits: shots joined by known transitions."""

import numpy as np

from vsum.core.arrays import Array
from vsum.core.spans import KINDS, Transition
from vsum.data.staging import BLACK, WHITE, Stage

KIND_SHARES = (0.44, 0.32, 0.09, 0.15)
SHOT_LENGTHS = ((3, 30), (20, 110), (110, 380))


def splice(stage: Stage, length: int) -> tuple[Array, list[Transition]]:
    """`length` frames of uint8 YUV, and the transitions in them."""
    random = stage.random
    parts: list[Array] = []
    transitions: list[Transition] = []
    tail, kind, done = np.empty((0, *stage.x.shape, 3), np.float32), KINDS[0], 0
    source, zoom = stage.source(), None
    while done < length:
        following = KINDS[random.choice(len(KINDS), p=KIND_SHARES)]
        overlap = (
            0 if following == "cut" else round(stage.between(3 if following == "dissolve" else 8, 56))
        )
        if following == "dissolve" and stage.chance(0.06):  # a cut through one mixed frame
            overlap = 1
        clear = round(stage.between(*SHOT_LENGTHS[random.choice(3, p=(0.25, 0.6, 0.15))]))
        frames = len(tail) + clear + overlap
        shot = stage.card(frames) if stage.chance(0.04) else stage.shot(source, frames, zoom)
        if parts:
            transitions.append(Transition(kind, done, done + len(tail)))
        parts += [_blend(stage, kind, tail, shot[: len(tail)]), shot[len(tail) : len(tail) + clear]]
        done += len(tail) + clear
        tail, kind = shot[frames - overlap :], following
        if zoom is None and stage.chance(0.12):  # a closer view of the same place
            zoom = random.uniform(0.2, 0.35)
        else:
            source, zoom = stage.source(), None
    video = _transmit(stage, np.concatenate(parts)[:length])
    transitions = [
        Transition(t.kind, t.start_frame, min(t.end_frame, length))
        for t in transitions
        if t.start_frame < length
    ]
    if stage.chance(0.2):
        _repeat_frames(video, transitions, int(random.integers(2, 7)))
    return video, transitions


def _blend(stage: Stage, kind: str, old: Array, new: Array) -> Array:
    random = stage.random
    progress: Array = np.linspace(0, 1, len(old) + 2, dtype=np.float32)[1:-1, None, None, None]
    if stage.chance(0.3):
        progress = (progress + progress**2 * (3 - 2 * progress)) / 2
    if kind == "fade":
        colour = BLACK if stage.chance(0.8) else WHITE
        middle = random.choice([0, 1, random.uniform(0.3, 0.7)], p=[0.12, 0.12, 0.76])  # or one-sided
        pause = random.uniform(0, 0.2) * stage.chance(0.6)
        out = np.clip(1 - progress / max(middle - pause, 1e-3), 0, 1)
        back = np.clip(1 - (1 - progress) / max(1 - middle - pause, 1e-3), 0, 1)
        return np.asarray(colour + out * (old - colour) + back * (new - colour), np.float32)
    if kind == "wipe":
        # No wipes in which one picture pushes the other out: they teach that a pan is a transition.
        angle = random.choice([0, 0, 1, 2, 3, 4, 4, 5, 6, 7]) * np.pi / 4
        line = np.cos(angle) * stage.x + np.sin(angle) * stage.y
        order = np.hypot(stage.x, stage.y) * random.choice([-1, 1]) if stage.chance(0.25) else line
        order = ((order - order.min()) / np.ptp(order)).astype(np.float32)[..., None]
        progress = np.clip(0.5 + (progress - order) / stage.between(0.002, 0.2), 0, 1)
    elif stage.chance(0.2):  # mixed in linear light, as on film
        return np.sqrt(old**2 + progress * (new**2 - old**2))
    return old + progress * (new - old)


def _transmit(stage: Stage, video: Array) -> Array:
    """What a grade, a broadcaster and a poor copy do to every shot alike."""
    random = stage.random
    if stage.chance(0.3):
        video = BLACK + (video - BLACK) * stage.between(0.2, 1)
    if stage.chance(0.25):
        video[..., 1:] = 128 + (video[..., 1:] - 128) * random.choice([0, 0.4])
    if stage.chance(0.5):
        video[..., 0] += random.standard_normal(video.shape[:-1], np.float32) * stage.between(0.3, 5)
    if stage.chance(0.4):
        video += _coding_errors(stage, len(video))
    if stage.chance(0.12):
        video[..., 0] *= random.normal(1, stage.between(0.005, 0.05), (len(video), 1, 1))
    if stage.chance(0.3):
        video[:, np.abs(stage.x if stage.chance(0.5) else stage.y) > random.uniform(0.55, 0.9)] = BLACK
    if stage.chance(0.2):
        banner = stage.y > random.uniform(0.5, 0.85)
        video[:, banner] = stage.card(1)[0, banner]
    return np.clip(video, 0, 255).astype(np.uint8)


def _coding_errors(stage: Stage, length: int) -> Array:
    """Errors that build up through a group of pictures and vanish at once: in a still shot, a jolt."""
    random, period = stage.random, round(stage.between(10, 150))
    group, age = np.divmod(np.arange(length) + random.integers(period), period)
    grain = random.standard_normal((group[-1] + 1, *stage.x.shape, 3), np.float32) * stage.between(1, 9)
    cast = random.standard_normal((group[-1] + 1, 1, 1, 3), np.float32) * stage.between(0.5, 6)
    errors = (grain + cast) * np.array([1, 0.5, 0.5], np.float32)
    return errors[group] * (0.3 + 0.7 * age / period).astype(np.float32)[:, None, None, None]


def _repeat_frames(video: Array, transitions: list[Transition], period: int) -> None:
    """As after a change of frame rate, or in animation drawn on twos."""
    edges = {edge for t in transitions for edge in (t.start_frame, t.end_frame)}
    repeated = np.array([frame for frame in range(1, len(video), period) if frame not in edges], int)
    video[repeated] = video[repeated - 1]
