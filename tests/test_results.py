"""A result folder is never stale, and nothing of the user's is lost from it."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np
import pytest

from tests.conftest import LIGHT, ROOT, refusal, run
from vsum import Analysis, Pipeline, VsumError
from vsum.core import cache
from vsum.core.files import WEIGHTS, relative
from vsum.encoders.specs import Backbone
from vsum.footage.video import open_footage
from vsum.pipeline.ledger import Ledger


@pytest.fixture
def infer(toys, tmp_path):
    def call(*settings):
        run("infer", toys.film, *LIGHT, f"out={tmp_path}", *settings)
        return Analysis.load(call.folder / "analysis.json")

    call.folder = tmp_path / "shapes"
    return call


def edit(path, change):
    stored = json.loads(path.read_text())
    change(stored)
    path.write_text(json.dumps(stored))


def test_a_corrected_title_outlives_reruns(infer, capsys):
    infer()
    edit(infer.folder / "analysis.json", lambda a: a["scenes"][0].update(title="Mine", note="why"))
    infer("export=chapters")
    assert (
        "Mine"
        in (infer.folder / "chapters.txt").read_text() + (infer.folder / "chapters.vtt").read_text()
    )
    assert [infer(f"summary.seconds={n}").scenes[0].title for n in (3, 4)] == ["Mine"] * 2
    kept = infer.folder / "outdated/analysis.json"
    assert '"note"' in kept.read_text() and str(kept) in capsys.readouterr().err


def test_a_users_files_are_kept_each_time(infer):
    analysis = infer("render=false")
    for text in "ab":
        (infer.folder / "contact_sheet.jpg").write_text(text)
        infer("export=contact_sheet", "render=false")
    (infer.folder / "summary.mp4").write_text("c")
    with pytest.warns(UserWarning, match="outdated"):
        analysis.export(infer.folder)
    assert sorted(path.read_text() for path in (infer.folder / "outdated").iterdir()) == list("abc")


def test_an_export_beside_videos_does_not_hide_them(toys, tmp_path):
    video = shutil.copy(toys.film, tmp_path)
    Pipeline()(video, "shots").export(tmp_path, "shot_clips")
    run("infer", tmp_path, "task=shots", f"out={tmp_path / 'out'}")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["shapes"]


def test_two_runs_into_one_folder_take_turns(infer, toys, tmp_path):
    infer()
    command = [sys.executable, ROOT / "infer.py", toys.film, *LIGHT, f"out={tmp_path}"]
    with Ledger.locked(infer.folder):
        runs = [
            subprocess.Popen([*command, f"summary.seconds={n}"], stderr=subprocess.PIPE, text=True)
            for n in (20, 3)
        ]
        with ThreadPoolExecutor() as pool:
            assert all("Waiting" in line for line in pool.map(lambda r: r.stderr.readline(), runs))
    assert [process.wait() for process in runs] == [0, 0]
    with av.open(infer.folder / "summary.mp4") as summary:
        clips = Analysis.load(infer.folder / "analysis.json").summary
        assert summary.streams.video[0].frames == sum(c.end_frame - c.start_frame for c in clips)


def test_a_summary_never_stands_beside_another_query(infer, joint):
    def search(*settings):
        found = infer(f"checkpoint={joint}", "render=false", *settings)
        return found.query, bool(found.summary), found.summary_query

    assert search() == (None, True, None)
    assert search("task=shots", "query=sand") == ("sand", True, None)
    assert search("query=snow") == search("task=shots") == ("snow", True, "snow")
    assert search("task=shots", "query=sand") == ("sand", False, None)


def test_a_moved_project_keeps_its_folders(toys, tmp_path, monkeypatch, capsys):
    for name in ("one/a", "one/b"):
        (tmp_path / name).mkdir(parents=True)
        shutil.copy(toys.film, tmp_path / name)
    monkeypatch.chdir(tmp_path / "one")
    run("infer", "a", "b", "task=shots")
    folders = sorted(Path("outputs").iterdir())
    monkeypatch.chdir((tmp_path / "one").rename(tmp_path / "two"))
    assert Analysis.load(folders[0] / "analysis.json").export(tmp_path / "x", "contact_sheet")
    run("infer", "a", "b", "task=shots")
    assert sorted(Path("outputs").iterdir()) == folders
    assert capsys.readouterr().out.count("already done") == 2


def test_what_a_kill_left_is_cleared(infer):
    infer()
    code = "import os, sys, pathlib, vsum.core.files as f\n"
    code += (
        "with f.atomic(pathlib.Path(sys.argv[1])) as scratch: scratch.touch(); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", code, infer.folder / "summary.mp4"])
    assert list(infer.folder.glob(".*.partial"))
    infer()
    assert not list(infer.folder.glob(".*.partial"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda a: a["summary"][0].update(end=-5), r"summary\[0\]: start and end"),
        (lambda a: a["scenes"][0].update(keyframe=9999), r"scenes\[0\]: its keyframe"),
        (lambda a: a["shots"][1].update(end_frame=9999), r"shots\[1\]: start_frame and end_frame"),
        (lambda a: a["scenes"][0].update(title=5), r"scenes\[0\].title"),
        (lambda a: a["summary"][0].update(end=a["summary"][0]["end"] + 1), "but its frames"),
    ],
)
def test_an_impossible_analysis_is_refused_by_name(change, cause, infer):
    infer("render=false")
    edit(infer.folder / "analysis.json", change)
    with pytest.raises(VsumError, match=cause):
        Analysis.load(infer.folder / "analysis.json").export(infer.folder, "csv")


def test_new_code_or_weights_make_new_results(toys, tmp_path):
    package = shutil.copytree(
        ROOT / "vsum", tmp_path / "vsum", ignore=shutil.ignore_patterns("conf", "*.pyc")
    )
    shutil.copytree(ROOT / "conf", package / "conf")
    environment = os.environ | {"VSUM_CACHE": str(tmp_path / "cache")}

    def again():
        command = [
            sys.executable,
            "-c",
            "import vsum.cli; vsum.cli.main('infer')",
            toys.film,
            "task=shots",
        ]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
        return b"already done" in done.stdout, len(list(tmp_path.glob("cache/videos/*")))

    assert [again(), again()] == [(False, 1), (True, 1)]
    shutil.copy(ROOT / "tests/stored/release-1/shots.onnx", package / WEIGHTS.name)
    assert again() == (False, 1)
    with (package / "media/sampling.py").open("a") as source:
        source.write("CHANGED = True\n")
    assert again() == (False, 2)


def test_a_new_frame_embeds_only_itself(toys, cold_cache, monkeypatch):
    from vsum.footage import video

    asked, read = [], video.read_frames
    monkeypatch.setattr(video, "read_frames", lambda *a: asked.append(a[2]) or read(*a))
    backbone = Backbone("timm/mobilenetv3_large_100.ra_in1k")
    first, second = (
        open_footage(toys.film).backbone_features(backbone, np.array(frames))
        for frames in ([1, 50], [1, 9, 50])
    )
    assert asked == [[1, 50], [9]] and np.array_equal(first, second[[0, 2]])


def test_the_cache_stays_under_its_size_and_keeps_what_is_used(cold_cache, monkeypatch):
    monkeypatch.setenv("VSUM_CACHE_GB", "0.001")
    computed = []
    for number in range(40):
        for key in ("used", number):
            cache.remember((key,), bytes, lambda key=key: computed.append(key) or bytes(60_000))
        assert sum(path.stat().st_size for path in cold_cache.rglob("part.*")) <= 1e6
    assert computed.count("used") == 1


def test_a_video_on_another_drive_is_linked_in_full(tmp_path, monkeypatch):
    def other_drive(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", other_drive)
    assert relative(tmp_path / "a.mp4", tmp_path / "out") == tmp_path / "a.mp4"


def test_any_name_prints_in_any_encoding(toys, tmp_path):
    video = shutil.copy(toys.film, tmp_path / "旅行.mp4")
    command = [sys.executable, ROOT / "infer.py", video, "task=shots", "export=report"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)


def test_the_shipped_captioner_is_not_scored_on_its_training_images(tmp_path):
    name = "COCO_val2014_000000262148.jpg"
    official = {
        "images": [{"id": 1, "file_name": name}],
        "annotations": [{"image_id": 1, "caption": "x"}],
    }
    (tmp_path / "captions_val2014.json").write_text(json.dumps(official))
    (tmp_path / name).touch()
    assert "was trained on 1 of" in refusal(
        "evaluate", "dataset=coco", f"dataset.root={tmp_path}", f"out={tmp_path}"
    )
