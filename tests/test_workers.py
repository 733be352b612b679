"""A folder shared among processes, and models that make room."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.conftest import LIGHT, ROOT, run
from vsum import Library, Pipeline, VsumError
from vsum.core.memory import once
from vsum.core.workers import each_video
from vsum.encoders import specs
from vsum.encoders.specs import Compute
from vsum.pipeline import single


@pytest.fixture
def folder(toys, tmp_path):
    (tmp_path / "videos").mkdir()
    for name in "ab":
        shutil.copy(toys.film, tmp_path / f"videos/{name}.mp4")
    return tmp_path / "videos"


def test_processes_write_what_threads_do(folder, joint, tmp_path, cold_cache, capfd):
    (folder / "bad.mp4").write_text("no video")
    found = []
    for processes in (2, 1):
        out = tmp_path / str(processes)
        options = [*LIGHT, f"checkpoint={joint}", "query=a red circle", f"out={out}"]
        with pytest.raises(SystemExit, match="1 of 3 videos failed"):
            run("infer", folder, *options, f"compute.processes={processes}")
        printed = capfd.readouterr()
        assert printed.err.count("bad.mp4") == 1 and "Warning" not in printed.err
        assert (out / "b/summary.mp4").exists() and (out / "b/report.html").exists()
        found.append([json.loads((out / name / "analysis.json").read_text()) for name in "ab"])
        shutil.rmtree(cold_cache)
    assert found[0] == found[1] and found[0][0]["scenes"]


def test_processes_fill_one_index(folder, tmp_path):
    (folder / "bad.mp4").write_text("no video")
    with pytest.raises(SystemExit, match="1 videos failed"):
        run("index", folder, f"index={tmp_path / 'index'}", "compute.processes=2")
    assert Library(tmp_path / "index").search("a shape on green grass")[0].video.parent == folder


def test_each_worker_gets_the_work_once_and_results_keep_their_order():
    seen = []

    def work(video):
        seen.append(video)
        return video, os.getpid(), len(seen)

    videos, workers, counts = zip(*each_video(work, range(9), 2), strict=True)
    assert videos == tuple(range(9)) and os.getpid() not in workers and max(counts) >= 5


def test_a_killed_worker_gets_one_line():
    with pytest.raises(VsumError, match="lack of memory"):
        list(each_video(lambda _: os._exit(9), range(3), 2))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["Ctrl+C", "kill"])
def test_no_worker_outlives_the_command(stop, tmp_path):
    program = (
        "import os, pathlib, signal, sys, time; from vsum.core.workers import each_video\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a background job ignores it
        "work = lambda _: (pathlib.Path(sys.argv[1], str(os.getpid())).touch(), time.sleep(600))\n"
        "try: list(each_video(work, range(5), 2))\n"
        "except KeyboardInterrupt: sys.exit(130)"
    )
    options = {"cwd": ROOT, "start_new_session": True, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], **options) as command:
        while len(started := list(tmp_path.iterdir())) < 2:
            assert command.poll() is None
            time.sleep(0.05)
        os.killpg(command.pid, signal.SIGINT) if stop == "Ctrl+C" else command.kill()
        _, errors = command.communicate(timeout=60)  # ends once the workers have closed the pipe too
    assert sorted(tmp_path.iterdir()) == sorted(started)
    assert stop == "kill" or (command.returncode, errors) == (130, "")


@pytest.mark.parametrize(
    ("cores", "device", "with_models", "processes"),
    [(2, "cpu", True, 1), (16, "cpu", True, 5), (16, "cpu:0", True, 1), (16, "cpu:0", False, 5)],
)
def test_processes_go_by_the_cores_and_the_device(cores, device, with_models, processes, monkeypatch):
    monkeypatch.setattr(specs, "cores", lambda: cores)
    assert Compute(device).chosen_processes(with_models) == processes


def test_only_a_long_video_unloads_the_models_and_its_result_is_the_same(toys, monkeypatch):
    load, pipeline = once(object), Pipeline(compute=Compute("cpu"))
    model, short = load(), pipeline(toys.film)
    assert load() is model
    monkeypatch.setattr(single, "LONG", 1)
    assert pipeline(toys.film) == short and load() is not model
