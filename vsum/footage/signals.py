"""What a scan measures in each frame: how it looks, and how it differs from the frames before."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from vsum.core.arrays import Array
from vsum.media.thumbnails import Thumbnails

LAGS = (1, 2, 4, 8, 16)
HISTORY = LAGS[-1]
CUES = 77
"""The first columns of a row, which the shot detector reads. Trained detectors rely on each one's
place and meaning, so new ones go at the end."""
_BRIGHTNESS, _CONTRAST, _INK_CHANGE = 0, 1, 65
_STEP, _SHARPNESS, _BACKGROUND, _SPOT, _LAYOUT = range(CUES, CUES + 5)
_INK = 24
_WINDOW = np.outer(np.hanning(20)[1:-1], np.hanning(34)[1:-1]).astype(np.float32) ** 0.5


@dataclass(frozen=True, eq=False)
class Signals:
    """One uint8 row a frame. The named measures run from 0 to 1."""

    rows: Array
    stride: int = 1
    """The frames in one step of the comparisons, so that a step is alike at every high frame rate."""

    @property
    def cues(self) -> Array:
        return self.rows[:, :CUES]

    @property
    def layout(self) -> Array:
        """Luma on an 8×6 grid, then two chroma planes on 4×3."""
        return self.rows[:, _LAYOUT:]

    @property
    def brightness(self) -> Array:
        return self._column(_BRIGHTNESS)

    @property
    def contrast(self) -> Array:
        return self._column(_CONTRAST) ** 2

    @property
    def sharpness(self) -> Array:
        """Contrast between neighbouring pixels over that between distant ones."""
        return self._column(_SHARPNESS)

    @property
    def background(self) -> Array:
        """The share of the picture at its commonest level, which is high behind titles."""
        return self._column(_BACKGROUND)

    @property
    def spot_change(self) -> Array:
        """The greatest change of any one spot over four steps."""
        return self._column(_SPOT) ** 2

    @property
    def ink_change(self) -> Array:
        """The share of fine detail, such as writing, that the last step changed."""
        return self._column(_INK_CHANGE)

    @property
    def step(self) -> Array:
        """Rises with the difference from the very frame before, whatever the stride."""
        return self._column(_STEP)

    @cached_property
    def blank(self) -> Array:
        """Flat black or flat white."""
        return (self.contrast < 0.02) & (np.abs(self.brightness - 0.5) > 0.38)

    def _column(self, place: int) -> Array:
        return self.rows[:, place] / np.float32(255)


def measure(thumbnails: Thumbnails) -> Array:
    """The rows of all but the first `HISTORY` frames, which are only compared with."""
    luma, chroma = _halve(thumbnails.luma), _halve(thumbnails.chroma)
    levels = np.sort(_flat(luma))
    spectra = _whitened_spectra(luma)
    cues = [
        *_cues(luma, chroma, levels, spectra),
        *_ink(thumbnails.luma),
        *_seams(luma),
        *_camera_motion(spectra, 4),
    ]
    columns = [*cues, cues[3], _sharpness(thumbnails), _background(levels), _spot(luma)]
    layout = [_flat(_pool(luma[HISTORY:], 3, 4)), _flat(_pool(chroma[HISTORY:], 3, 4))]
    rows = np.column_stack([*(column[HISTORY - len(luma) :] for column in columns), *layout])
    return (255 * np.clip(rows, 0, 1) + 0.5).astype(np.uint8)


def measure_every(stride: int, thumbnails: Thumbnails) -> Array:
    """The same with `stride` frames for a step, and `stride` times the history."""
    if stride == 1:
        return measure(thumbnails)
    rows = np.empty((len(thumbnails.luma) - stride * HISTORY, _LAYOUT + 72), np.uint8)
    for phase in range(min(stride, len(rows))):
        rows[phase::stride] = measure(Thumbnails(*(part[phase::stride] for part in thumbnails)))
    steps = _flat(_step(_halve(thumbnails.luma), 1))[-len(rows) :]
    rows[:, _STEP] = 255 * (steps**2).mean(axis=1) ** 0.25
    return rows


def _cues(luma: Array, chroma: Array, levels: Array, spectra: Array) -> list[Array]:
    """Each cue is aligned with the last frame. Square roots keep small differences apart in 8 bits."""
    mean = _flat(luma).mean(axis=1)
    centred = luma - mean[:, None, None]
    around = luma[:, :-2, 1:-1] + luma[:, 2:, 1:-1] + luma[:, 1:-1, :-2] + luma[:, 1:-1, 2:]
    shapes, edges = _Comparison(centred), _Comparison(luma[:, 1:-1, 1:-1] - around / 4)
    colours = _Comparison(chroma - 0.5)
    luma_levels = levels[:, 18::36]
    chroma_levels = _flat(np.sort(chroma.reshape(len(luma), 2, -1))[..., 9::18])

    cues = [mean, shapes.power**0.25, 2 * edges.power**0.25]
    for lag in LAGS:
        cues += [
            (shapes.distance(lag) + _step(mean, lag) ** 2) ** 0.25,
            shapes.mismatch(lag),
            edges.mismatch(lag),
            2 * colours.distance(lag) ** 0.25,
            1.5 * np.abs(_step(luma_levels, lag)).mean(axis=1) ** 0.5,
            3 * np.abs(_step(chroma_levels, lag)).mean(axis=1) ** 0.5,
        ]
    cues += [kind.straightness(lag) for lag in LAGS[:-1] for kind in (shapes, edges)]
    for lag in (1, 4):
        blocks = _pool(np.abs(_step(luma, lag)), 3, 4)
        cues += list(np.sort(_flat(blocks))[:, [6, 24, 44]].T ** 0.5)
    for profile in (blocks.sum(axis=1), blocks.sum(axis=2)):  # a wipe is a narrow change that travels
        share = (profile + 1e-3) / (profile + 1e-3).sum(axis=1, keepdims=True)
        cues += [share @ np.linspace(0, 1, share.shape[1]), share.max(axis=1)]
    cues += [0.5 + np.tanh(8 * _step(np.log(k.power + 1e-5), 1)) / 2 for k in (shapes, edges)]
    return cues + _camera_motion(spectra, 1) + _sweeps(luma)


def _sweeps(luma: Array) -> list[Array]:
    """A wipe changes each pixel once, where motion keeps changing it; and it often runs along a line."""
    cues = []
    for lag in (4, 2):
        change = np.abs(_step(luma, lag))
        middle = change[lag:-lag]
        alone = np.maximum(middle - change[: -2 * lag] - change[2 * lag :], 0)
        amount = _flat(alone).mean(axis=1)
        cues += [2 * amount**0.5, amount / (_flat(middle).mean(axis=1) + 1e-3)]
    for profile in (alone.mean(axis=1), alone.mean(axis=2)):
        cues += [1.5 * profile.max(axis=1) ** 0.5, profile.argmax(axis=1) / profile.shape[1]]
    return cues


def _ink(luma: Array) -> list[Array]:
    """Ink is a point unlike both its neighbours. A new slide changes most of it; a new bullet adds."""
    points = luma.astype(np.int16)
    left, right = points[..., 1:-1] - points[..., :-2], points[..., 1:-1] - points[..., 2:]
    ink = (np.minimum(left, right) > _INK) | (np.maximum(left, right) < -_INK)
    change = np.abs(_step(points, 1))[..., 1:-1]
    changed = change > _INK

    def share(marked: Array) -> Array:
        return np.bitwise_count(np.packbits(_flat(marked), axis=1)).sum(axis=1) / marked[0].size

    amount = share(ink) + 1e-3
    return [
        amount**0.25,
        share(ink[:-1] & changed) / amount[:-1],
        share(ink[1:] & changed) / amount[1:],
        share(changed) ** 0.25,
        share(change < 2),
        changed.any(axis=2).mean(axis=1),
    ]


def _seams(luma: Array) -> list[Array]:
    """The strongest line right across the picture, and its place. It tells a push from a pan."""
    cues = []
    for along, across in ((1, 2), (2, 1)):
        lines = np.sqrt(np.abs(np.diff(luma, axis=across))).mean(axis=along)
        cues += [3 * (lines.max(axis=1) - lines.mean(axis=1)), lines.argmax(axis=1) / lines.shape[1]]
    return cues


def _spot(luma: Array) -> Array:
    return np.sqrt(_flat(np.abs(_step(luma, 4))).max(axis=1))


class _Comparison:
    """Distances between frames, all from dot products."""

    def __init__(self, pictures: Array) -> None:
        rows = _flat(pictures)
        self.power = np.vecdot(rows, rows) / rows.shape[1]
        self._dots = {lag: np.vecdot(rows[lag:], rows[:-lag]) / rows.shape[1] for lag in LAGS}

    def distance(self, lag: int) -> Array:
        return np.maximum(self.power[lag:] + self.power[:-lag] - 2 * self._dots[lag], 0)

    def mismatch(self, lag: int) -> Array:
        """Near 0 for one picture at any exposure, and 0.7 for unrelated ones."""
        power = self.power + 1e-5
        correlation = (self._dots[lag] + 1e-5) / np.sqrt(power[lag:] * power[:-lag])
        return np.sqrt(np.maximum(1 - correlation, 0) / 2)

    def straightness(self, lag: int) -> Array:
        """1 where two steps in a row point the same way, as they do in a dissolve and not in motion."""
        steps = self.distance(lag)
        first, second = steps[:-lag], steps[lag:]
        cosine = (self.distance(2 * lag) - first - second) / (2 * np.sqrt(first * second) + 1e-6)
        return (1 + cosine) / 2


def _whitened_spectra(luma: Array) -> Array:
    spectra = np.fft.rfft2((luma - _flat(luma).mean(axis=1)[:, None, None]) * _WINDOW)
    return spectra / (np.abs(spectra) + 1e-3)


def _camera_motion(spectra: Array, lag: int) -> list[Array]:
    """Phase correlation: its peak stays high through a fast pan or a jolt, and not through a cut."""
    surface = _flat(np.fft.irfft2(spectra[lag:] * spectra[:-lag].conj(), s=_WINDOW.shape))
    down, right = np.unravel_index(surface.argmax(axis=1), _WINDOW.shape)
    return [surface.max(axis=1), (down + 9) % 18 / 17, (right + 16) % 32 / 31]


def _sharpness(thumbnails: Thumbnails) -> Array:
    points = thumbnails.luma[:, ::2, ::2].astype(np.int16)
    near, far = np.abs(points - thumbnails.beside), np.abs(np.diff(points))
    return _flat(near).mean(axis=1) / (_flat(far).mean(axis=1) + 1)


def _background(levels: Array) -> Array:
    return (np.abs(levels - levels[:, levels.shape[1] // 2, None]) < 0.012).mean(axis=1)


def _step(values: Array, lag: int) -> Array:
    return values[lag:] - values[:-lag]


def _flat(values: Array) -> Array:
    return values.reshape(len(values), -1)


def _halve(points: Array) -> Array:
    rows = points[..., ::2, :].astype(np.uint16) + points[..., 1::2, :]
    return (rows[..., ::2] + rows[..., 1::2]) * np.float32(1 / 1020)


def _pool(values: Array, height: int, width: int) -> Array:
    rows = sum(values[..., start::height, :] for start in range(height))
    return np.asarray(sum(np.asarray(rows)[..., start::width] for start in range(width))) / (
        height * width
    )
