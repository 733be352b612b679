"""Topics and titles against publishers' chapters. "Left out" takes the rest's best setting."""

from itertools import product

import numpy as np

from benchmarks.common import DATA, evaluate, show
from vsum import Pipeline
from vsum.data.chapters import Chapters
from vsum.evaluation.chapters import chapter_scores, open_episode, true_chapters
from vsum.scenes.grouped import GroupedScenes
from vsum.scenes.topics import TopicCues

SETS = ("lectures", "interviews", "podcasts")
GRID = [
    TopicCues(cohesion, openings, penalty, evenness)
    for cohesion, openings, penalty, evenness in product(
        (2.0, 3.0), (0.5, 0.8), (1.75, 2.75, 3.75), (1.2, 2.0)
    )
]


def main() -> None:
    scores, sets = [], []
    for name in SETS:
        for episode in Chapters(DATA / "chapters" / name).episodes():
            footage = open_episode(episode, Pipeline())
            assert footage
            truth, _ = true_chapters(episode, footage)
            scores.append(
                [
                    chapter_scores(footage, truth, GroupedScenes(topics=cues)(footage))["chapter_f1"]
                    for cues in GRID
                ]
            )
            sets.append(name)
    f, own = np.array(scores).T, np.array(sets)
    weights = 1 / np.array([sets.count(name) for name in sets])
    left_out = f[((f @ weights)[:, None] - f * weights).argmax(axis=0), np.arange(len(sets))]
    print(f"Best on all: {GRID[(f @ weights).argmax()]}")
    rows = []
    for name in SETS:
        metrics = evaluate("dataset=chapters", f"dataset.root={DATA / 'chapters' / name}")
        rivals = (metrics["baselines"][rival]["chapter_f1"] for rival in ("uniform", "TextTiling"))
        rows.append([name, *metrics["mean"].values(), left_out[own == name].mean(), *rivals])
    show(["", *metrics["mean"], "chapter F1, left out", "uniform", "TextTiling"], rows)
