"""Subtitles give the same sentences however they were saved."""

import pytest

from tests.media import ffmpeg, make, needs_ffmpeg
from vsum import Pipeline, VsumError
from vsum.core.transcript import Line, sentences_in
from vsum.media.subtitles import format_subtitles, read_subtitles, sidecars
from vsum.pipeline.folders import find_videos

SRT = "1\n00:00:01,000 --> 00:00:02,000\nDr. Müller went to the\n\n"
SRT += "2\n00:00:02,000 --> 00:00:03,000\ncafé & left.\n"
SAVED = {
    "plain.srt": SRT.encode(),
    "windows.srt": SRT.replace("\n", "\r\n").encode("cp1252"),
    "unicode.SRT": SRT.encode("utf-16"),
    "odd_times.srt": SRT.replace("00:00:0", "00:0:0").replace(",000", "").encode("utf-8-sig"),
    "styled.vtt": (
        "WEBVTT\n\nNOTE made by hand\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann>Dr. <i>Müller</i> went to the\n\n"
        "next\n00:02.000 --> 00:03.000\n[music] café &amp; left.\n"
    ).encode(),
    "rolling.vtt": (
        "WEBVTT\nKind: captions\n\n"
        "00:00:01.000 --> 00:00:01.990\n \nDr.<00:00:01.200><c> Müller went to the</c>\n\n"
        "00:00:01.990 --> 00:00:02.000\nDr. Müller went to the\n \n\n"
        "00:00:02.000 --> 00:00:03.000\nDr. Müller went to the\ncafé<00:00:02.500><c> &amp; left.</c>\n"
    ).encode(),
    "fancy.ass": (
        "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
        "Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\\i1}Dr. Müller went to the\\Ncafé & left.\n"
    ).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_as_people_save_them(name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name])
    assert sentences_in(read_subtitles(tmp_path / name)) == [
        Line(1, 3, "Dr. Müller went to the café & left.")
    ]


def test_sentences_end_at_stops_and_are_never_endless():
    cues = [Line(0, 4, "It is 3.5 m long. Is it? 你好。再见。")]
    assert [s.text for s in sentences_in(cues)] == ["It is 3.5 m long.", "Is it?", "你好。", "再见。"]
    unpunctuated = sentences_in([Line(at, at + 3, "and so it goes on") for at in range(0, 300, 3)])
    assert max(s.end - s.start for s in unpunctuated) <= 30


def test_what_is_no_subtitle_file_is_refused(tmp_path):
    (tmp_path / "a.srt").write_text("<html>Sign in</html>")
    with pytest.raises(VsumError, match="not readable as subtitles"):
        read_subtitles(tmp_path / "a.srt")


def test_which_files_belong_to_a_video(tmp_path):
    for name in "a.mp4 a.srt a.en.VTT a.forced.srt a.part2.mp4 a.part2.srt ab.srt".split():
        (tmp_path / name).touch()
    assert [path.name for path in sidecars(tmp_path / "a.mp4")] == ["a.en.VTT", "a.srt"]


@needs_ffmpeg
@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "srt"), ("a.mp4", "mov_text")])
def test_subtitles_inside_a_video_count_from_its_first_frame(name, codec, tmp_path):
    (tmp_path / "text.srt").write_text(SRT)
    source = make(tmp_path / "source.mp4", frames=range(80))
    ffmpeg(
        "-itsoffset",
        0.5,
        "-i",
        source,
        "-i",
        tmp_path / "text.srt",
        "-c:v",
        "copy",
        "-c:s",
        codec,
        tmp_path / name,
    )
    [sentence] = Pipeline().open(tmp_path / name).transcript.sentences
    assert (sentence.start, sentence.end) == pytest.approx(
        (0.5, 2.5), abs=0.01
    ) and "café" in sentence.text


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_written_text_stays_text(kind):
    written = format_subtitles([Line(0, 1, "<b>a\n\n00:00:05,000 --> 00:00:06,000")], kind)
    assert "<b>" not in written and written.count("-->") == 1


def test_the_real_files(shared):
    excerpt = Pipeline().open(shared / "talks/tears_of_steel_60s.mp4").transcript
    assert (
        excerpt.sentences[0] == Line(23, 24.5, "You're a jerk, Thom.")
        and excerpt.sentences[-1].end <= 60.1
    )
    assert Pipeline().open(shared / "talks/interview_mammals.webm").transcript.language == "en"
    assert len(read_subtitles(shared / "talks/linux_tutorial.en.srt")) == 100


def test_an_address_shown_alone_is_no_part_of_a_sentence():
    cues = [Line(0, 3, "It ends in the brain."), Line(3, 5, "http://example.org"), Line(5, 7, "Go on.")]
    assert [sentence.text for sentence in sentences_in(cues)] == [cue.text for cue in cues]


def test_a_shell_pattern_may_match_subtitles_too(tmp_path):
    paths = [tmp_path / name for name in ("a.en.vtt", "a.mp4", "alone.srt")]
    for path in paths:
        path.touch()
    assert find_videos(paths) == paths[1:]
