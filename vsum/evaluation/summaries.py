"""Summaries against people's: the paper's table 1."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vsum.core.arrays import Array, runs
from vsum.core.errors import VsumError, require, suggestion
from vsum.core.progress import bar
from vsum.core.timeline import Frames, Timeline, mask, tile
from vsum.data.summaries import RatedVideo, RatedVideos, rated_summaries
from vsum.evaluation.result import Result, Scores, average
from vsum.footage import Footage, needs_of
from vsum.footage.video import VideoFootage
from vsum.metrics.summaries import f_scores, human_scores, lift, rank_correlations, summary_scores
from vsum.models.checkpoint import read_checkpoint
from vsum.pipeline import Pipeline
from vsum.scenes.baselines import kernel_segments
from vsum.summary import Selection
from vsum.summary.knapsack import knapsack
from vsum.summary.windows import Uniform, random_windows

PROTOCOLS = ("spans", "knapsack")
RANDOM_DRAWS = 20
SEGMENT_SECONDS = 5
"""The mean length of the segments in the field's feature files."""
LEGEND = (
    "f1 is the mean over people, as in Otani et al. and in most papers on TVSum; "
    "f1_max is the max, as in most papers on SumMe."
)


def evaluate_summaries(
    dataset: RatedVideos,
    pipeline: Pipeline,
    protocol: str,
    seed: int,
    figures: Path | None,
    only: Collection[str] | None = None,
) -> Result:
    """`only` names the videos to score. Those that an importance model has seen are always left out."""
    require(protocol in PROTOCOLS, f"no protocol called {protocol}; {suggestion(protocol, PROTOCOLS)}")
    method, legend = pipeline.summarizer, LEGEND
    videos = [
        v for v in dataset.videos() if v.people is not None and (only is None or v.identity in only)
    ]
    require(videos, f"{dataset.root}: none of its videos has a user_summary to score against")
    if pipeline.importance and only is None:
        seen = read_checkpoint(pipeline.importance).card["trained_on"]
        if skipped := sum(video.identity in seen for video in videos):
            videos = [video for video in videos if video.identity not in seen]
            at_hand = any(video.video or video.footage.has("features") for video in videos)
            require(
                at_hand, f"{pipeline.importance}: was trained on all of these videos; train with fold=K"
            )
            legend += f" The {skipped} videos that the model was trained or validated on are left out."
    per_item: dict[str, Scores] = {}
    predictions: dict[str, Any] = {}
    baselines: dict[str, list[Scores]] = defaultdict(list)
    with bar("Videos", len(videos), "videos") as progress:
        for video in videos:
            progress.update()
            name, footage = video.footage.name, video.footage
            if not footage.has(*needs_of(method)) or (protocol == "knapsack" and video.rated):
                if video.video is None:
                    continue
                footage = video.open(pipeline)
            judge = _Judge(video, footage, method.budget(video.footage.timeline.duration), protocol)
            chosen, uniform = (
                judge.on_labels(method(footage), footage),
                Uniform(method.ratio, method.seconds)(video.footage),
            )
            random = np.random.default_rng(seed)
            baselines["human"].append(human := human_scores(judge.people))
            baselines["uniform"].append(judge.score(uniform))
            baselines["random"].append(
                average(judge.score(judge.random(random)) for _ in range(RANDOM_DRAWS))
            )
            per_item[name], predictions[name] = judge.score(chosen), judge.clips(chosen)
            if chosen.importance is not None:
                per_item[name] |= rank_correlations(video.ratings, chosen.importance)
            per_item[name] |= {
                "uniform": baselines["uniform"][-1]["f1"],
                "human_min": human["human_min"],
                "human": human["f1"],
                "human_max": human["human_max"],
            }
            if figures and video.video:
                rivals = {"uniform": uniform.clips, "random": judge.clips(judge.random(random))}
                _draw(
                    figures / name, pipeline, judge, footage, {"this method": predictions[name]} | rivals
                )
    if not per_item:
        raise dataset.folder.lacks("videos, which this method needs (summary=uniform does not),")
    means = {baseline: average(scores) for baseline, scores in baselines.items()}
    return Result(
        average(per_item.values()), per_item, predictions, len(videos), "videos", means, legend
    )


