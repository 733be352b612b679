"""The commands, as a user meets them."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hydra import compose, initialize_config_module
from hypothesis import given
from hypothesis import strategies as st
from omegaconf import OmegaConf

import vsum
from tests.conftest import LIGHT, ROOT, refusal, run
from tests.test_shots import joined
from vsum.cli.job import Job
from vsum.cli.overrides import options, translate
from vsum.data.toy import write_video

NAMES = ["My trip (1) [a,b]", 'it\'s "x" = ${y} \\', "é 日本語", "2024_01_02", "-0 {{x}} %d:"]


def job_for(command, *arguments):
    with initialize_config_module("vsum.conf", version_base="1.3"):
        config = compose(command, translate(command, list(arguments)))
    return Job(OmegaConf.to_container(config, resolve=True), None, None)


@given(st.text(st.sampled_from("ab1 \\$'\"{}[](),=:é日\n\t#"), min_size=1))
def test_any_text_reaches_the_program_as_typed(text):
    job = job_for("infer", f"./{text}", f"query={text}", f"checkpoint={text}")
    assert (job["inputs"], job["query"], job["checkpoint"]) == ([f"./{text}"], text, text)


@pytest.mark.parametrize(
    "group",
    [
        "backbone",
        "text_encoder",
        "reader",
        "shots",
        "scenes",
        "summary",
        "titles",
        "experiment",
        "dataset",
    ],
)
def test_every_config_builds(group):
    for name in options(group):
        job = job_for("train", f"{group}={name}")
        built = [job.build(key) for key in ("shots", "scenes", "summary", "titles", "model.module")]
        assert all(map(callable, built)) and job.extractor().backbone.model and job.dataset().root


@pytest.mark.parametrize("typed", ["90", "90s", "1:30", "0:01:30", "1m30s", "1.5min", "1 min 30 s"])
def test_times_as_people_type_them(typed):
    assert job_for("infer", f"summary.seconds={typed}")["summary"]["seconds"] == 90


def test_the_commands_defaults_are_pythons():
    assert job_for("infer").pipeline() == vsum.Pipeline()


def test_any_timm_model_by_name():
    for name in ("resnet18", "resnet18.a1_in1k", "timm/resnet18.a1_in1k"):
        assert job_for("train", f"backbone={name}").build("backbone").model == "timm/resnet18.a1_in1k"


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["infr"], "did you mean infer?"),
        (["infer"], "which video?"),
        (["infer", "FILM", "summary.second=3"], "did you mean summary.seconds?"),
        (["infer", "FILM", "summary=unifrom"], "did you mean uniform?"),
        (["infer", "FILM", "task=shot"], "did you mean shots?"),
        (["infer", "FILM", "export=chapter"], "did you mean chapters?"),
        (["infer", "FILM", "backbone=mobilnet"], "did you mean mobilenet?"),
        (["infer", "FILM", "summary.ratio=15"], "at most 1"),
        (["infer", "FILM", "summary.seconds=long"], "summary.seconds=long is not a length"),
        (["infer", "FILM", "summary.ratio=half"], "summary.ratio must be a number"),
        (["infer", "FILM", "part=one"], "part must be a whole number"),
        (["infer", "FILM", "speech.language=french"], "speech.language=french is unknown"),
        (["infer", "FILM", "subtitles=none.srt"], "none.srt: no such file"),
        (["search", "a dog", "index=none"], "no index here"),
        (["edit", "."], "holds no analysis.json"),
        (["infer", "FILM", "scenes.count=9999", *LIGHT], "cannot be split"),
        (["infer", "FILM", "query=a dog", *LIGHT], "text side"),
        (["infer", "FILM", "checkpoint=none.ckpt"], "no such checkpoint"),
        (["train", "trainer.max_epoch=1"], "did you mean trainer.max_epochs?"),
        (["infer", "FILM", "logger.offline=true"], "needs logger=wandb"),
        (["infer", "FILM", "task=shots", f"shots.weights={__file__}"], "not an ONNX model"),
        (["train", "model=captioner", "dataset=summe"], "cannot be trained on"),
        (["evaluate", "dataset=sume"], "did you mean summe?"),
    ],
)
def test_a_mistake_gets_one_line(arguments, hint, toys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert hint in refusal(*(toys.film if argument == "FILM" else argument for argument in arguments))


def test_a_model_that_cannot_be_downloaded(toys, tmp_path):
    command = [sys.executable, ROOT / "infer.py", toys.film, f"out={tmp_path}"]
    offline = os.environ | {
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "HF_HUB_OFFLINE": "1",
    }
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert (
        done.returncode == 1
        and done.stderr.count("\n") == 1
        and "could not be downloaded" in done.stderr
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["infer", "--help"],
        ["infer", "typo.mp4"],
        ["infer", "FILM", "task=shots"],
        ["infer", "FILM"],
    ],
)
def test_the_light_paths_import_no_torch(arguments, toys, tmp_path):
    code = "import sys, atexit; atexit.register(lambda: print('torch' in sys.modules))"
    code += "; import vsum.cli; vsum.cli.main()"
    command = [sys.executable, "-c", code, *(toys.film if a == "FILM" else a for a in arguments)]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.endswith(
        "False\n"
    )


@pytest.mark.parametrize("name", NAMES)
def test_any_name_works_as_typed(name, toys, joint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(toys.film.parent, f"{name} data")
    shutil.copy(toys.film, f"{name}.MP4")
    shutil.copy(joint, f"{name}.ckpt")
    run(
        "infer",
        f"{name}.MP4",
        f"out={name}",
        f"checkpoint={name}.ckpt",
        f"query={name}",
        "titles=numbered",
    )
    run("evaluate", "dataset=shots", f"dataset.root={name} data", f"out={name}")
    assert vsum.Analysis.load(tmp_path / name / name / "analysis.json").query == name
    assert json.loads((tmp_path / name / "metrics.json").read_text())["mean"]["recall"] > 0.5


def test_a_batch_keeps_namesakes_apart_survives_a_bad_file_and_skips_what_is_done(
    toys, tmp_path, capsys
):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        shutil.copy(toys.film, tmp_path / folder / "clip.mp4")
    (tmp_path / "a/bad.mp4").touch()
    (tmp_path / "a/loop.mp4").symlink_to("loop.mp4")
    command = ["infer", tmp_path, *LIGHT, f"out={tmp_path / 'out'}"]
    assert "1 of 3 videos failed" in refusal(*command)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/*/summary.mp4")}
    assert len(written) == 2 and "bad.mp4: the file is empty" in capsys.readouterr().err
    assert "1 of 3 videos failed" in refusal(*command)  # and its own summaries are no inputs
    assert capsys.readouterr().out.count("already done") == 2
    assert written == {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/*/summary.mp4")}


def test_an_input_inside_the_output_folder_is_safe(toys, tmp_path):
    (tmp_path / "summary").mkdir()
    video = shutil.copy(toys.film, tmp_path / "summary/summary.mp4")
    run("infer", video, *LIGHT, f"out={tmp_path}")
    assert (
        video.read_bytes() == toys.film.read_bytes() and len(list(tmp_path.glob("*/summary.mp4"))) == 2
    )


def test_a_second_run_decodes_nothing_and_drops_outdated_clips(toys, tmp_path, monkeypatch):
    run("infer", toys.film, *LIGHT, f"out={tmp_path}", "scenes.count=4", "export=scene_clips")
    run("infer", toys.film, *LIGHT, f"out={tmp_path}", "scenes.count=2", "export=scene_clips")
    assert len(list(tmp_path.glob("shapes/scenes/*"))) == 2
    for name in ("scans.scan", "video.read_frames", "video.read_pictures"):
        monkeypatch.delattr(f"vsum.footage.{name}")
    run(
        "infer",
        toys.film,
        *LIGHT,
        f"out={tmp_path}",
        "scenes.count=3",
        "summary.seconds=9",
        "render=false",
    )
    analysis = vsum.Analysis.load(tmp_path / "shapes/analysis.json")
    assert len(analysis.scenes) == 3 and 8.5 < sum(clip.duration for clip in analysis.summary) <= 9.0001
    assert 'src="summary.mp4"' not in (tmp_path / "shapes/report.html").read_text()


def test_a_folder_splits_across_jobs(toys, tmp_path):
    (tmp_path / "in").mkdir()
    for name in "abc":
        shutil.copy(toys.film, tmp_path / f"in/{name}.mp4")
    run("infer", "-m", tmp_path / "in", "task=shots", "parts=2", "part=0,1", f"out={tmp_path}")
    found = sorted(str(path.parent.relative_to(tmp_path)) for path in tmp_path.rglob("analysis.json"))
    assert found == ["0/a", "0/c", "1/b"]


def test_the_defaults_find_scenes_titles_and_a_query_in_silence(toys, capfd):
    analysis = vsum.analyze(toys.film, query="a shape on green grass", seconds=4)
    assert [scene.start for scene in analysis.scenes] == [0, 8, 16, 24]
    assert all(len(scene.title.split()) >= 2 for scene in analysis.scenes)
    assert analysis.matches[0].end <= 8 and all(clip.end <= 8 for clip in analysis.summary)
    assert capfd.readouterr() == ("", "")


def scene_starts(out, *settings):
    run("evaluate", *settings, f"out={out}")
    return json.loads((out / "predictions.json").read_text())["shapes"]


@pytest.mark.parametrize("experiment", ["histogram", "hybrid"])
def test_deepsss_baselines_run(experiment, toys, tmp_path):
    # They count their own shots, and histograms find only seven of the sixteen.
    settings = [
        *toys.films,
        f"experiment={experiment}",
        "scenes.methods.0.min_shots=1" if experiment == "hybrid" else "scenes.min_shots=1",
    ]
    assert scene_starts(tmp_path, *settings) == [0, 4, 8, 12]


def test_deepsss_parts_scenes_by_its_text_term_alone(toys, tmp_path):
    # Between places the captions share fewer words than within one, whatever the colours do.
    only_text = [*toys.films, "experiment=paper", "scenes.alpha=1", "scenes.min_shots=1"]
    eager, strict = (scene_starts(tmp_path, *only_text, f"scenes.theta={theta}") for theta in (0.99, 0))
    assert {0, 4, 8, 12} <= set(eager) and len(strict) < len(eager)


def test_a_shot_list_leaves_the_method_its_own_fades(tmp_path):
    write_video(tmp_path / "shapes.mp4", joined("fade").clip(0, 255).astype(np.uint8), 25)
    (tmp_path / "shapes_shots.txt").write_text("0 49\n70 119")
    (tmp_path / "shapes_scenes.txt").write_text("0 59\n60 119")
    assert scene_starts(tmp_path, "dataset=films", f"dataset.root={tmp_path}", "experiment=fades") == [
        0,
        1,
    ]


def test_the_papers_summary_and_figures(shared, joint, tmp_path):
    run(
        "evaluate",
        f"dataset.root={shared / 'summe'}",
        "experiment=paper",
        "shots=learned",
        f"checkpoint={joint}",
        f"out={tmp_path}",
    )
    assert json.loads((tmp_path / "metrics.json").read_text())["items"]["coverage"] == "2 of 25 videos"
    assert sorted(path.name for path in tmp_path.glob("figures/Jumps/*")) == [
        "map.png",
        "spans.png",
        "strips.png",
    ]


def test_the_wheel_works_outside_the_checkout(toys, tmp_path):
    clutter = shutil.ignore_patterns(".*", "outputs", "build", "*.egg-info", "__pycache__")
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=clutter), tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True
    )

    def packaged(folder):
        return {p.relative_to(folder) for p in folder.rglob("*") if p.is_file() and p.suffix != ".pyc"}

    assert packaged(site / "vsum") == packaged(source / "vsum") | {
        "conf" / p for p in packaged(source / "conf")
    }
    installed = {"env": os.environ | {"PYTHONPATH": str(site)}, "cwd": tmp_path, "check": True}
    subprocess.run([site / "bin/vsum", "infer", toys.film, *LIGHT], **installed)
    assert (tmp_path / "outputs/shapes/report.html").exists()


def test_a_rerun_loses_nothing_and_leaves_nothing_stale(toys, tmp_path):
    infer, folder = ["infer", toys.film, *LIGHT, f"out={tmp_path}"], tmp_path / "shapes"
    run(*infer, "export=chapters,keyframes")
    first, chapters = vsum.Analysis.load(folder / "analysis.json"), (folder / "chapters.vtt").read_text()
    run(*infer, "task=shots")
    assert vsum.Analysis.load(folder / "analysis.json") == first and not (folder / "outdated").exists()

    run(*infer, "scenes.count=2", "summary.seconds=3", "render=false")
    moved = sorted(path.name for path in (folder / "outdated").iterdir())
    assert moved == ["chapters.txt", "chapters.vtt", "summary.mp4"] and (folder / "keyframes").exists()
    assert (folder / "outdated/chapters.vtt").read_text() == chapters


def test_near_namesakes_and_a_folder_with_no_videos(toys, tmp_path):
    (tmp_path / "photos").mkdir()
    videos = [shutil.copy(toys.film, tmp_path / name) for name in ("Wait.mp4", "Wait....mp4")]
    run("infer", *videos, tmp_path / "photos", "task=shots", f"out={tmp_path / 'out'}")
    assert len(list(tmp_path.glob("out/*/analysis.json"))) == 2


def test_labels_with_one_name_are_refused(toys, tmp_path):
    for season in "12":
        shutil.copytree(toys.film.parent, tmp_path / season)
    assert "have one name" in refusal("evaluate", "dataset=shots", f"dataset.root={tmp_path}")
