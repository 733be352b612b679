"""Each export is read back with something other than what wrote it."""

import csv
import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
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
    with pytest.warns(UserWarning, match="YouTube needs three chapters"):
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
    assert xml.findtext(".//file/name") == "my #1 & co.mp4" and xml.findtext(".//format//width") == "160"
    assert [item.text for item in xml.findall(".//audio//sourcetrack/mediatype")] == ["audio"] * 2


def test_editors_read_each_list_back_on_the_sources_timecode(tmp_path):
    options = "-timecode 01:00:59;20 -ac 2"
    source = make(
        tmp_path / "My trip (1).mov", options, range(340), "30000/1001", "-f lavfi -i sine=d=11.3"
    )
    analysed(source).export(tmp_path, "otio", "edl", "fcpxml", "premiere")
    origin = 107_892 + 59 * 30 + 20  # drop-frame counting leaves out 108 frames in an hour
    for name, options in {"otio": {}, "edl": {"rate": 30000 / 1001}, "xml": {}}.items():
        timeline = otio.adapters.read_from_file(str(tmp_path / f"summary.{name}"), **options)
        for track in timeline.video_tracks()[0], timeline.audio_tracks()[0]:
            ranges = [clip.source_range for clip in track.find_clips()]
            assert [(r.start_time.value - origin, r.duration.value) for r in ranges] == [
                (5, 10),
                (200, 19),
            ], name
    edl = (tmp_path / "scenes.edl").read_text()
    assert (
        "FCM: DROP FRAME" in edl and "001  MYTRIP1  AA/V " in edl and "CLIP NAME: My trip (1).mov" in edl
    )
    fcpxml = ElementTree.parse(tmp_path / "summary.fcpxml")
    times = [
        [Fraction(c.get(k)[:-1]) * 30000 / 1001 for k in ("offset", "start", "duration")]
        for c in fcpxml.iter("asset-clip")
    ]
    assert times == [[0, origin + 5, 10], [10, origin + 200, 19]]
    assert Fraction(fcpxml.find(".//asset").get("start")[:-1]) * 30000 / 1001 == origin


def test_a_second_reader_opens_the_fcpxml(exported):
    read = otio.adapters.read_from_file(str(exported / "summary.fcpxml"))
    ranges = [clip.source_range for clip in read.find_clips()]
    assert [(r.start_time.value, r.duration.value) for r in ranges] == [(10, 20), (400, 38)]


def test_an_edl_goes_on_in_another_file_after_999_events(tmp_path):
    analysis = analysed(make(tmp_path / "a.mp4", frames=range(1100), rate="25"))
    clips = [Span.of(analysis.footage.timeline, (frame, frame + 1)) for frame in range(1100)]
    replace(analysis, summary=clips).export(tmp_path, "edl")
    numbers = [
        re.findall(r"^\d+", (tmp_path / f"{name}.edl").read_text(), re.M)[-1]
        for name in ("summary", "summary-2")
    ]
    assert numbers == ["999", "101"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", "-c:v libx265 -tag:v hvc1 -x265-params log-level=none"),
        ("a.mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuv444p10le"),
        ("a.wmv", "-q:v 2"),
    ],
)
def test_a_chaptered_copy_keeps_its_codec_tag(name, options, tmp_path):
    source = make(tmp_path / name, options, range(340), inputs="-f lavfi -i sine=d=17")
    [copy] = analysed(source).export(tmp_path, "chaptered_video")
    tags = [
        [stream["codec_tag_string"] for stream in probe(path)["streams"]][:2] for path in (source, copy)
    ]
    assert tags[0] == tags[1] and len(probe(copy)["chapters"]) == 3


def test_an_iphones_video_takes_chapters(shared, tmp_path):
    analysis = Pipeline()(shared / "awkward/dolbyvision_rot90.MOV", "shots")
    scene = Scene.of(analysis.footage.timeline, (0, analysis.video.frames), title="All", keyframe=0)
    [copy] = replace(analysis, scenes=[scene]).export(tmp_path, "chaptered_video")
    assert probe(copy)["streams"][0]["codec_tag_string"] == "hvc1" and len(probe(copy)["chapters"]) == 1


def test_youtube_gets_three_chapters_where_there_is_room(tmp_path):
    analysis = analysed(make(tmp_path / "a.mp4", frames=range(340), rate="10"))
    analysis.export(tmp_path, "chapters")
    starts = [int(line[2:4]) for line in (tmp_path / "chapters.txt").read_text().splitlines()]
    assert len(starts) == 3 and min(np.diff([*starts, 34])) >= 10


def test_a_shared_folder_stands_alone(exported):
    page = (exported / "share/index.html").read_text()
    assert numbers(exported / "share/video.mp4") == list(range(340)) and str(exported) not in page
    assert 'src="video.mp4"' in page and (exported / "share/summary.mp4").exists()


def test_nothing_is_cut_from_a_changed_video_nor_written_over_one(tmp_path):
    analysis = analysed(make(tmp_path / "summary.mp4", frames=range(340)))
    with pytest.raises(VsumError, match="is the video itself"):
        analysis.export(tmp_path)
    make(tmp_path / "summary.mp4", frames=range(1, 341))
    with pytest.raises(VsumError, match="has changed"):
        analysis.export(tmp_path / "elsewhere")
