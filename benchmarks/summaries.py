"""Summaries of the SumMe videos at hand, and how much of a film's story a summary touches."""

from benchmarks.common import BUNNY, evaluate, show, train
from vsum import Pipeline
from vsum.data.tables import read_numbers


def main() -> None:
    paper = train("paper_vgg16", "experiment=paper")
    results = {
        "vsum": evaluate("dataset=summe"),
        "Otani et al., trained here": evaluate("dataset=summe", "experiment=paper", paper),
        "Otani et al., VGG16 alone": evaluate("dataset=summe", "experiment=paper"),
    }
    videos, keys = list(results["vsum"]["per_item"]), ("f1", "f1_max", "kendall", "spearman")
    rows = [
        [name, *(r["per_item"][video]["f1"] for video in videos), *map(r["mean"].get, keys)]
        for name, r in results.items()
    ]
    rows += [
        [name, *[None] * len(videos), *map(scores.get, keys)]
        for name, scores in results["vsum"]["baselines"].items()
    ]
    show(["", *videos, *keys], rows)

    clips, scenes = (
        Pipeline()(BUNNY, "summary").summary,
        read_numbers(BUNNY.with_name(f"{BUNNY.stem}_scenes.txt")),
    )
    touched = sum(
        any(clip.start_frame <= last and clip.end_frame > first for clip in clips)
        for first, last in scenes
    )
    print(f"Big Buck Bunny at 15%: {len(clips)} clips touch {touched} of {len(scenes)} scenes")
