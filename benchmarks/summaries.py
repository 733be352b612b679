"""Summaries against people's, what each cue adds, and how much of a film's story a summary touches."""

import numpy as np

from benchmarks.common import BUNNY, DATA, evaluate, show, train
from vsum import Pipeline
from vsum.data.tables import read_numbers

KEYS = ("kendall", "lift", "f1", "f1_max")
DEVELOPMENT = ("VT", "PK", "FM")
"""The categories that the default's phrases and weights were chosen on."""
ABLATIONS = (
    "+summary.scorer.subject=0",
    "+summary.scorer.action=0",
    "+summary.scorer.middle=0",
    "summary.coverage=0",
)


def main() -> None:
    paper = ["experiment=paper", train("paper_vgg16", "experiment=paper")]
    lines = (DATA / "tvsum/ydata-tvsum50-info.tsv").read_text().splitlines()
    developed = {line.split("\t")[1] for line in lines if line.startswith(DEVELOPMENT)}
    for dataset in ("dataset=tvsum", "dataset=summe"):
        results = {
            "vsum": evaluate(dataset),
            "Otani et al., trained here": evaluate(dataset, *paper),
            "Otani et al., VGG16 alone": evaluate(dataset, "experiment=paper"),
        }
        scorer = "+summary.scorer._target_=vsum.summary.importance.ZeroShot"
        results |= {change: evaluate(dataset, scorer, change) for change in ABLATIONS}
        means = {name: result["mean"] for name, result in results.items()} | results["vsum"]["baselines"]
        unseen = [
            scores for name, scores in results["vsum"]["per_item"].items() if name not in developed
        ]
        means["vsum, other categories"] = {
            key: np.mean([scores[key] for scores in unseen]) for key in KEYS
        }
        knapsack = evaluate(dataset, "protocol=knapsack")
        means |= {
            "vsum, knapsack": knapsack["mean"],
            "random, knapsack": knapsack["baselines"]["random"],
        }
        show([dataset, *KEYS], [[name, *map(scores.get, KEYS)] for name, scores in means.items()])
    clips = Pipeline()(BUNNY, "summary").summary
    scenes = read_numbers(BUNNY.with_name(f"{BUNNY.stem}_scenes.txt"))
    touched = sum(
        any(c.start_frame <= last and c.end_frame > first for c in clips) for first, last in scenes
    )
    print(f"Big Buck Bunny at 15%: {len(clips)} clips touch {touched} of {len(scenes)} scenes")
