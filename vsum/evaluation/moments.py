"""Moment retrieval: the first hit for a sentence in the right video, against the true span."""

from functools import lru_cache
from typing import Any

import numpy as np

from vsum.core.arrays import Array
from vsum.core.progress import bar
from vsum.data.charades import CharadesSta
from vsum.evaluation.result import Result, Scores, average
from vsum.metrics.spans import iou
from vsum.pipeline import Pipeline
from vsum.search.moments import search_footage


def evaluate_moments(dataset: CharadesSta, pipeline: Pipeline) -> Result:
    pipeline.check(query="any")
    queries, opened = dataset.queries(), lru_cache(maxsize=1)(pipeline.open)
    per_item, predictions, chance = {}, dict[str, Any](), []
    with bar("Queries", len(queries), "queries") as progress:
        for number, (video, true) in enumerate(queries, 1):
            progress.update()
            if video is None:
                continue
            footage, name = opened(video), f"{number} {video.stem}"
            duration = footage.timeline.duration
            truth = [(true.start, min(true.end, duration))]
            first = search_footage(footage, true.text, least=0)[0][0]
            per_item[name] = _recalls(iou(truth, [(first.start, first.end)]))
            predictions[name] = {"query": true.text, "start": first.start, "end": first.end}
            starts = np.linspace(0, duration - first.duration, 200)
            chance.append(_recalls(iou(truth, np.column_stack([starts, starts + first.duration]))))
    if not per_item:
        raise dataset.folder.lacks("videos")
    legend = "R@1 at each IoU. chance puts a span as long as the first hit anywhere in the video."
    return Result(
        average(per_item.values()),
        per_item,
        predictions,
        len(queries),
        "queries",
        {"chance": average(chance)},
        legend,
    )


def _recalls(overlaps: Array) -> Scores:
    return {f"r1_iou{least}": float(np.mean(overlaps >= least)) for least in (0.5, 0.3, 0.7)}
