"""Shots and scenes against their labels."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np

from vsum.core.errors import VsumError
from vsum.core.timeline import Frames, Timeline
from vsum.data.boundaries import (
    ASSUMED_RATE,
    ClipShots,
    Film,
    SceneLabels,
    ShotLabels,
    check_fit,
    first_shots,
    read_scenes,
    read_shots,
    transitions_between,
)
from vsum.evaluation.result import Result, average
from vsum.footage import Footage
from vsum.footage.stored import StoredFootage
from vsum.metrics.scenes import scene_scores
from vsum.metrics.shots import match_keyframes, match_transitions, shot_scores
from vsum.pipeline import Pipeline
from vsum.shots.learned import LearnedShots

UNIFORM_SHOTS = 8


def evaluate_shots(dataset: ShotLabels | ClipShots, pipeline: Pipeline) -> Result:
    films = dataset.labelled()
    counts: dict[str, Counter[str]] = {}
    predictions: dict[str, Any] = {}
    for film, truth in films:
        if film.video and film.shots:
            footage = pipeline.open(film.video)
            check_fit(film.shots, truth[-1][1], footage.timeline)
            found = [shot.transition for shot in footage.shots if shot.transition]
            counts[film.name] = match_transitions(transitions_between(truth), found)
            counts[film.name].update(match_keyframes(truth, [shot.keyframe for shot in footage.shots]))
            predictions[film.name] = [asdict(shot) for shot in footage.shots]
    if not counts:
        raise dataset.folder.lacks("videos")
    rows = list(counts.values())
    per_item = {name: shot_scores(own) for name, own in counts.items()}
    legend = "The mean sums the counts over videos. A transition is right within 2 frames of a true one."
    return Result(
        shot_scores(sum(counts.values(), Counter())),
        per_item,
        predictions,
        len(films),
        "videos",
        legend=legend,
        pooled=lambda drawn: shot_scores(sum((rows[item] for item in drawn), Counter())),
    )


def evaluate_scenes(dataset: SceneLabels, pipeline: Pipeline) -> Result:
    films = dataset.films()
    per_item, predictions, uniform = {}, {}, []
    for film in films:
        if film.scenes and (opened := open_film(film, pipeline)):
            footage, shots = opened
            truth = read_scenes(film.scenes, shots, footage.timeline)
            predictions[film.name] = first_shots(pipeline.scenes(footage), shots)
            per_item[film.name] = scene_scores(truth, predictions[film.name], len(shots))
            uniform.append(scene_scores(truth, range(0, len(shots), UNIFORM_SHOTS), len(shots)))
    if not per_item:
        raise dataset.folder.lacks("videos or vectors")
    legend = f"uniform starts a scene every {UNIFORM_SHOTS} shots. A boundary is right within one shot."
    return Result(
        average(per_item.values()),
        per_item,
        predictions,
        len(films),
        "films",
        {"uniform": average(uniform)},
        legend,
    )


def open_film(film: Film, pipeline: Pipeline) -> tuple[Footage, list[Frames]] | None:
    """The footage, and the shots that scores are counted in: the same ones for every method."""
    listed = read_shots(film.shots) if film.shots else None
    if film.video:
        footage = pipeline.open(film.video)
        if film.shots and listed:
            check_fit(film.shots, listed[-1][1], footage.timeline)
        return footage, listed or [shot.frames for shot in LearnedShots()(footage)]
    if film.vectors and listed:
        try:
            vectors = np.load(film.vectors)
        except (ValueError, EOFError) as error:
            raise VsumError(f"{film.vectors}: not a NumPy array") from error
        middles = (np.sum(listed, axis=1) - 1) // 2
        return StoredFootage(
            film.name, Timeline.constant(listed[-1][1], ASSUMED_RATE), listed, middles, vectors
        ), listed
    return None
