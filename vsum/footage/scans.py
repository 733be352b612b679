"""The tracks that have a row for every frame, and their cache."""

from dataclasses import dataclass
from functools import partial

import av
import numpy as np

from vsum.core.arrays import Array
from vsum.core.cache import remember_arrays
from vsum.core.provenance import code_key
from vsum.footage import colours, signals
from vsum.media import nvidia
from vsum.media.index import Index
from vsum.media.sampling import Sampler
from vsum.media.scan import Probe, scan
from vsum.media.source import Video
from vsum.media.survey import active_picture, stride_of
from vsum.media.thumbnails import Thumbnails


def _histograms(sampler: Sampler, frame: av.VideoFrame) -> Array:
    return colours.histograms(sampler.rgb(frame))


def _signals(stride: int, rows: Array) -> Array:
    return signals.measure_every(stride, Thumbnails.from_rows(rows))


@dataclass(frozen=True, eq=False)
class Scanned:
    index: Index
    damaged: Array
    signals: signals.Signals
    colour_changes: Array | None


def scanned(video: Video, key: str, with_colours: bool, gpu: int | None) -> Scanned:
    if with_colours or gpu is None or not nvidia.decodes(video):  # histograms need whole frames
        gpu = None

    def run() -> dict[str, Array]:
        stride = stride_of(video)
        measure, history = partial(_signals, stride), stride * signals.HISTORY
        probes = [
            Probe("signals", Sampler.thumbnail, measure, history, active_picture(video), draft=True)
        ]
        if with_colours:
            probes.append(Probe("colours", _histograms, colours.measure, history=1))
        found = scan(video, probes, gpu)
        index = found.index
        return found.measurements | {
            "stamps": index.stamps,
            "sync_stamps": index.sync_stamps,
            "clock": np.array([index.tick, index.last_seconds, index.joined]),
            "damaged": found.damaged,
            "stride": np.array(stride),
        }

    stored = remember_arrays((key, code_key(__name__), with_colours, gpu is not None), run)
    return Scanned(
        Index(stored["stamps"], stored["sync_stamps"], *stored["clock"].tolist()),
        stored["damaged"],
        signals.Signals(stored["signals"], int(stored["stride"])),
        stored.get("colours"),
    )
