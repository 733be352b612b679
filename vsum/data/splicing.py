"""Made-up edits: shots joined by known transitions."""

import numpy as np

from vsum.core.arrays import Array
from vsum.core.spans import KINDS, Transition
from vsum.data.staging import BLACK, WHITE, Stage

KIND_SHARES = (0.46, 0.27, 0.08, 0.19)
SHOT_LENGTHS = ((2, 24), (20, 110), (110, 380))


def splice(stage: Stage, length: int) -> tuple[Array, list[Transition]]:
    """`length` frames of uint8 YUV, and the transitions in them."""
    random = stage.random
    parts: list[Array] = []
    transitions: list[Transition] = []
    tail, kind, done = np.empty((0, *stage.x.shape, 3), np.float32), KINDS[0], 0
    source, zoom = stage.source(), None
    slide = stage.deck() if stage.chance(0.12) else None
    drawn = stage.chance(0.05)
    backdrop = stage.backdrop() if stage.chance(0.05) else None
    montage = 0  # shots of a few frames that are yet to come
    while done < length:
        montage = montage - 1 if montage else int(random.integers(2, 7)) * stage.chance(0.07)
        hard = montage or (slide and stage.chance(0.7))
        following = KINDS[0 if hard else random.choice(len(KINDS), p=KIND_SHARES)]
        overlap = round(stage.between(3 if following == "dissolve" else 8, 56) / stage.pace)
        if following == "dissolve" and stage.chance(0.06):  # a cut through one mixed frame
            overlap = min(overlap, 1)
        if following == "cut" or not overlap:
            following, overlap = "cut", 0
        usual = SHOT_LENGTHS[random.choice(3, p=(0, 0.8, 0.2) if slide else (0.2, 0.65, 0.15))]
        clear = max(1, round(stage.between(*((1.6, 8) if montage else usual)) / stage.pace))
        frames = len(tail) + clear + overlap
        jump = None
        if slide and stage.chance(0.9):
            shot = slide(frames)
        elif drawn:
            shot = stage.graphic(frames)
        elif backdrop:
            shot = backdrop(frames)
        elif clear > 24 and stage.pace < 3 and stage.chance(0.2):
            shot, jump = _jump_cut(
                stage, source, frames, len(tail) + int(random.integers(12, clear - 12))
            )
        else:
            shot = stage.card(frames) if stage.chance(0.04) else stage.shot(source, frames, zoom)
        if parts:
            transitions.append(Transition(kind, done, done + len(tail)))
        if jump:
            transitions.append(Transition("cut", done + jump, done + jump))
        parts += [_blend(stage, kind, tail, shot[: len(tail)]), shot[len(tail) : len(tail) + clear]]
        done += len(tail) + clear
        tail, kind = shot[frames - overlap :], following
        if zoom is None and stage.pace < 4 and stage.chance(0.12):  # a closer view of the same place
            zoom = random.uniform(0.2, 0.35)
        else:
            source, zoom = stage.source(), None
    transitions = [
        Transition(t.kind, t.start_frame, min(t.end_frame, length))
        for t in transitions
        if t.start_frame < length
    ]
    video = np.concatenate(parts)[:length]
    if not slide and stage.chance(0.6 if drawn else 0.15):  # bold graphics that stay through every cut
        panel = random.choice([stage.x, -stage.x, stage.y, -stage.y]) > random.uniform(0.2, 0.7)
        video[:, panel] = stage.graphic(length)[:, panel]
    if stage.chance(0.3):
        _repeat_frames(stage, video, transitions)
    return _transmit(stage, video, clean=stage.chance(0.6 if slide or drawn else 0.1)), transitions


