"""A talk, from its sound and its slides to chapters and a summary."""

import json
import shutil

import numpy as np
import pytest
import webvtt

from tests.conftest import LIGHT, run
from tests.media import ffmpeg, needs_ffmpeg, probe
from vsum import Analysis, Pipeline, analyze
from vsum.core.arrays import unit
from vsum.core.transcript import Line
from vsum.core.words import words_in
from vsum.data.toy_talk import TOPICS
from vsum.encoders.ocr import TextBox
from vsum.encoders.semantics import Semantics
from vsum.footage.screen_text import screen_texts
from vsum.media.subtitles import format_subtitles
from vsum.scenes.keyphrases import Passage, keyphrase_titles


@pytest.fixture(scope="module")
def result(talk, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    run("infer", talk.path, "summary.ratio=0.3", "export=subtitles,notes", f"out={out}")
    return out / "talk"


def test_it_hears_each_sentence_at_its_time(talk, result):
    analysis = Analysis.load(result / "analysis.json")
    heard, said = (
        words_in(" ".join(line.text for line in own)) for own in (analysis.transcript, talk.lines)
    )
    assert analysis.language == "en" and len(set(heard) & set(said)) > 0.9 * len(set(said))
    assert [line.start for line in analysis.transcript] == pytest.approx(
        [s.start for s in talk.lines], abs=0.35
    )


def test_scenes_are_its_topics_under_their_headings(talk, result):
    scenes = Analysis.load(result / "analysis.json").scenes
    assert [scene.title for scene in scenes] == list(TOPICS)
    for scene, before, first in zip(scenes[1:], talk.lines[4::5], talk.lines[5::5], strict=False):
        assert before.end <= scene.start <= first.start
    assert "bicycle" in scenes[2].description and "Thanks" not in scenes[2].description


def test_the_summary_is_whole_sentences_of_each_topic_with_no_greeting(talk, result):
    analysis = Analysis.load(result / "analysis.json")
    edges = [edge for clip in analysis.summary for edge in (clip.start, clip.end)]
    assert not [
        edge for edge in edges for line in talk.lines if line.start + 0.1 < edge < line.end - 0.2
    ]
    chosen = [
        n
        for n, s in enumerate(talk.lines)
        for c in analysis.summary
        if c.start < (s.start + s.end) / 2 < c.end
    ]
    assert {number // 5 for number in chosen} == {0, 1, 2} and not {0, 14} & set(chosen)
    assert 0.85 <= sum(clip.duration for clip in analysis.summary) / (0.3 * analysis.video.duration) <= 1


def test_subtitles_and_notes(talk, result):
    analysis = Analysis.load(result / "analysis.json")
    whole, summary = (webvtt.read(result / f"{name}.vtt") for name in ("subtitles", "summary"))
    assert len(whole) == len(webvtt.from_srt(result / "subtitles.srt")) == 15
    assert summary[0].start_in_seconds == 0 and summary[-1].end_in_seconds <= sum(
        c.duration for c in analysis.summary
    )
    notes = (result / "notes.md").read_text()
    assert "## 0:00 Baking bread" in notes and (result / "notes/scene-0001.jpg").exists()


def test_a_query_finds_what_is_said_and_steers_the_summary(talk):
    analysis = analyze(talk.path, task="summary", seconds=7, query="oil for the chain")
    best = analysis.matches[0]
    assert "oil" in best.text and any(
        c.start <= best.start and best.end <= c.end for c in analysis.summary
    )


@needs_ffmpeg
def test_a_recording_with_no_picture(talk, tmp_path):
    ffmpeg("-i", talk.path, "-vn", tmp_path / "show.mp3")
    (tmp_path / "show.srt").write_text(format_subtitles(talk.lines, "srt"))
    run("infer", tmp_path / "show.mp3", "scenes.count=3", "export=all", f"out={tmp_path}")
    analysis = Analysis.load(tmp_path / "show/analysis.json")
    assert [scene.start for scene in analysis.scenes[1:]] == pytest.approx(
        [s.start for s in talk.lines[5::5]], abs=0.7
    )
    assert "bicycle" in analysis.scenes[2].title.lower()
    [stream] = probe(tmp_path / "show/summary.m4a")["streams"]
    assert float(stream["duration"]) == pytest.approx(
        sum(clip.duration for clip in analysis.summary), abs=0.05
    )


@needs_ffmpeg
def test_sound_that_starts_late_and_a_subtitle_file_that_cannot_be_read(talk, tmp_path):
    inputs = ["-i", talk.path, "-itsoffset", 3, "-i", talk.path]
    ffmpeg(*inputs, "-map", "0:v", "-map", "1:a", "-c", "copy", "-t", 11, tmp_path / "late.mkv")
    (tmp_path / "late.srt").write_text("not subtitles")
    with pytest.warns(UserWarning, match=r"late\.srt"):
        sentences = Pipeline().open(tmp_path / "late.mkv").transcript.sentences
    assert sentences[1].start == pytest.approx(talk.lines[1].start + 3, abs=0.3)


def test_of_two_subtitle_files_the_one_in_the_spoken_language(talk, tmp_path):
    video = shutil.copy(talk.path, tmp_path)
    french = [Line(n, n + 1, "Le pain a besoin de farine et d'un peu de sel.") for n in range(30)]
    (tmp_path / "talk.fr.srt").write_text(format_subtitles(french, "srt"))
    (tmp_path / "talk.x.srt").write_text(format_subtitles(talk.lines, "srt"))
    assert [line.text for line in analyze(video, task="scenes").transcript] == [
        line.text for line in talk.lines
    ]
    assert analyze(video, task="scenes", speech=False).transcript == []


def test_music_gives_no_words_and_fetches_no_whisper(toys, tmp_path, monkeypatch):
    monkeypatch.delattr("vsum.encoders.whisper._load")
    run("infer", toys.film, *LIGHT, "task=scenes", f"out={tmp_path}")
    stored = json.loads((tmp_path / "shapes/analysis.json").read_text())
    assert (stored["transcript"], stored["language"]) == ([], None)


def test_a_logo_that_is_always_there_is_no_heading():
    def slide(heading):
        return [
            TextBox("ACME", 0.8, 0.02, 0.12),
            TextBox(heading, 0.1, 0.2, 0.08),
            TextBox("- a point", 0.1, 0.4, 0.05),
        ]

    texts = screen_texts([(n, n + 1, "slide", slide(f"Part {'ABCD'[n]}")) for n in range(4)])
    assert [text.heading for text in texts] == ["Part A", "Part B", "Part C", "Part D"]


def test_key_phrases_are_noun_phrases_of_the_passage():
    def embed(texts):
        return Semantics().meanings(texts, "en")

    said = [
        [
            "The speed of light never changes.",
            "Einstein talks about the speed of light.",
            "It is really fast.",
        ],
        ["So we need a sourdough starter.", "You feed the sourdough starter daily."],
    ]
    titles = keyphrase_titles(
        [Passage(own, unit(np.mean(embed(own), axis=0))) for own in said], "en", embed
    )
    assert [options[0] for options in titles] == ["Speed of light", "Sourdough starter"]


def test_chapters_are_scored_with_and_without_a_video(talk, tmp_path):
    starts = [0, *(int(line.start) for line in talk.lines[5::5])]
    for name in ("talk", "words"):
        (tmp_path / f"{name}.vtt").write_text(format_subtitles(talk.lines, "vtt"))
        (tmp_path / f"{name}_chapters.txt").write_text(
            "".join(f"0:{s:02} {t}\n" for s, t in zip(starts, TOPICS, strict=True))
        )
    shutil.copy(talk.path, tmp_path)
    run("evaluate", "dataset=chapters", f"dataset.root={tmp_path}", f"out={tmp_path}")
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert (
        metrics["per_item"]["talk"]["chapter_f1"] > 0.85
        and metrics["per_item"]["words"]["title_similarity"] > 0.5
    )
    assert set(metrics["baselines"]) == {"uniform", "TextTiling"}