class _Judge:
    """Scores selections on the labels' frames, as they are or through the knapsack protocol."""

    def __init__(self, video: RatedVideo, footage: Footage, budget: float, protocol: str) -> None:
        assert video.people is not None
        self.video, self.people, self.budget = video, video.people, budget
        self.timeline = Timeline.constant(video.ratings.shape[1], video.footage.timeline.rate)
        self.segments = video.segments if protocol == "knapsack" else None
        if protocol == "knapsack" and video.rated:
            self.segments = tile(self._kernel_starts(footage), self.timeline.frames)
            self.people = rated_summaries(video.ratings, self.segments)
        if protocol == "knapsack" and not self.segments:
            raise VsumError(
                f"{video.footage.name}: protocol=knapsack needs segments, as in segmentations.json"
            )

    def on_labels(self, selection: Selection, footage: Footage) -> Selection:
        """Labels meet a video by time, whatever its frame rate."""
        frames = self.frames_in(footage)
        clips = runs(mask(selection.clips, footage.timeline.frames)[frames])
        return Selection(clips, None if selection.importance is None else selection.importance[frames])

    def frames_in(self, footage: Footage) -> Array:
        """The frame on screen in the middle of each labelled one."""
        return footage.timeline.frame_at((self.timeline.times[:-1] + self.timeline.times[1:]) / 2)

    def clips(self, selection: Selection) -> list[Frames]:
        if not self.segments:
            return selection.clips
        scores = self._mask(selection.clips) if selection.importance is None else selection.importance
        return knapsack(scores, self.segments, int(self.budget * self.timeline.rate))

    def score(self, selection: Selection) -> Scores:
        selected = self._mask(self.clips(selection))
        return summary_scores(self.people, selected) | {"lift": lift(self.video.ratings, selected)}

    def random(self, random: np.random.Generator) -> Selection:
        return Selection(
            random_windows(self.timeline, self.budget, random), random.random(self.timeline.frames)
        )

    def _mask(self, clips: list[Frames]) -> Array:
        return mask(clips, self.timeline.frames)

    def _kernel_starts(self, footage: Footage) -> list[int]:
        """Over two colour layouts a second, so that every method and backbone gets the same."""
        times = np.arange(0, self.timeline.duration, 0.5)
        layouts = footage.signals.layout[footage.timeline.frame_at(times)].astype(float)
        count = int(np.ceil(self.timeline.duration / SEGMENT_SECONDS))
        return self.timeline.frame_at(times[kernel_segments(layouts, count=count)]).tolist()


def _draw(
    folder: Path, pipeline: Pipeline, judge: _Judge, given: Footage, methods: dict[str, list[Frames]]
) -> None:
    """`given` is what the method ran on, and `methods` count the labels' frames."""
    from vsum.evaluation import figures

    looked = isinstance(given, VideoFootage)
    footage = given if looked else judge.video.open(pipeline)
    assert isinstance(footage, VideoFootage)
    best = max(judge.people, key=lambda person: f_scores(judge.people, person).mean())
    labelled = judge.timeline.frame_at(footage.timeline.times[:-1])
    clips = {
        name: runs(mask(own, judge.timeline.frames)[labelled])
        for name, own in (methods | {"best person": runs(best)}).items()
    }
    if looked and pipeline.checkpoint:
        bare = replace(pipeline, backbone=pipeline.semantics.extractor.backbone, checkpoint=None)
        clips["backbone alone"] = bare.summary(judge.video.open(bare)).clips
    figures.spans_over_people(
        folder / "spans.png", footage, judge.people.mean(axis=0)[labelled], clips["this method"]
    )
    figures.film_strips(folder / "strips.png", footage, clips)
    if looked:
        figures.video_map(folder / "map.png", footage, pipeline.summary)
