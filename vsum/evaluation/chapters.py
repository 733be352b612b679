"""Scenes and their titles against publishers' chapters."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from vsum.core.errors import require
from vsum.core.progress import bar
from vsum.core.timeline import Frames, clock, tile
from vsum.data.chapters import Chapters, Episode, read_chapters
from vsum.evaluation.result import Result, Scores, average
from vsum.footage import Footage
from vsum.footage.hearing import subtitled
from vsum.footage.stored import TranscriptFootage
from vsum.media.subtitles import read_subtitles
from vsum.metrics.spans import boundary_f1, chapter_f1
from vsum.pipeline import Pipeline
from vsum.scenes.baselines import TextTiling

TOLERANCE = 10
LEGEND = (
    f"A boundary is right within {TOLERANCE} s. title_similarity is on the true chapters but the first. "
    "uniform is told their number."
)


def evaluate_chapters(dataset: Chapters, pipeline: Pipeline) -> Result:
    episodes, per_item, predictions, baselines = dataset.episodes(), {}, {}, defaultdict(list)
    with bar("Recordings", len(episodes), "recordings") as progress:
        for episode in episodes:
            progress.update()
            if (footage := open_episode(episode, pipeline)) is None:
                continue
            truth, titles = true_chapters(episode, footage)
            starts = pipeline.scenes(footage)
            ours = [title for title, _ in pipeline.titles(footage, truth)]
            per_item[episode.name] = chapter_scores(footage, truth, starts)
            if len(truth) > 1:
                language = footage.transcript.language or "en"
                vectors = (footage.semantics.meanings(texts[1:], language) for texts in (ours, titles))
                per_item[episode.name]["title_similarity"] = float(np.vecdot(*vectors).mean())
            predictions[episode.name] = {
                "starts": footage.timeline.times[starts].round(3).tolist(),
                "titles": [
                    {"true": true, "found": found} for true, found in zip(titles, ours, strict=True)
                ],
            }
            even = (
                np.linspace(0, footage.timeline.frames, len(truth), endpoint=False).astype(int).tolist()
            )
            for name, rival in (("uniform", even), ("TextTiling", TextTiling()(footage))):
                baselines[name].append(chapter_scores(footage, truth, rival))
    if not per_item:
        raise dataset.folder.lacks("subtitles or videos")
    means = {name: average(scores) for name, scores in baselines.items()}
    return Result(
        average(per_item.values()), per_item, predictions, len(episodes), "recordings", means, LEGEND
    )


def open_episode(episode: Episode, pipeline: Pipeline) -> Footage | None:
    if episode.recording:
        return replace(pipeline, subtitles=episode.subtitles).open(episode.recording)
    if episode.subtitles:
        transcript = subtitled(read_subtitles(episode.subtitles))
        return TranscriptFootage(episode.name, transcript, pipeline.semantics)
    return None


def true_chapters(episode: Episode, footage: Footage) -> tuple[list[Frames], list[str]]:
    """What comes before a late first chapter is one too."""
    timeline, chapters = footage.timeline, read_chapters(episode.chapters)
    require(
        chapters[-1][0] < 1.1 * timeline.duration + 60,
        f"{episode.chapters}: has a chapter at {clock(chapters[-1][0])}, after the recording's end",
    )
    titles = {0: ""} | {
        int(timeline.frame_at(start)): title for start, title in chapters if start < timeline.duration
    }
    return tile(titles, timeline.frames), list(titles.values())


def chapter_scores(footage: Footage, truth: list[Frames], starts: list[int]) -> Scores:
    true, found = (
        footage.timeline.times[np.array(spans)]
        for spans in (truth, tile(starts, footage.timeline.frames))
    )
    return {
        "chapter_f1": chapter_f1(true, found),
        "boundary_f1": boundary_f1(true[1:, 0].tolist(), found[1:, 0].tolist(), TOLERANCE),
        "count_ratio": len(found) / len(true),
    }
