"""Resuming, DDP, sweeps and W&B, with real processes and the real client."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time

import pytest
import torch
from hydra import compose, initialize_config_module
from wandb.proto.wandb_internal_pb2 import Record

from tests.conftest import LIGHT, ROOT, SMALL, refusal, run

TWO_RANKS = ["trainer=ddp", "trainer.devices=2", "trainer.accelerator=cpu"]


def script(name, *arguments):
    return [sys.executable, ROOT / f"{name}.py", *arguments]


def weights(out):
    return torch.load(out / "last.ckpt", weights_only=True)["state_dict"]


def last_scores(out):
    rows = list(csv.DictReader(next(out.glob("csv/*/metrics.csv")).read_text().splitlines()))
    return {
        key: float(value)
        for row in rows
        for key, value in row.items()
        if value and key.startswith("val/")
    }


def test_a_killed_run_reaches_the_weights_of_an_unbroken_one(toys, tmp_path):
    settings = [*toys.clips, *SMALL, "embedding.batch_size=16", "trainer.max_epochs=10", "workers=1"]
    run("train", *settings, f"out={tmp_path / 'whole'}")
    with subprocess.Popen(script("train", *settings, f"out={tmp_path / 'killed'}")) as process:
        while process.poll() is None and not (tmp_path / "killed/last.ckpt").exists():
            time.sleep(0.01)
        process.kill()
    assert torch.load(tmp_path / "killed/last.ckpt")["epoch"] < 9
    run("train", *settings, f"out={tmp_path / 'killed'}")
    torch.testing.assert_close(weights(tmp_path / "killed"), weights(tmp_path / "whole"), rtol=0, atol=0)
    assert (
        json.loads((tmp_path / "whole/run.json").read_text())["versions"]["torch"] in torch.__version__
    )


def test_an_earlier_run_is_never_overwritten(toys, joint):
    before = joint.read_bytes()
    assert "seed" in refusal(
        "train", *toys.clips, *SMALL, "embedding.batch_size=16", "seed=1", f"out={joint.parent}"
    )
    assert joint.read_bytes() == before


@pytest.mark.parametrize("model", ["joint_embed", "captioner"])
def test_two_ranks_equal_one_process_also_in_a_sweep(model, toys, tmp_path, cold_cache):
    # With plain SGD, equal weights mean equal gradients. 13 validation items do not divide by two.
    settings = [f"model={model}", *SMALL, "trainer.max_epochs=2"]
    if model == "joint_embed":
        settings += [
            *toys.clips,
            "embedding.network.dropout=0",
            "embedding.optimizer._target_=torch.optim.SGD",
        ]
        settings += ["embedding.optimizer.lr=0.01"]
    else:
        settings += [
            *toys.images,
            "model.module.network.dropout=0",
            "model.module.optimizer._target_=torch.optim.SGD",
        ]
    batch = "model.data.batch_size"
    subprocess.run(
        script("train", "-m", *settings, *TWO_RANKS, f"{batch}=8", f"out={tmp_path / 'two'}"), check=True
    )
    run("train", *settings, f"{batch}=16", f"out={tmp_path / 'one'}")
    torch.testing.assert_close(
        weights(tmp_path / "two/0"), weights(tmp_path / "one"), rtol=1e-3, atol=1e-5
    )
    assert sorted(path.name for path in (tmp_path / "two").iterdir() if path.is_dir()) == ["0"]
    if model == "joint_embed":
        assert last_scores(tmp_path / "two/0") == last_scores(tmp_path / "one") != {}


def test_optuna_sweeps_the_joint_model_on_submitit(toys, tmp_path):
    sweep = [
        "sweep=joint_embed",
        "hydra/launcher=submitit_local",
        "hydra.sweeper.n_trials=2",
        "hydra.sweeper.n_jobs=2",
    ]
    subprocess.run(
        script("train", "-m", *sweep, *toys.clips, *SMALL, "trainer.max_epochs=1", f"out={tmp_path}"),
        check=True,
    )
    best = max(last_scores(tmp_path / job)["val/r1"] for job in "01")
    assert f"best_value: {str(best)[:5]}" in (tmp_path / "optimization_results.yaml").read_text()


def test_optuna_sweeps_deepsss(toys, captioner, tmp_path):
    sweep = ["sweep=deepsss", "experiment=paper", "hydra.sweeper.n_trials=3", f"captioner={captioner}"]
    run("evaluate", "-m", *sweep, *toys.films, f"out={tmp_path}")
    assert len(list(tmp_path.glob("*/metrics.json"))) == 3
    assert "scenes.theta" in (tmp_path / "optimization_results.yaml").read_text()


def test_the_slurm_launcher_gives_each_gpu_a_task():
    overrides = ["hydra/launcher=slurm", "hydra.launcher.gpus_per_node=4"]
    with initialize_config_module("vsum.conf", version_base="1.3"):
        launcher = compose("train", overrides, return_hydra_config=True).hydra.launcher
    assert launcher._target_.endswith("SlurmLauncher") and launcher.tasks_per_node == 4


def wandb_records(folder):
    """W&B's file is a LevelDB log: blocks of 32 kB, and pieces with 7-byte headers."""
    [path] = folder.glob("*.wandb")
    content, at, piece = path.read_bytes(), 7, b""
    while at + 7 <= len(content):
        length, kind = int.from_bytes(content[at + 4 : at + 6], "little"), content[at + 6]
        piece += content[at + 7 : at + 7 + length]
        at += 7 + length
        at += -at % 32768 if -at % 32768 < 7 else 0
        if kind in (1, 4):
            yield Record.FromString(piece)
            piece = b""


