"""Summaries against people's: the paper's table 1."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vsum.core.arrays import Array, runs
from vsum.core.errors import VsumError, require, suggestion
from vsum.core.progress import bar
from vsum.core.timeline import Frames, mask
from vsum.data.summaries import FeatureFile, RatedVideo, SumMe, TvSum
from vsum.evaluation.result import Result, Scores, average
from vsum.footage import needs_of
from vsum.footage.video import VideoFootage
from vsum.metrics.summaries import f_scores, human_scores, rank_correlations, summary_scores
from vsum.pipeline import Pipeline
from vsum.summary import Selection
from vsum.summary.knapsack import knapsack
from vsum.summary.windows import Uniform, random_windows

PROTOCOLS = ("spans", "knapsack")
RANDOM_DRAWS = 20
LEGEND = "f1 is the mean over people, as in Otani et al.; f1_max is the max, as in most later papers."


def evaluate_summaries(
    dataset: SumMe | TvSum | FeatureFile,
    pipeline: Pipeline,
    protocol: str,
    seed: int,
    figures: Path | None,
) -> Result:
    require(protocol in PROTOCOLS, f"no protocol called {protocol}; {suggestion(protocol, PROTOCOLS)}")
    videos, method = dataset.videos(), pipeline.summary
    per_item: dict[str, Scores] = {}
    predictions: dict[str, Any] = {}
    baselines: dict[str, list[Scores]] = defaultdict(list)
    with bar("Videos", len(videos), "videos") as progress:
        for video in videos:
            progress.update()
            name, footage = video.footage.name, video.footage
            if not footage.has(*needs_of(method)):
                if video.video is None:
                    continue
                footage = pipeline.open(video.video)
            chosen = method(footage)
            judge = _Judge(video, method.budget(video.footage.timeline.duration), protocol)
            uniform = Uniform(method.ratio, method.seconds)(video.footage)
            random = np.random.default_rng(seed)
            others = {
                "human": human_scores(video.people),
                "uniform": judge.score(uniform),
                "random": average(judge.score(judge.random(random)) for _ in range(RANDOM_DRAWS)),
            }
            per_item[name], predictions[name] = judge.score(chosen), judge.clips(chosen)
            if chosen.importance is not None:
                per_item[name] |= rank_correlations(video.ratings, chosen.importance)
            for baseline, scores in others.items():
                baselines[baseline].append(scores)
            if figures and video.video:
                rivals = {"uniform": uniform.clips, "random": judge.clips(judge.random(random))}
                looked = footage if isinstance(footage, VideoFootage) else None
                _draw(
                    figures / name, pipeline, video, looked, {"this method": predictions[name]} | rivals
                )
    if not per_item:
        raise dataset.folder.lacks("videos, which this method needs (summary=uniform does not),")
    means = {baseline: average(scores) for baseline, scores in baselines.items()}
    for name, human, uniform_scores in zip(
        per_item, baselines["human"], baselines["uniform"], strict=True
    ):
        per_item[name] |= {
            "uniform": uniform_scores["f1"],
            "human_min": human["human_min"],
            "human": human["f1"],
            "human_max": human["human_max"],
        }
    return Result(
        average(per_item.values()), per_item, predictions, len(videos), "videos", means, LEGEND
    )


class _Judge:
    """Scores selections for one video, as they are or through the knapsack protocol."""

    def __init__(self, video: RatedVideo, budget: float, protocol: str) -> None:
        self.people, self.timeline, self.budget = video.people, video.footage.timeline, budget
        self.segments = video.segments if protocol == "knapsack" else None
        if protocol == "knapsack" and not self.segments:
            raise VsumError(
                f"{video.footage.name}: protocol=knapsack needs segments, as in segmentations.json"
            )

    def clips(self, selection: Selection) -> list[Frames]:
        if not self.segments:
            return selection.clips
        scores = self._mask(selection.clips) if selection.importance is None else selection.importance
        return knapsack(scores, self.segments, int(self.budget * self.timeline.rate))

    def score(self, selection: Selection) -> Scores:
        return summary_scores(self.people, self._mask(self.clips(selection)))

    def random(self, random: np.random.Generator) -> Selection:
        return Selection(
            random_windows(self.timeline, self.budget, random), random.random(self.timeline.frames)
        )

    def _mask(self, clips: list[Frames]) -> Array:
        return mask(clips, self.timeline.frames)


def _draw(
    folder: Path,
    pipeline: Pipeline,
    video: RatedVideo,
    looked: VideoFootage | None,
    methods: dict[str, list[Frames]],
) -> None:
    """`looked` is the footage, if the method took features from it."""
    from vsum.evaluation import figures

    assert video.video
    footage = looked or pipeline.open(video.video)
    if looked and pipeline.checkpoint:
        bare = replace(pipeline, backbone=pipeline.semantics.extractor.backbone, checkpoint=None)
        methods["backbone alone"] = bare.summary(bare.open(video.video)).clips
    best = max(video.people, key=lambda person: f_scores(video.people, person).mean())
    figures.spans_over_people(
        folder / "spans.png", footage, video.people.mean(axis=0), methods["this method"]
    )
    figures.film_strips(folder / "strips.png", footage, methods | {"best person": runs(best)})
    if looked:
        figures.video_map(folder / "map.png", footage, pipeline.summary)
