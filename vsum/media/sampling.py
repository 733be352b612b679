"""What a scan can take from each frame."""

from functools import lru_cache
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from vsum.core.arrays import Array
from vsum.media.thumbnails import CHROMA, LUMA

PLANAR_8_BIT = frozenset(f"yuv{j}{layout}p" for j in ("", "j") for layout in (420, 422, 444))


class Sampler:
    """Serves one thread. Pictures stay as stored, because turning them changes no measurement."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def thumbnail(self, frame: av.VideoFrame) -> Array:
        """A row as `vsum.media.thumbnails` lays it out, picked from the planes with no conversion."""
        if frame.format.name not in PLANAR_8_BIT:
            frame = self._reformatter.reformat(
                frame, 320, 180, "yuv420p", interpolation="POINT", threads=1
            )
        y, u, v = cast("list[Any]", frame.planes)  # planes are buffers, though not typed as such
        luma = _luma_points(y.width, y.height, y.line_size)
        chroma = _grid(u.width, u.height, u.line_size, CHROMA)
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
def _grid(width: int, height: int, stride: int, shape: tuple[int, int]) -> Array:
    rows = ((np.arange(shape[0]) + 0.5) * height / shape[0]).astype(np.intp)
    columns = ((np.arange(shape[1]) + 0.5) * width / shape[1]).astype(np.intp)
    return (rows[:, None] * stride + columns).ravel()


@lru_cache(maxsize=32)
def _luma_points(width: int, height: int, stride: int) -> Array:
    points = _grid(width, height, stride, LUMA)
    beside = points.reshape(LUMA)[::2, ::2].ravel() + min(max(1, width // 400), width - 1)
    return np.concatenate([points, beside])