def _jump_cut(stage: Stage, source: Array, length: int, at: int) -> tuple[Array, int | None]:
    """A take with some seconds left out before the frame `at`, unless nobody could see that."""
    gap = round(stage.between(20, 150) / stage.pace)
    take = stage.shot(source, length + gap)
    shot = np.delete(take, slice(at, at + gap), axis=0)
    steps = np.abs(np.diff(shot[at - 5 : at + 5, ..., 0], axis=0)).mean(axis=(1, 2))
    return (shot, at) if steps[4] > 2.5 * np.delete(steps, 4).max() + 3 else (take[:length], None)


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
    if kind == "wipe" and stage.chance(0.4):  # the new picture pushes the old one out, or covers it
        axis, way, covers = random.choice([0, 1, 1]), random.choice([-1, 1]), stage.chance(0.25)
        old, new = (np.swapaxes(part, 1, 1 + axis)[:, ::way] for part in (old, new))
        frames, size = np.empty_like(old), old.shape[1]
        for frame, a, b, shift in zip(
            frames, old, new, np.ceil(progress.ravel() * (size - 1)).astype(int), strict=True
        ):
            frame[:] = np.concatenate([a[:-shift] if covers else a[shift:], b[:shift]])
        return np.swapaxes(frames[:, ::way], 1, 1 + axis)
    if kind == "wipe":
        angle = random.choice([0, 0, 1, 2, 3, 4, 4, 5, 6, 7]) * np.pi / 4
        line = np.cos(angle) * stage.x + np.sin(angle) * stage.y
        order = np.hypot(stage.x, stage.y) * random.choice([-1, 1]) if stage.chance(0.25) else line
        order = ((order - order.min()) / np.ptp(order)).astype(np.float32)[..., None]
        progress = np.clip(0.5 + (progress - order) / stage.between(0.002, 0.2), 0, 1)
    elif stage.chance(0.2):  # mixed in linear light, as on film
        return np.sqrt(old**2 + progress * (new**2 - old**2))
    return old + progress * (new - old)


def _transmit(stage: Stage, video: Array, clean: bool) -> Array:
    """What a grade, a broadcaster and a poor copy do to every shot alike."""
    random = stage.random
    if clean:  # a screen recording
        return np.clip(video, 0, 255).astype(np.uint8)
    if stage.chance(0.4):
        video = BLACK + (video - BLACK) * stage.between(0.2, 1)
    if stage.chance(0.25):
        video[..., 1:] = 128 + (video[..., 1:] - 128) * random.choice([0, 0.4])
    if stage.chance(0.5):
        video[..., 0] += random.standard_normal(video.shape[:-1], np.float32) * stage.between(0.3, 5)
    if stage.chance(0.4):
        video += _coding_errors(stage, len(video))
    if stage.chance(0.12):
        video[..., 0] *= random.normal(1, stage.between(0.005, 0.05), (len(video), 1, 1))
    if stage.chance(0.2):
        video[:, np.abs(stage.x if stage.chance(0.5) else stage.y) > random.uniform(0.55, 0.9)] = BLACK
    if stage.chance(0.3):
        banner = (stage.y > random.uniform(0.4, 0.85)) | (stage.y < random.uniform(-1.3, -0.75))
        graphics = stage.card(1) if stage.chance(0.5) else stage.shot(stage.source(), 1)
        video[:, banner] = graphics[0, banner]
    return np.clip(video, 0, 255).astype(np.uint8)


def _coding_errors(stage: Stage, length: int) -> Array:
    """Errors that build up through a group of pictures and vanish at once: in a still shot, a jolt."""
    random, period = stage.random, round(stage.between(10, 150))
    group, age = np.divmod(np.arange(length) + random.integers(period), period)
    grain = random.standard_normal((group[-1] + 1, *stage.x.shape, 3), np.float32) * stage.between(1, 9)
    cast = random.standard_normal((group[-1] + 1, 1, 1, 3), np.float32) * stage.between(0.5, 6)
    errors = (grain + cast) * np.array([1, 0.5, 0.5], np.float32)
    return errors[group] * (0.3 + 0.7 * age / period).astype(np.float32)[:, None, None, None]


def _repeat_frames(stage: Stage, video: Array, transitions: list[Transition]) -> None:
    """As after a change of frame rate, or in animation that holds each drawing for several frames."""
    places = np.arange(len(video))
    if stage.chance(0.5):
        new = places % stage.random.integers(2, 7) != 1
    else:
        new = places % stage.random.integers(2, 5) == 0
    new[[edge for t in transitions for edge in (t.start_frame, t.end_frame) if edge < len(video)]] = True
    video[:] = video[np.maximum.accumulate(places * new)]