def test_wandb_offline(toys, joint, captioner, tmp_path, monkeypatch):
    for name in ("CACHE", "DATA", "CONFIG"):
        monkeypatch.setenv(f"WANDB_{name}_DIR", str(tmp_path))
    logger = ["logger=wandb", "logger.offline=true"]
    for epochs in (1, 2):
        run(
            "train",
            "-m",
            *toys.clips,
            *SMALL,
            *logger,
            f"trainer.max_epochs={epochs}",
            f"out={tmp_path / 'grid'}",
        )
    sessions = [list(wandb_records(folder)) for folder in tmp_path.glob("grid/0/wandb/offline-run-*")]
    runs = [next(record.run for record in records if record.HasField("run")) for records in sessions]
    assert len(runs) == 2 and runs[0].run_id == runs[1].run_id and runs[0].run_group == "grid"
    assert "backbone" in {item.key for item in runs[0].config.update}
    logged = {item.key or item.nested_key[0] for record in sessions[0] for item in record.history.item}
    assert {"train/loss", "val/r1", "retrievals"} <= logged

    def media(out):
        return {
            path.name.partition("_")[0]
            for path in (tmp_path / out).glob("wandb/offline-*/files/media/**/*.*")
        }

    run("evaluate", *toys.clips, f"checkpoint={joint}", *logger, f"out={tmp_path / 'a'}")
    run("evaluate", *toys.images, f"checkpoint={captioner}", *logger, f"out={tmp_path / 'b'}")
    run("infer", toys.film, *LIGHT, *logger, f"out={tmp_path / 'c'}")
    assert (
        media("a") >= {"evaluation", "retrievals", "map"}
        and "captions" in media("b")
        and "summary" in media("c")
    )


def test_a_moved_run_keeps_its_best_model_and_refuses_other_data(toys, tmp_path):
    clips = shutil.copytree(toys.clips[1].partition("=")[2], tmp_path / "clips")
    train = ["train", "dataset=clips", f"dataset.root={clips}", *SMALL, "embedding.optimizer.lr=0"]
    run(*train, "trainer.max_epochs=1", f"out={tmp_path / 'a'}")
    moved = (tmp_path / "a").rename(tmp_path / "b")
    run(*train, "trainer.max_epochs=2", f"out={moved}")
    assert [torch.load(moved / f"{name}.ckpt")["epoch"] for name in ("best", "last")] == [0, 1]

    with (clips / "captions.csv").open("a") as captions:
        captions.write("train0.mp4,another caption,train\n")
    assert "other data" in refusal(*train, "trainer.max_epochs=3", f"out={moved}")


def test_a_bad_clip_under_ddp_gets_one_line(tmp_path):
    (tmp_path / "captions.csv").write_text("file,caption\nbad.mp4,nothing\n")
    (tmp_path / "bad.mp4").touch()
    command = script("train", "dataset=clips", f"dataset.root={tmp_path}", *SMALL, *TWO_RANKS)
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr.endswith("bad.mp4: the file is empty\n") and "Traceback" not in done.stderr


def test_a_failed_trial_does_not_end_the_study(toys, tmp_path, capsys):
    sweep = [
        "sweep=deepsss",
        "experiment=histogram",
        "hydra.sweeper.n_trials=5",
        "hydra/sweeper/sampler=random",
    ]
    search = ["scenes.alpha=0", "scenes.theta=choice(0.6,7)"]
    run("evaluate", "-m", *sweep, *search, *toys.films, f"out={tmp_path}")
    assert "failed: scenes.alpha and theta" in capsys.readouterr().err
    assert "scenes.theta: 0.6" in (tmp_path / "optimization_results.yaml").read_text()


def test_a_slurm_job_of_one_task_spawns_its_ranks(toys, tmp_path):
    slurm = {
        "SLURM_NTASKS": "1",
        "SLURM_JOB_NAME": "a",
        "SLURM_PROCID": "0",
        "SLURM_LOCALID": "0",
        "SLURM_NODEID": "0",
    }
    settings = [*toys.clips, *SMALL, *TWO_RANKS, "model.data.batch_size=8", "trainer.max_epochs=1"]
    subprocess.run(script("train", *settings, f"out={tmp_path}"), env=os.environ | slurm, check=True)
    assert torch.load(tmp_path / "last.ckpt")["global_step"] == 48 * 3 // 16


def test_the_captioner_clips_gradients_in_mixed_precision(toys, tmp_path):
    mixed = ["trainer.precision=bf16-mixed", "trainer.gradient_clip_val=1", "trainer.max_epochs=1"]
    run(
        "train",
        "model=captioner",
        *toys.images,
        *SMALL,
        "model.module.network.hidden=8",
        *mixed,
        f"out={tmp_path}",
    )
    assert not torch.load(tmp_path / "last.ckpt")["optimizer_states"][0]["param_groups"][0]["fused"]
