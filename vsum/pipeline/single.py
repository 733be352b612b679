"""From a video to its analysis."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from vsum.core.analysis import VideoInfo
from vsum.core.arrays import Array
from vsum.core.errors import require, suggestion
from vsum.core.files import WEIGHTS, digest, input_fingerprint, walk
from vsum.core.progress import showing_progress
from vsum.core.provenance import code_key
from vsum.core.spans import Scene, Span
from vsum.core.timeline import tile
from vsum.encoders.semantics import Semantics
from vsum.encoders.specs import Backbone, Compute
from vsum.footage.semantic_map import semantic_map
from vsum.footage.video import VideoFootage
from vsum.pipeline.analysis import Analysis, StrPath
from vsum.scenes import SceneMethod
from vsum.scenes.grouped import GroupedScenes
from vsum.scenes.titles import CaptionTitles, Titler
from vsum.search.moments import best_moments, relevance
from vsum.shots import ShotDetector
from vsum.shots.learned import LearnedShots
from vsum.summary import SummaryMethod
from vsum.summary.highlights import Highlights

TASKS = ("all", "shots", "scenes", "summary")


@dataclass(frozen=True)
class Pipeline:
    """A method for each step. One pipeline loads its models once for any number of videos."""

    shots: ShotDetector = field(default_factory=LearnedShots)
    scenes: SceneMethod = field(default_factory=GroupedScenes)
    summary: SummaryMethod = field(default_factory=Highlights)
    titles: Titler = field(default_factory=CaptionTitles)
    backbone: Backbone = field(default_factory=Backbone)
    compute: Compute = field(default_factory=Compute)
    checkpoint: Path | None = None
    captioner: Path | None = None

    @cached_property
    def semantics(self) -> Semantics:
        return Semantics(self.backbone, self.compute, self.checkpoint, self.captioner)

    def check(self, task: str = "all", query: str | None = None) -> None:
        """Refuse what cannot work, before any time is spent on a video."""
        require(task in TASKS, f"no task called {task}; {suggestion(task, TASKS)}")
        _ = self.semantics.joint, self.captioner and self.semantics.caption_model
        require(
            not query or self.semantics.reads_text,
            "a query needs a backbone with a text side (backbone=siglip) or a trained checkpoint=",
        )

    def key(self, task: str, query: str | None) -> str:
        """A digest of the settings, the code and the weights that would make an analysis."""
        parts = [getattr(self, part.name) for part in fields(self)]
        modules = {type(part).__module__ for part in parts if not isinstance(part, Path | None)}
        own = [self.checkpoint, self.captioner, getattr(self.shots, "weights", None)]
        shipped = (path for path in walk(WEIGHTS) if path.suffix != ".md")
        weights = [input_fingerprint(path) for path in (*shipped, *filter(None, own))]
        looks = task != "shots" or query
        backbone = looks and self.semantics.extractor.backbone.pretrained
        code = code_key(
            __name__,
            "vsum.encoders.convert",
            "vsum.models.embeddings",
            "vsum.models.lstm",
            *sorted(modules),
        )
        return digest(code, weights, backbone, self, task, query)

    def open(self, path: Path) -> VideoFootage:
        return VideoFootage(path, self.shots, self.semantics)

    def __call__(self, path: StrPath, task: str = "all", query: str | None = None) -> Analysis:
        self.check(task, query)
        footage = self.open(Path(path))
        video, timeline = footage.video, footage.timeline
        duration = round(timeline.duration, 6)
        info = VideoInfo(
            str(video.path.absolute()),
            timeline.frames,
            duration,
            video.width,
            video.height,
            video.has_audio,
            footage.key,
        )
        damaged = [Span.of(timeline, span) for span in footage.damaged]
        found = Analysis(info, footage.shots, damaged=damaged, footage=footage)
        fit: Array | None = None
        if query:
            fit = relevance(footage, query)
            found = replace(found, query=query, matches=best_moments(footage, fit))
        if task in ("all", "scenes"):
            spans = tile(self.scenes(footage), timeline.frames)
            titled = zip(spans, self.titles(footage, spans), strict=True)
            scenes = [
                Scene.of(timeline, span, title=title, keyframe=frame) for span, (title, frame) in titled
            ]
            found = replace(found, scenes=scenes)
        if task in ("all", "summary"):
            chosen = self.summary(footage, fit)
            importance = (
                []
                if chosen.importance is None
                else np.round(chosen.importance.astype(float), 3).tolist()
            )
            found = replace(
                found,
                summary=[Span.of(timeline, clip) for clip in chosen.clips],
                summary_query=query or None,
                importance=importance,
            )
        return replace(found, semantic_map=semantic_map(footage)) if task == "all" else found


def analyze(
    path: StrPath,
    *,
    task: str = "all",
    seconds: float | None = None,
    ratio: float = 0.15,
    scenes: int | None = None,
    min_scene_seconds: float = 0,
    query: str | None = None,
    checkpoint: StrPath | None = None,
    captioner: StrPath | None = None,
    progress: bool = False,
) -> Analysis:
    """Find a video's shots, titled scenes and summary with the default methods.

    The summary takes `ratio` of the video, or `seconds`. `scenes` asks for that many scenes, and
    `query` finds moments and steers the summary toward them. For other methods, build a `Pipeline`.
    Bad input raises `VsumError`.
    """
    pipeline = Pipeline(
        scenes=GroupedScenes(scenes, min_scene_seconds),
        summary=Highlights(ratio, seconds),
        checkpoint=Path(checkpoint) if checkpoint else None,
        captioner=Path(captioner) if captioner else None,
    )
    with showing_progress(progress):
        return pipeline(path, task, query)
