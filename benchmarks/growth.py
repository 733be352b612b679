"""Time and memory as videos grow, and the choosing steps at their largest."""

import time

import numpy as np

from benchmarks.breadth import copy
from benchmarks.common import BUNNY, TALK, measure, script, show
from vsum.core.timeline import Timeline, tile
from vsum.footage.stored import StoredFootage
from vsum.scenes.grouped import GroupedScenes
from vsum.summary.highlights import Highlights
from vsum.summary.medoids import Medoids


def main() -> None:
    minute = copy("minute.mp4", "-t 60 -c copy", BUNNY, before="-ss 60")
    talk = copy("talk_minute.mp4", "-t 60 -preset superfast", TALK, before="-ss 10")
    videos = {
        f"{name}, {length} minutes": copy(
            f"{name}_{length}.mp4", "-c copy", source, f"-stream_loop {length - 1}"
        )
        for name, source in {"film": minute, "talk": talk}.items()
        for length in (1, 10, 180)
    }
    rows = []
    for name, video in videos.items():
        cost = measure(*script("infer", video))
        rows.append([name, cost.seconds, round(cost.megabytes)])
    show(["", "seconds", "peak MB"], rows, 1)

    timeline, picks = Timeline.constant(250_000, 25), np.linspace(40, 249_960, 3000).astype(int)
    vectors = np.random.default_rng(0).normal(size=(3000, 768))
    footage, rows = StoredFootage("", timeline, tile(picks[1:] - 40, 250_000), picks, vectors), []
    for name, method in {
        "scenes among 3,000 shots": GroupedScenes(),
        "exactly 100 scenes among them": GroupedScenes(100),
        "the default summary of 10,000 seconds": Highlights(),
        "the paper's, among 10,000 windows": Medoids(),
    }.items():
        started = time.perf_counter()
        method(footage)
        rows.append([name, time.perf_counter() - started])
    show(["", "seconds"], rows, 1)
