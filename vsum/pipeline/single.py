"""From a video to its analysis."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from vsum.core.analysis import VideoInfo
from vsum.core.arrays import Array
from vsum.core.edits import Edits
from vsum.core.errors import VsumError, require, suggestion
from vsum.core.files import WEIGHTS, digest, input_fingerprint, read_json, walk
from vsum.core.memory import unload_models
from vsum.core.parallel import together
from vsum.core.progress import showing_progress
from vsum.core.provenance import code_key
from vsum.core.spans import Scene, Span
from vsum.core.timeline import tile
from vsum.encoders.importance import ImportanceModel
from vsum.encoders.semantics import Semantics
from vsum.encoders.specs import Backbone, Compute
from vsum.encoders.whisper import Speech
from vsum.footage.recording import FileFootage, Producers
from vsum.footage.semantic_map import semantic_map
from vsum.footage.video import open_footage
from vsum.media.source import stated_seconds
from vsum.media.subtitles import read_subtitles, sidecars
from vsum.pipeline.analysis import Analysis, StrPath
from vsum.scenes import SceneMethod
from vsum.scenes.descriptions import describe
from vsum.scenes.grouped import GroupedScenes
from vsum.scenes.titles import ContentTitles, Titler
from vsum.search.moments import search_footage
from vsum.shots import ShotDetector
from vsum.shots.learned import LearnedShots
from vsum.summary import SummaryMethod
from vsum.summary.highlights import Highlights
from vsum.summary.importance import Trained

TASKS = ("all", "shots", "scenes", "summary")
LONG = 20 * 60
"""Seconds of video beside which the time to load a model is nothing."""
LOADED_BY_NAME = (
    "vsum.encoders.convert",
    "vsum.encoders.convert_whisper",
    "vsum.models.embeddings",
    "vsum.models.importance",
    "vsum.models.lstm",
)


@dataclass(frozen=True)
class Pipeline:
    """A method for each step. One pipeline serves any number of videos."""

    shots: ShotDetector = field(default_factory=LearnedShots)
    scenes: SceneMethod = field(default_factory=GroupedScenes)
    summary: SummaryMethod = field(default_factory=Highlights)
    titles: Titler = field(default_factory=ContentTitles)
    backbone: Backbone = field(default_factory=Backbone)
    compute: Compute = field(default_factory=Compute)
    checkpoint: Path | None = None
    captioner: Path | None = None
    importance: Path | None = None
    speech: Speech | None = field(default_factory=Speech)
    """None neither listens nor looks for subtitles."""
    subtitles: Path | None = None
    screen_text: bool = True
    title: str | None = None
    """What the video is about."""

    @cached_property
    def semantics(self) -> Semantics:
        return Semantics(self.backbone, self.compute, self.checkpoint, self.captioner)

    @cached_property
    def summarizer(self) -> SummaryMethod:
        """The summary's method, with the trained importance model if there is one."""
        if self.importance is None:
            return self.summary
        if not isinstance(self.summary, Highlights):
            raise VsumError("importance= needs summary=highlights")
        model = ImportanceModel(self.importance, self.compute.chosen_device)
        _ = model.checkpoint
        return replace(self.summary, scorer=Trained(model))

    def for_videos(self, paths: Iterable[Path]) -> "Pipeline":
        """On the device that ends these sooner."""
        return replace(self, compute=self.compute.for_durations(map(stated_seconds, paths)))

    def check(self, task: str = "all", query: str | None = None) -> None:
        """Refuse what cannot work, before any time is spent on a video."""
        require(task in TASKS, f"no task called {task}; {suggestion(task, TASKS)}")
        _ = self.semantics.joint, self.captioner and self.semantics.caption_model, self.summarizer
        if self.subtitles:
            read_subtitles(self.subtitles)
        require(
            not query or self.semantics.reads_text,
            "a query needs a backbone with a text side (backbone=siglip) or a trained checkpoint=",
        )

    def key(self, video: Path, task: str, query: str | None) -> str:
        """A digest of the files, the settings, the code and the weights that would make an analysis."""
        parts = (self.shots, self.scenes, self.summary, self.titles)
        code = code_key(__name__, *LOADED_BY_NAME, *sorted({type(part).__module__ for part in parts}))
        files = [video, *(path for path in walk(WEIGHTS) if path.suffix != ".md"), *sidecars(video)]
        own = [self.checkpoint, self.captioner, self.importance, getattr(self.shots, "weights", None)]
        content = [input_fingerprint(path) for path in (*files, *own, self.subtitles) if path]
        looks = task != "shots" or query
        backbone = looks and self.semantics.extractor.backbone.pretrained
        whisper = looks and self.speech and self.speech.whisper("en")
        return digest(code, content, backbone, whisper, self, task, query)

    def tracks_key(self) -> str:
        """The same for what an index keeps of any video, whichever device computes it."""
        code = code_key(
            "vsum.footage.video", "vsum.search.tracks", type(self.shots).__module__, *LOADED_BY_NAME[:3]
        )
        detector = input_fingerprint(getattr(self.shots, "weights", None) or WEIGHTS / "shots.onnx")
        return digest(code, detector, self.shots, self.speech, self.screen_text)

    def open(self, path: Path) -> FileFootage:
        producers = Producers(self.shots, self.semantics, self.speech, self.subtitles, self.screen_text)
        footage = open_footage(path, producers)
        footage.title = self.title
        return footage

    def __call__(self, path: StrPath, task: str = "all", query: str | None = None) -> Analysis:
        self.check(task, query)
        footage = self.open(Path(path))
        recording, timeline, pictured = footage.recording, footage.timeline, footage.has("features")
        size = (recording.width, recording.height, recording.has_audio)
        info = VideoInfo(
            str(recording.path.absolute()),
            timeline.frames,
            round(timeline.duration, 6),
            *size,
            footage.key,
        )
        damaged = [Span.of(timeline, span) for span in footage.damaged]
        found = Analysis(info, footage.shots, damaged=damaged, footage=footage)
        if task == "all" and pictured:  # each has steps that would leave all cores but one idle
            frames = footage.moments.frames
            together(
                lambda: footage.features(frames),
                lambda: (footage.transcript, footage.has("voice") and footage.voice),
            )
        if task != "shots" or query:
            found = replace(
                found, transcript=footage.transcript.sentences, language=footage.transcript.language
            )
            self._make_room(footage)
        fit: Array | None = None
        if query:
            matches, fit = search_footage(footage, query)
            found = replace(found, query=query, matches=matches)
        if task in ("all", "scenes"):
            places = semantic_map(footage) if task == "all" and pictured else []
            found = replace(found, scenes=self._scenes(footage), semantic_map=places)
            self._make_room(footage)
        if task in ("all", "summary"):
            chosen = self.summarizer(footage, fit)
            importance = (
                [] if chosen.importance is None else chosen.importance.astype(float).round(3).tolist()
            )
            clips = [Span.of(timeline, clip) for clip in chosen.clips]
            found = replace(
                found,
                summary=clips,
                summary_query=query or None,
                importance=importance,
                summary_seconds=self.summary.budget(timeline.duration),
                ranking=chosen.ranking,
            )
            self._make_room(footage)
        return found

    def _make_room(self, footage: FileFootage) -> None:
        """A long video's tracks take the place of the models that it is done with."""
        if footage.timeline.duration > LONG and self.compute.chosen_device == "cpu":
            unload_models()

    def _scenes(self, footage: FileFootage) -> list[Scene]:
        spans = tile(self.scenes(footage), footage.timeline.frames)
        return [
            Scene.of(
                footage.timeline, span, title=title, keyframe=frame, description=describe(footage, span)
            )
            for span, (title, frame) in zip(spans, self.titles(footage, spans), strict=True)
        ]


