"""Made-up shots: a virtual camera over real footage or stills, with things that are not cuts."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from vsum.core.arrays import Array

BLACK = np.array([16, 128, 128], np.float32)
WHITE = np.array([235, 128, 128], np.float32)


class Stage:
    """Sources are uint8 YUV, (frames, height, width, 3); a still has one frame. Shots are floats."""

    def __init__(
        self, sources: Sequence[Array], size: tuple[int, int], random: Generator, pace: float = 1
    ) -> None:
        """At a `pace` of 1 there are 25 frames a second, and at 5 there are five."""
        self.pace = pace
        self.stills = [source for source in sources if len(source) == 1]
        self.footage = [source for source in sources if len(source) > 1]
        self.random = random
        self.y, self.x = np.meshgrid(
            *(np.linspace(-1, 1, n, dtype=np.float32) for n in size), indexing="ij"
        )

    def chance(self, probability: float) -> bool:
        return bool(self.random.random() < probability)

    def between(self, low: float, high: float) -> float:
        """Spread evenly over orders of magnitude."""
        return float(np.exp(self.random.uniform(np.log(low), np.log(high))))

    def source(self, stills_only: bool = False) -> Array:
        if self.footage and not stills_only and (self.chance(0.45) or not self.stills):
            return self.footage[self.random.integers(len(self.footage))]
        pool = self.stills or self.footage
        source = pool[self.random.integers(len(pool))]
        if len(source) == 1 and self.chance(0.25):  # mostly one colour: grass, water, sky, snow
            plain = np.linspace(-1, 1, source.shape[1])[:, None, None] > self.random.uniform(-1.5, 0.3)
            faint = (
                source.mean(axis=(1, 2)) * (1 - (detail := self.between(0.05, 0.4))) + detail * source
            )
            return np.where(plain[:: self.random.choice([-1, 1])], faint, source).astype(np.uint8)
        return self._with_skyline(source) if len(source) == 1 and self.chance(0.3) else source

    def _with_skyline(self, still: Array) -> Array:
        """A bright sky, or a wall or a doorway: a pan sweeps its edge across, much as a wipe does."""
        upright = self.chance(0.65)
        picture = (still if upright else still.swapaxes(1, 2)).copy()
        height, width = picture.shape[1:3]
        edge = self.random.uniform(-0.6, 0.3) + self.random.normal(0, 0.3) * np.linspace(-1, 1, width)
        for smoothness in (4, 50):
            edge += (
                self._wander(width, smoothness * self.pace)
                * self.between(0.01, 0.3)
                * upright
                * (smoothness / 50) ** 0.5
            )
        level = self.random.uniform(190, 235) if upright else self.random.uniform(16, 235)
        picture[:, np.linspace(-1, 1, height)[:, None] < edge] = (level, *self.random.normal(128, 6, 2))
        return picture if upright else np.ascontiguousarray(picture.swapaxes(1, 2))

    def shot(self, source: Array, length: int, zoom: float | None = None) -> Array:
        frames = self._film(source, length, zoom)
        for probability, effect in (
            (0.5 if len(source) == 1 else 0.1, self._subject),
            (0.3 if len(source) == 1 else 0.0, self._subject),
            (0.10, self._passer_by),
            (0.12, self._caption),
            (0.15, self._exposure),
            (0.15, self._flash),
            (0.05, self._defocus),
        ):
            if self.chance(probability):
                effect(frames)
        return frames

    def card(self, length: int) -> Array:
        """A flat colour, mostly with writing on it."""
        colour = BLACK if self.chance(0.5) else self.random.uniform(30, 225, 3).astype(np.float32)
        frames = np.tile(colour, (length, *self.x.shape, 1))
        if self.chance(0.7):
            letters = np.sin(self.y * self.between(6, 16)) > 0.3
            letters &= (np.abs(self.x) < self.random.uniform(0.3, 0.9)) & (
                self.random.random(self.x.shape) < 0.5
            )
            speed = self.between(0.003, 0.03) * len(self.y) * self.chance(0.3)
            for place, frame in enumerate(frames):
                frame[np.roll(letters, -round(place * speed), axis=0)] = WHITE
        return frames

    def graphic(self, length: int) -> Array:
        """Flat blocks of colour, or of black and white. A few may blink, as a clock or a score does."""
        random, shape = self.random, self.random.integers(4, 12, 2)
        rows, columns = (
            ((axis + 1) / 2.001 * n).astype(int) for axis, n in zip((self.y, self.x), shape, strict=True)
        )
        plain = np.where(random.random((*shape, 1)) < 0.5, BLACK, WHITE)
        blocks = np.tile(
            plain if self.chance(0.35) else random.uniform(16, 235, (*shape, 3)), (length, 1, 1, 1)
        )
        for _ in range(random.integers(4) * self.chance(0.5)):
            blinks = np.arange(length) // random.integers(1, 30) % 2 == 1
            blocks[blinks, random.integers(shape[0]), random.integers(shape[1])] = random.choice(
                [BLACK, WHITE]
            )
        return blocks.astype(np.float32)[:, rows, columns]

    def backdrop(self) -> Callable[[int], Array]:
        """Makes shots of different things before one colour, as of products or in a cartoon."""
        colour, detail = self.random.uniform((40, 90, 90), (230, 166, 166)), self.between(0.03, 0.4)

        def shot(length: int) -> Array:
            ground = self._film(self.source(stills_only=True), length)
            frames = (colour + detail * (ground - ground.mean(axis=(0, 1, 2)))).astype(np.float32)
            self._subject(frames)
            return frames

        return shot

    def deck(self) -> Callable[[int], Array]:
        """Makes slides of one design. Lines that appear, a pointer and a speaker's inset are no cuts."""
        random, (height, width) = self.random, self.x.shape
        paper = random.uniform(-12, 0, 3) + WHITE if self.chance(0.6) else self.card(1)[0, 0, 0]
        ink = BLACK if paper[0] > 125 else WHITE
        page = np.tile(paper, (height, width, 1)).astype(np.float32)
        if self.chance(0.2):
            page += self.between(0.05, 0.4) * (self._film(self.source(stills_only=True), 1)[0] - page)
        if self.chance(0.5):
            page[: round(height * random.uniform(0.1, 0.25))] = random.uniform(40, 200, 3)
        density, spacing, margin = self.between(0.12, 0.5), random.integers(2, 6), random.integers(1, 9)
        thickness, speaker = random.integers(1, spacing), self.source() if self.chance(0.3) else None
        inset = (self.x > random.uniform(0.3, 0.65)) & (self.y > random.uniform(0.2, 0.6))
        speaking = None if speaker is None else self._film(speaker, 150)[:, inset]
        spoken = 0

        def slide(length: int) -> Array:
            nonlocal spoken
            frames, builds = np.tile(page, (length, 1, 1, 1)), self.chance(0.4)
            rows = np.arange(2, height - thickness, spacing)[: random.integers(3, 9)]
            appear = np.sort(random.integers(0, length, len(rows))) * builds * (np.arange(len(rows)) > 1)
            for row, start in zip(rows, appear, strict=True):
                line = frames[
                    start:, row : row + thickness, margin : round(width * random.uniform(0.3, 0.9))
                ]
                strokes = (random.random(line.shape[1:3]) < density) * random.uniform(
                    0.3, 1, line.shape[1:3]
                )
                line += strokes[..., None].astype(np.float32) * (ink - line)
            if self.chance(0.4):
                x, y = (self._wander(length, self.between(4, 40)) * 0.5 for _ in range(2))
                frames[
                    np.hypot(self.x - x[:, None, None], self.y - y[:, None, None])
                    < self.between(0.02, 0.08)
                ] = ink
            if speaking is not None:
                frames[:, inset] = speaking[_reflect(spoken + np.arange(length), len(speaking))]
                spoken += length
            return frames

        return slide

    def _wander(self, length: int, smoothness: float) -> Array:
        """A smooth random curve of about unit size."""
        smoothness /= self.pace
        knots = self.random.standard_normal(int(length / smoothness) + 3)
        places = np.arange(length) / smoothness + self.random.random()
        left, eased = places.astype(int), (1 - np.cos(np.pi * (places % 1))) / 2
        return (knots[left] * (1 - eased) + knots[left + 1] * eased).astype(np.float32)

    def _film(self, source: Array, length: int, zoom: float | None = None) -> Array:
        random, still = self.random, len(source) == 1
        time = np.arange(length, dtype=np.float32) * self.pace
        scale = zoom or (random.uniform(0.35, 1) if still or self.chance(0.3) else 1.0)
        path = np.zeros((2, length), np.float32) + random.uniform(-1, 1, (2, 1)) * (1 - scale)
        scales = np.full(length, scale, np.float32)
        if self.chance(0.6 if still else 0.15):  # pan
            path += (
                random.normal(0, (1, 0.55)).reshape(2, 1)
                * self.between(0.001, 0.04)
                * time
                / self.pace**0.5
            )
        if self.chance(0.4 if still else 0.1):  # zoom
            scales *= np.exp(np.clip(random.normal() * self.between(0.002, 0.03) * time, -1, 0.7))
        if self.chance(0.3 if still else 0.12):  # shake
            smoothness = self.between(1, 12)
            size = self.between(0.005, 0.07) * smoothness**0.5 * scale
            path += size * np.stack([self._wander(length, smoothness) for _ in range(2)])
        for _ in range(
            random.poisson(0.1 + min(time[-1], 500) / 250)
        ):  # a move that starts and stops, up to a whip pan
            progress = np.tanh((time - random.uniform(0, time[-1])) / self.between(2.5, 25))
            if self.chance(0.7):
                path += random.normal(0, (0.8, 0.35)).reshape(2, 1) * scale * (progress - progress[0])
            else:
                scales *= np.exp(random.normal(0, 0.3) * (progress - progress[0]))
        tilt = random.normal(0, 0.02) + self._wander(length, 20) * 0.1 * self.chance(0.15)
        speed = 1.0 if self.chance(0.6) else self.between(0.5, 3)
        steps = (random.integers(max(1, int(len(source) - time[-1] * speed))) + time * speed).astype(int)
        played = _reflect(steps, len(source))  # a short source plays forth and back

        def expose(centres: Array) -> Array:
            cx, cy, s, t = (v.astype(np.float32)[:, None, None] for v in (*centres, scales, tilt))
            height, width = source.shape[1:3]
            columns = _reflect(
                ((cx + 1 + s * (self.x + t * self.y)) * (width / 2)).astype(np.int32), width
            )
            lines = _reflect(
                ((cy + 1 + s * (self.y - t * self.x)) * (height / 2)).astype(np.int32), height
            )
            places = (played[:, None, None] * height + lines) * width + columns
            return source.reshape(-1, 3).take(places, axis=0).astype(np.float32)

        velocity = np.diff(path, prepend=path[:, :1]) / self.pace
        if np.abs(velocity).max() > 0.03 and self.chance(0.6):  # motion blur
            shutter = random.uniform(0.15, 0.4) * velocity
            return (expose(path - shutter) + expose(path) + expose(path + shutter)) / 3
        return expose(path)

    def _cover(self, frames: Array, x: Array, y: Array, width: float, height: float) -> None:
        inside = ((self.x - x[:, None, None]) / width) ** 2 + (
            (self.y - y[:, None, None]) / height
        ) ** 2 < 1
        np.copyto(
            frames, self._film(self.source(stills_only=True), len(frames)), where=inside[..., None]
        )

    def _subject(self, frames: Array) -> None:
        x, y = (self._wander(len(frames), self.between(6, 60)) * spread for spread in (0.5, 0.25))
        self._cover(frames, x, y, self.random.uniform(0.1, 0.5), self.random.uniform(0.2, 0.9))

    def _passer_by(self, frames: Array) -> None:
        time = np.arange(len(frames)) - self.random.uniform(0, len(frames))
        x = time * self.pace * self.between(0.04, 0.4) * self.random.choice([-1, 1])
        self._cover(frames, x, np.full(len(x), 0.3), self.random.uniform(0.3, 0.9), 2.0)

    def _caption(self, frames: Array) -> None:
        top, left = self.random.uniform(0.3, 0.7), self.random.uniform(-1, 0)
        box = (self.y > top) & (self.y < top + self.random.uniform(0.1, 0.4)) & (self.x > left)
        box = box[:: -1 if self.chance(0.3) else 1]
        shown = np.arange(len(frames)) - self.random.uniform(0, len(frames))
        opacity = np.clip(shown * self.random.choice([-1, 1]) / self.between(0.1, 12), 0, 1)
        lines = np.cumsum(self.random.random(len(frames)) < 0.02 * self.chance(0.5))  # as subtitles do
        cards = np.concatenate([self.card(1)[:, box] for _ in range(lines[-1] + 1)])
        frames[:, box] += opacity[:, None, None] * (cards[lines] - frames[:, box])

    def _exposure(self, frames: Array) -> None:
        smoothness = self.between(1, 30)
        gain = np.exp(self._wander(len(frames), smoothness) * self.between(0.03, 0.3))
        frames[..., 0] = 16 + (frames[..., 0] - 16) * gain[:, None, None]

    def _flash(self, frames: Array) -> None:
        for start in self.random.integers(1, max(2, len(frames) - 3), self.random.integers(1, 4)):
            lit = frames[start : min(start + self.random.integers(1, 4), len(frames) - 2)]
            strength = self.random.uniform(0.2, 1) * self.random.uniform(0.4, 1) ** np.arange(len(lit))
            reach = self.y > self.random.uniform(-1, 0.5) if self.chance(0.25) else np.ones_like(self.y)
            target = WHITE if self.chance(0.5) else lit * np.array([2.5, 1, 1])
            lit += (strength[:, None, None] * reach)[..., None] * (target - lit)

    def _defocus(self, frames: Array) -> None:
        soft = frames
        for axis in (1, 2, 1, 2):
            step = max(1, len(self.y) // 24)
            soft = (soft + np.roll(soft, step, axis) + np.roll(soft, -step, axis)) / 3
        frames += np.clip(self._wander(len(frames), 20), 0, 1)[:, None, None, None] * (soft - frames)


def _reflect(places: Array, size: int) -> Array:
    places = places % (2 * size)
    return np.minimum(places, 2 * size - 1 - places)
