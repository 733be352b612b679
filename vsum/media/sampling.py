"""What a scan can take from each frame."""

from functools import lru_cache
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from vsum.core.arrays import Array
from vsum.media.thumbnails import CHROMA, LUMA

Box = tuple[float, float, float, float]
"""Top, bottom, left and right, as shares of the stored frame."""
WHOLE: Box = (0, 1, 0, 1)
PLANAR_8_BIT = frozenset(f"yuv{j}{layout}p" for j in ("", "j") for layout in (420, 422, 444))


class Sampler:
    """Serves one thread. Pictures stay as stored, because turning them changes no measurement."""

    def __init__(self, box: Box = WHOLE) -> None:
        self._box, self._reformatter = box, VideoReformatter()

    def thumbnail(self, frame: av.VideoFrame) -> Array:
        """A row as `Thumbnails` lays it out, picked from the planes' box with no conversion."""
        if frame.format.name not in PLANAR_8_BIT:
            frame = self._reformatter.reformat(
                frame, 320, 180, "yuv420p", interpolation="POINT", threads=1
            )
        y, u, v = cast("list[Any]", frame.planes)  # planes are buffers, though not typed as such
        luma = _luma_points(y.width, y.height, y.line_size, self._box)
        chroma = _grid(u.width, u.height, u.line_size, self._box, CHROMA)
        return np.concatenate(
            [
                np.frombuffer(y, np.uint8).take(luma),
                np.frombuffer(u, np.uint8).take(chroma),
                np.frombuffer(v, np.uint8).take(chroma),
            ]
        )

    def rgb(self, frame: av.VideoFrame) -> Array:
        return self._reformatter.reformat(frame, format="rgb24", threads=1).to_ndarray()


@lru_cache(maxsize=32)
def _grid(width: int, height: int, stride: int, box: Box, shape: tuple[int, int]) -> Array:
    rows, columns = (
        ((low + (high - low) * (np.arange(count) + 0.5) / count) * size).astype(np.intp)
        for (low, high), count, size in zip((box[:2], box[2:]), shape, (height, width), strict=True)
    )
    return (rows[:, None] * stride + columns).ravel()


@lru_cache(maxsize=32)
def _luma_points(width: int, height: int, stride: int, box: Box) -> Array:
    points = _grid(width, height, stride, box, LUMA)
    beside = points.reshape(LUMA)[::2, ::2].ravel() + min(
        max(1, int(width * (box[3] - box[2])) // 400), width - 1
    )
    return np.concatenate([points, beside])
