"""Each export is read back with something other than what wrote it."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest
import webvtt
from PIL import Image

from tests.media import ffmpeg, make, needs_ffmpeg, number_of, numbers, probe
from vsum import Analysis, Pipeline, VsumError
from vsum.core.spans import Scene, Span

pytestmark = needs_ffmpeg
TITLES = ['=HYPERLINK("x") <b>&', "日本語,\nsecond --> line", "Short"]


def analysed(path):
    analysis = Pipeline()(path, task="shots")
    timeline = analysis.footage.timeline
    spans = zip([(0, 160), (160, 320), (320, 340)], TITLES, strict=True)
    scenes = [Scene.of(timeline, span, title=title, keyframe=span[0]) for span, title in spans]
    return replace(
        analysis, scenes=scenes, summary=[Span.of(timeline, span) for span in [(5, 15), (200, 219)]]
    )


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    video = make(
        folder / "my #1 & co.mp4", frames=range(340), rate="15", inputs="-f lavfi -i sine=d=22.6"
    )
    analysed(video).save(folder / "analysis.json")
    Analysis.load(folder / "analysis.json").export(folder, "all")
    return folder


def test_an_analysis_saves_loads_and_shows_itself(exported):
    analysis = analysed(exported / "my #1 & co.mp4")
    assert Analysis.load(exported / "analysis.json") == analysis
    assert "&lt;b&gt;" in analysis._repr_html_() and analysis._repr_html_().count("<img") == 3


def test_format_1_still_opens():
    analysis = Analysis.load(Path(__file__).with_name("stored") / "release-1/analysis-1.json")
    assert (analysis.shots[1].transition.kind, analysis.scenes[0].title, analysis.matches[0].score) == (
        "fade",
        "A dog",
        0.1,
    )


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('{"format": 2}')
    with pytest.raises(VsumError, match="newer vsum"):
        Analysis.load(tmp_path / "a.json")


def test_clips_and_keyframes_hold_exactly_their_frames(exported):
    assert numbers(exported / "summary.mp4") == [*range(5, 15), *range(200, 219)]
    assert numbers(exported / "scenes/scene-0002.mp4") == list(range(160, 320))
    shots = Analysis.load(exported / "analysis.json").shots
    for number in (1, 9, 17):
        assert numbers(exported / f"shots/shot-{number:04}.mp4") == list(
            range(20 * number - 20, 20 * number)
        )
        assert (
            number_of(np.asarray(Image.open(exported / f"keyframes/shot-{number:04}.jpg")))
            == shots[number - 1].keyframe
        )
    assert (
        number_of(np.asarray(Image.open(exported / "contact_sheet.jpg"))[8:104, 176:336])
        == shots[1].keyframe
    )


def test_chapters(exported):
    cues = webvtt.read(exported / "chapters.vtt")
    assert [(cue.start, cue.raw_text) for cue in cues][:2] == [
        ("00:00:00.000", '=HYPERLINK("x") &lt;b&gt;&amp;'),
        ("00:00:10.667", "日本語, second --&gt; line"),
    ]
    assert (exported / "chapters.txt").read_text().splitlines() == [
        f"0:00 {TITLES[0]}",
        "0:10 日本語, second --> line",
    ]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".avi"])
def test_embedded_chapters_leave_the_streams_alone(suffix, tmp_path):
    source = make(tmp_path / f"a{suffix}", "-c:v libx264", range(340), inputs="-f lavfi -i sine=d=17")
    if suffix == ".mp4":
        ffmpeg(
            "-i", source, "-c", "copy", "-metadata:s:v", "rotate=180", source := tmp_path / "turned.mp4"
        )
    [copy] = analysed(source).export(tmp_path, "chaptered_video")
    chapters = probe(copy)["chapters"]
    assert [chapter["tags"]["title"] for chapter in chapters] == TITLES
    assert float(chapters[1]["start_time"]) == pytest.approx(8, abs=0.11)
    assert (
        len(
            {
                ffmpeg("-i", path, *["-an", "-fps_mode", "passthrough", "-f", "md5", "-"])
                for path in (source, copy)
            }
        )
        == 1
    )


def test_csv_holds_no_formula(exported):
    with (exported / "scenes.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["start_frame"], row["title"]) for row in rows][:2] == [
        ("0", f"'{TITLES[0]}"),
        ("160", TITLES[1]),
    ]
    assert len((exported / "shots.csv").read_text().splitlines()) == 18


def test_edit_lists(exported):
    clips = json.loads((exported / "summary.otio").read_text())["tracks"]["children"][0]["children"]
    ranges = [clip["source_range"] for clip in clips]
    assert [(r["start_time"]["value"], r["duration"]["value"]) for r in ranges] == [(5, 10), (200, 19)]
    # EDL and FCP XML have no 15 frames a second, and count in 30.
    events = re.findall(
        r"^\d{3} .* (\S+) (\S+) \S+ \S+$", (exported / "summary.edl").read_text(), re.MULTILINE
    )
    assert events == [("00:00:00:10", "00:00:01:00"), ("00:00:13:10", "00:00:14:18")]
    xml = ElementTree.parse(exported / "summary.xml")
    items = xml.findall(".//video/track/clipitem")
    assert [(item.findtext("in"), item.findtext("out")) for item in items] == [
        ("10", "30"),
        ("400", "438"),
    ]
    assert unquote(xml.findtext(".//pathurl")).endswith("my #1 & co.mp4")


def test_nothing_is_cut_from_a_changed_video_nor_written_over_one(tmp_path):
    analysis = analysed(make(tmp_path / "summary.mp4", frames=range(340)))
    with pytest.raises(VsumError, match="is the video itself"):
        analysis.export(tmp_path)
    make(tmp_path / "summary.mp4", frames=range(1, 341))
    with pytest.raises(VsumError, match="has changed"):
        analysis.export(tmp_path / "elsewhere")