def analyze(
    path: StrPath,
    *,
    task: str = "all",
    seconds: float | None = None,
    ratio: float = 0.15,
    pace: float = Highlights.pace,
    scenes: int | None = None,
    min_scene_seconds: float = 0,
    query: str | None = None,
    title: str | None = None,
    speech: bool = True,
    language: str | None = None,
    subtitles: StrPath | None = None,
    checkpoint: StrPath | None = None,
    captioner: StrPath | None = None,
    importance: StrPath | None = None,
    edits: StrPath | None = None,
    progress: bool = False,
) -> Analysis:
    """Find a video's shots, transcript, titled scenes and summary with the default methods.

    The summary takes `ratio` of the video, or `seconds`. `scenes` asks for that many scenes, and
    `query` finds moments and steers the summary toward them. For other methods, build a `Pipeline`.
    Bad input raises `VsumError`.
    """
    files = {
        "checkpoint": checkpoint,
        "captioner": captioner,
        "importance": importance,
        "subtitles": subtitles,
    }
    given: dict[str, Any] = {name: Path(file) for name, file in files.items() if file}
    pipeline = Pipeline(
        scenes=GroupedScenes(scenes, min_scene_seconds),
        summary=Highlights(ratio, seconds, pace=pace),
        speech=Speech(language=language) if speech else None,
        title=title,
        **given,
    ).for_videos([Path(path)])
    with showing_progress(progress):
        analysis = pipeline(path, task, query)
        return analysis.edited(Edits.of(read_json(Path(edits)), edits)) if edits else analysis
