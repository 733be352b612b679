"""The tracks that have a row for every frame, and their cache."""

import av
import numpy as np

from vsum.core.arrays import Array
from vsum.core.cache import remember_arrays
from vsum.core.provenance import code_key
from vsum.footage import colours, signals
from vsum.media.index import Index
from vsum.media.sampling import Sampler
from vsum.media.scan import Probe, Scan, scan
from vsum.media.source import Video
from vsum.media.thumbnails import Thumbnails


def _signals(rows: Array) -> Array:
    return signals.measure(Thumbnails.from_rows(rows))


def _histograms(sampler: Sampler, frame: av.VideoFrame) -> Array:
    return colours.histograms(sampler.rgb(frame))


SIGNALS = Probe("signals", Sampler.thumbnail, _signals, signals.HISTORY, draft=True)
COLOURS = Probe("colours", _histograms, colours.measure, history=1)


def scanned(video: Video, key: str, probes: list[Probe]) -> Scan:
    def run() -> dict[str, Array]:
        found = scan(video, probes)
        index = found.index
        return found.measurements | {
            "stamps": index.stamps,
            "sync_stamps": index.sync_stamps,
            "clock": np.array([index.tick, index.last_seconds]),
            "damaged": found.damaged,
        }

    stored = remember_arrays((key, code_key(__name__), *(probe.name for probe in probes)), run)
    index = Index(stored.pop("stamps"), stored.pop("sync_stamps"), *stored.pop("clock").tolist())
    return Scan(index, damaged=stored.pop("damaged"), measurements=stored)
