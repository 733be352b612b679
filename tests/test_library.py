"""Indexing a library, and searching it."""

import json
import shutil
import sqlite3
import subprocess
import sys
from itertools import pairwise

import pytest
from PIL import Image

from tests.conftest import ROOT, refusal, run
from tests.media import needs_ffmpeg, probe
from vsum import Library, Pipeline, VsumError
from vsum.media.subtitles import format_subtitles


@pytest.fixture(scope="module")
def built(toys, talk, tmp_path_factory):
    root = tmp_path_factory.mktemp("library")
    (root / "videos").mkdir()
    for video in (toys.film, talk.path):
        shutil.copy(video, root / "videos")
    (root / "videos/talk.srt").write_text(format_subtitles(talk.lines, "srt"))
    run("index", root / "videos", f"index={root / 'index'}")
    return root


def test_a_hit_lasts_as_long_as_its_event_and_is_not_repeated(built):
    hits = Library(built / "index").search("a shape on green grass")
    assert hits[0].video == built / "videos/shapes.mp4" and hits[0].start < 8 and hits[0].end <= 8
    assert hits[0].end - hits[0].start >= 4
    spans = sorted((hit.start, hit.end) for hit in hits if hit.video == hits[0].video)
    assert all(a[1] <= b[0] for a, b in pairwise(spans))


def test_names_meanings_slides_and_pictures_are_found(built, talk, toys, tmp_path):
    library = Library(built / "index")
    assert library.search("vesuvius")[0].text == talk.lines[9].text
    assert library.search("why does lava explode")[0].text == talk.lines[7].text
    assert any(hit.text == "Caring for a bicycle" for hit in library.search("caring"))
    Image.fromarray(next(Pipeline().open(toys.film).pictures([300], (256, 144)))).save(
        tmp_path / "a.png"
    )
    first = library.search(tmp_path / "a.png")[0]
    assert first.start <= 25 < first.end


@pytest.mark.parametrize("query", ["a camel in the desert", "xkqj vbnm", '"camels" OR NEAR(desert'])
def test_nothing_is_found_where_nothing_fits(query, built):
    assert Library(built / "index").search(query) == []


@needs_ffmpeg
def test_the_command_writes_results_and_a_reel_and_changes_nothing(built, browser, tmp_path, capsys):
    before = (built / "index/index.sqlite").read_bytes()
    run(
        "search",
        "a yellow or red shape",
        f"index={built / 'index'}",
        f"out={tmp_path}",
        "export=reel",
        "seconds=4",
    )
    hits = json.loads((tmp_path / "results.json").read_text())["hits"]
    assert (
        hits
        and "shapes.mp4" in capsys.readouterr().out
        and (built / "index/index.sqlite").read_bytes() == before
    )
    picture = probe(tmp_path / "reel.mp4")["streams"][0]
    assert (picture["width"], float(picture["duration"])) == (1280, pytest.approx(4, abs=0.2))
    page = browser.new_page()
    page.goto((tmp_path / "results.html").as_uri())
    page.evaluate("videos[0].muted = true, videos[0].play()")
    page.wait_for_function(f"videos[0].currentTime > {hits[0]['start']}")


def test_it_follows_moves_forgets_deletions_and_passes_over_bad_files(
    built, tmp_path, capsys, monkeypatch
):
    index, videos = shutil.copytree(built / "index", tmp_path / "index"), built / "videos"
    library = Library(index)
    monkeypatch.delattr("vsum.pipeline.indexing._content")  # nothing may be looked at again
    moved = videos.rename(tmp_path / "moved")
    try:
        assert library.search("Vesuvius")  # as with an unplugged disk
        assert "no such file" in refusal("index", videos, f"index={index}")
        run("index", moved, f"index={index}")
        assert library.search("Vesuvius")[0].video == moved / "talk.mp4"
        (moved / "talk.mp4").rename(tmp_path / "talk.mp4")
        monkeypatch.undo()
        (moved / "bad.mp4").touch()
        assert "1 videos failed" in refusal("index", moved, f"index={index}")
        assert "1 unchanged, 1 forgotten" in capsys.readouterr().out and not library.search("Vesuvius")
    finally:
        shutil.copy(tmp_path / "talk.mp4", moved)
        (moved / "bad.mp4").unlink(missing_ok=True)
        moved.rename(videos)


def test_jobs_share_an_index_that_knows_its_model(toys, joint, tmp_path):
    clips = tmp_path / "clips"
    clips.mkdir()
    for clip in sorted(toys.film.parents[1].glob("clips/test*.mp4"))[:6]:
        shutil.copy(clip, clips)
    model = shutil.copy(joint, tmp_path)
    command = [
        sys.executable,
        "-c",
        "import vsum.cli; vsum.cli.main('index')",
        clips,
        f"index={tmp_path}",
        "parts=2",
    ]
    jobs = [
        subprocess.Popen([*command, f"part={part}", f"checkpoint={model}"], cwd=ROOT) for part in (0, 1)
    ]
    assert [job.wait() for job in jobs] == [0, 0]
    (tmp_path / "best.ckpt").unlink()
    rows = (toys.film.parents[1] / "clips/captions.csv").read_text().splitlines()
    caption = next(row.split(",")[1] for row in rows if row.startswith("test0.mp4"))
    assert "test0.mp4" in [hit.video.name for hit in Library(tmp_path).search(caption)[:2]]
    assert "another model" in refusal("index", clips, f"index={tmp_path}", "backbone=mobilenet")
    with sqlite3.connect(tmp_path / "index.sqlite") as base:
        assert base.execute("SELECT count(*) FROM files").fetchone() == (6,)
        base.execute("PRAGMA user_version = 2")
    with pytest.raises(VsumError, match="newer vsum"):
        Library(tmp_path)


def test_charades_layout_is_scored(toys, tmp_path):
    shutil.copy(toys.film, tmp_path)
    (tmp_path / "charades_sta_test.txt").write_text(
        "shapes 0.0 8.0##a shape on green grass.\ngone 1 2##a dog.\n"
    )
    run("evaluate", "dataset=charades", f"dataset.root={tmp_path}", f"out={tmp_path}")
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert (
        metrics["mean"]["r1_iou0.5"] == 1 > metrics["baselines"]["chance"]["r1_iou0.5"]
        and metrics["items"]["missing"] == 1
    )
