"""The few thousand bytes that stand for a frame in a scan."""

from typing import NamedTuple

import numpy as np

from vsum.core.arrays import Array

LUMA = (36, 64)
CHROMA = (18, 32)


class Thumbnails(NamedTuple):
    """Point samples of several frames, as uint8."""

    luma: Array
    beside: Array
    """The pixel just right of every fourth luma sample: the two differ where the picture is sharp."""
    chroma: Array

    @classmethod
    def from_rows(cls, rows: Array) -> "Thumbnails":
        luma, beside, chroma = np.split(rows, np.cumsum([np.prod(LUMA), np.prod(CHROMA)]), axis=1)
        return cls(luma.reshape(-1, *LUMA), beside.reshape(-1, *CHROMA), chroma.reshape(-1, 2, *CHROMA))
