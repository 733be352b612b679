"""Finding moments in home videos and in a library of joined clips, and the speed of a large index."""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, OUT, evaluate, measure, program, show
from vsum import Library, Pipeline
from vsum.core.files import digest
from vsum.core.parallel import batched
from vsum.data.clips import MsrVtt
from vsum.data.toy import write_video
from vsum.footage.video import open_footage
from vsum.pipeline.catalogue import Catalogue, Content
from vsum.pipeline.indexing import update
from vsum.search.tracks import Seen

# Model-written, and none of them was used to choose the threshold.
ABSENT = """a walrus on a beach, a steam locomotive crossing a viaduct, a glassblower at a furnace,
the northern lights, a sumo wrestler, a hedgehog, a gondola in Venice, a man playing a tuba, an
ostrich running, a cable car, a sandcastle, a flamingo, a blacksmith's anvil, a curling match, a
sunflower field, Stonehenge, a snail on a leaf, a woman playing a harp, a canal lock, a peacock, a
wind farm at sea, a sloth, a geyser, a typewriter, a dog sled, a praying mantis, wqxz plmk, flurb
zonkle dap, hhhhh jjjj, municipal bond yields"""
VIDEOS, MOMENTS = 10_000, 100


def joined_library(split: str) -> list[object]:
    """Twenty clips make a video. Three captions of each clip are the queries."""
    folder, places = OUT / f"joined_{split}", []
    for number, items in enumerate(batched(MsrVtt(DATA / "msrvtt").split(split).items, 20)):
        path, frames = folder / f"{number}.mp4", []
        for item in items:
            footage, start = open_footage(item.path), len(frames)
            frames += footage.pictures(range(footage.timeline.frames), (298, 224))
            places += [(caption, path, start, len(frames)) for caption in item.captions[:3]]
        if not path.exists():
            write_video(path, frames, 1)
    update(folder / "index", [folder], Pipeline(screen_text=False))
    library = Library(folder / "index")
    firsts = [(next(iter(library.search(text)), None), *place) for text, *place in places]
    right = [
        bool(hit) and hit.video == path and a <= (hit.start + hit.end) / 2 < b
        for hit, path, a, b in firsts
    ]
    refused = [not library.search(" ".join(text.split())) for text in ABSENT.split(",")]
    return [
        split,
        len(firsts),
        np.mean(right),
        np.mean([bool(first[0]) for first in firsts]),
        np.mean(refused),
    ]


def large_index(folder: Path) -> list[list[object]]:
    videos, index, random = folder / "videos", folder / "index", np.random.default_rng(0)
    write_video(videos / "first.mp4", np.zeros((2, 32, 32, 3), np.uint8), 1)
    update(index, [videos], Pipeline())
    catalogue, maker = Catalogue(index), Pipeline().tracks_key()
    spans, ones = 2.0 * np.arange(MOMENTS)[:, None] + [0, 2], np.ones(MOMENTS)
    for number in range(VIDEOS):
        (path := videos / f"{number}.mp4").touch()
        seen = Seen(
            spans, ones, random.integers(-99, 99, (MOMENTS, 768), np.int8), ones / 1600, ones / 30, 0.025
        )
        stamp = digest(maker, [(0, path.stat().st_mtime_ns)])
        catalogue.add(str(path.resolve()), stamp, str(number), Content("en", seen, [], ones, []))
    whole = min(
        (measure(program("vsum"), "search", "a dog on a beach", f"index={index}") for _ in range(2)),
        key=lambda c: c.seconds,
    )
    again = measure(program("vsum"), "index", videos, f"index={index}")
    library = Library(index)
    library.search("a first query")
    started = time.perf_counter()
    library.search("a cat on a sofa")
    return [
        ["vsum search", whole.seconds, round(whole.megabytes)],
        ["a further query in Python", time.perf_counter() - started, None],
        ["vsum index on unchanged files", again.seconds, round(again.megabytes)],
    ]


def main() -> None:
    charades = evaluate("dataset=charades")
    rows = {"vsum": charades["mean"]} | charades["baselines"]
    show(["Charades", *charades["mean"]], [[name, *scores.values()] for name, scores in rows.items()])
    header = ["joined MSR-VTT", "queries", "first hit right", "with a hit", "absent things with none"]
    show(header, [joined_library(split) for split in ("val", "test")])
    with tempfile.TemporaryDirectory() as folder:
        show(["a million moments", "seconds", "peak MB"], large_index(Path(folder)), 2)
