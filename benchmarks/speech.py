"""Word error, and whether a summary's cuts fall in pauses."""

import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, show
from vsum import Pipeline
from vsum.core.words import words_in
from vsum.media.sound import read_sound

PAUSE = 15
"""Decibels below the level of speech, over a tenth of a second. The voice detector has no say in it."""


def errors(truth: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for number, word in enumerate(truth, 1):
        above, row = row, [number]
        for place, other in enumerate(heard):
            row.append(min(above[place] + (word != other), above[place + 1] + 1, row[-1] + 1))
    return row[-1]


def word_error(language: str) -> float:
    wrong = total = 0
    for path in sorted((DATA / "talks/sound/fleurs").glob(f"*-{language}-*.ogg")):
        heard = " ".join(line.text for line in Pipeline().open(path).transcript.sentences)
        truth, found = (
            words_in(text.replace("-", " ")) for text in (path.with_suffix(".txt").read_text(), heard)
        )
        wrong, total = wrong + errors(truth, found), total + len(truth)
    return wrong / total


def edges_in_pauses(path: Path) -> list[object]:
    analysis = Pipeline()(path, "summary")
    footage, duration = analysis.footage, analysis.video.duration
    sound = np.concatenate(
        [b[0] for _, b in read_sound(footage.recording, footage.index, [(0, duration)], 16_000, "mono")]
    )
    times = np.arange(0.05, duration - 0.05, 0.05)
    edges = [edge for clip in analysis.summary for edge in (clip.start, clip.end)]
    everywhere, at_edges = (
        np.array(
            [
                10 * np.log10(np.mean(sound[max(0, int(16_000 * t) - 800) :][:1600] ** 2) + 1e-12)
                for t in own
            ]
        )
        for own in (times, edges)
    )
    quiet = np.percentile(everywhere, 80) - PAUSE
    fill = sum(clip.duration for clip in analysis.summary) / analysis.summary_seconds
    return [
        path.stem,
        len(edges),
        int(np.sum(at_edges < quiet)),
        float(np.mean(everywhere < quiet)),
        fill,
    ]


def main() -> None:
    languages = ("en", "de", "es", "fr", "pt")
    show(["", *languages], [["word error", *map(word_error, languages)]])
    with tempfile.TemporaryDirectory() as folder:  # away from their subtitles
        talks = [*sorted((DATA / "talks").glob("*.webm")), DATA / "talks/sound/physics_lecture.webm"]
        rows = [edges_in_pauses(Path(shutil.copy(path, folder))) for path in talks]
    show(["", "edges", "in a pause", "chance", "share of the length"], rows, 2)
