"""Trainable summarizers, and the protocol that scores them."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from tests.conftest import LIGHT, refusal, run
from vsum import Analysis
from vsum.data.folds import Folds
from vsum.data.summaries import FeatureFile
from vsum.evaluation.comparison import compare


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    """People like the frames whose first feature is high. The last video has no summaries."""
    path, random = tmp_path_factory.mktemp("h5") / "set.h5", np.random.default_rng(0)
    with h5py.File(path, "w") as file:
        for number in range(1, 12):
            group, rows = (
                file.create_group(f"video_{number}"),
                random.normal(size=(20, 8)).repeat(4, axis=0),
            )
            group["features"], group["gtscore"] = rows, rows[:, 0]
            if number < 11:
                group["picks"], group["n_frames"] = np.arange(0, 1200, 15), 1200
                group["change_points"] = [(start, start + 59) for start in range(0, 1200, 60)]
                group["user_summary"] = [(rows[:, 0] > np.quantile(rows[:, 0], 0.85)).repeat(15)] * 2
    return path


def test_folds_test_each_video_once_and_never_choose_on_it(features, tmp_path):
    videos = FeatureFile(features).videos()
    splits = [Folds(fold)(videos) for fold in range(5)]
    assert sorted(v.alias for split in splits for v in split["test"]) == sorted(
        f"video_{n}" for n in range(1, 11)
    )
    assert all(all(split.values()) and sum(map(len, split.values())) == 11 for split in splits)
    listed = [{"train_keys": ["video_1", "video_2", "video_3"], "test_keys": ["set/video_9"]}]
    (tmp_path / "splits.json").write_text(json.dumps(listed))
    split = Folds(0, splits=tmp_path / "splits.json")(videos)
    assert [len(split[part]) for part in ("train", "val")] == [2, 1] and split["test"][
        0
    ].alias == "video_9"


def test_one_command_trains_all_folds_into_one_table(features, tmp_path, capsys):
    data = ["dataset=h5", f"dataset.root={features}"]
    pace = ["summarizer.optimizer.lr=0.01", "summarizer.network.dropout=0", "trainer.max_epochs=3"]
    run(
        "train",
        "-m",
        "model=importance",
        *data,
        *pace,
        "folds=2",
        "fold=0,1",
        "summarizer=context,linear,vasnet",
        f"out={tmp_path}",
    )
    rows = [line.split("|")[1:] for line in (tmp_path / "sweep.md").read_text().splitlines()[2:]]
    means = {
        row[0].strip(): (int(row[1]), float(row[5].split()[0])) for row in rows if "less" not in row[0]
    }
    assert (
        len(rows) == 5
        and len(means) == 3
        and all(items == 10 and tau > 0.3 for items, tau in means.values())
    )
    assert "\\toprule" in (tmp_path / "sweep.tex").read_text()
    run("evaluate", *data, f"importance={tmp_path / '0/best.ckpt'}", f"out={tmp_path / 'again'}")
    first, again = (
        json.loads((tmp_path / f"{name}/metrics.json").read_text()) for name in ("0", "again")
    )
    assert first["per_item"] == again["per_item"] and "are left out" in capsys.readouterr().out


def test_a_sweeps_differences_are_paired():
    def job(scores):
        return {"mean": {"f": np.mean(scores)}, "per_item": {n: {"f": s} for n, s in enumerate(scores)}}

    table = compare([({"seed": "0"}, job([0.1, 0.5, 0.8])), ({"seed": "1"}, job([0.2, 0.6, 0.9]))])
    assert table.rows[2] == ["  less the first", "3", "+0.100 (+0.100 to +0.100)"]


def tvsum(root, film, seconds=32):
    """The TSV release, at 30 frames a second where the film has 12. People like its second quarter."""
    ratings = ",".join(np.where(np.arange(30 * seconds) // 240 == 1, "5", "1"))
    (root / "ydata-tvsum50-anno.tsv").write_text(f"shapes\tVT\t{ratings}\n" * 3)
    (root / "ydata-tvsum50-info.tsv").write_text(
        f"category\tvideo_id\ttitle\turl\tlength\nVT\tshapes\t\t\t0:{seconds}\n"
    )
    shutil.copy(film, root)
    return ["dataset=tvsum", f"dataset.root={root}"]


def test_a_model_trained_on_videos_steers_a_summary_by_time(toys, tmp_path):
    data = tvsum(tmp_path, toys.film)
    run("train", "model=importance", *data, "backbone=mobilenet", "summarizer=linear", f"out={tmp_path}")
    model = f"importance={tmp_path / 'best.ckpt'}"
    run("infer", toys.film, *LIGHT, model, "summary.coverage=0", "render=false", f"out={tmp_path}")
    analysis = Analysis.load(tmp_path / "shapes/analysis.json")
    assert all(8 <= frame / 12 < 16 for frame in np.argsort(analysis.importance)[-72:])
    liked = sum(clip.duration for clip in analysis.summary if 8 <= clip.start < 16)
    assert liked > 2 / 3 * analysis.summary_seconds
    assert "trained on all of these" in refusal("evaluate", *data, model, f"out={tmp_path}")


def test_the_knapsack_runs_over_kernel_segments_and_another_video_is_refused(toys, tmp_path):
    settings = [
        "summary=uniform",
        "protocol=knapsack",
        "summary.ratio=0.3",
        "figures=false",
        f"out={tmp_path}",
    ]
    run("evaluate", *tvsum(tmp_path, toys.film), *settings)
    clips = json.loads(Path(tmp_path, "predictions.json").read_text())["shapes"]
    assert clips and all(
        edge % 60 == 0 for clip in clips for edge in clip
    )  # the film's cuts, in the labels' frames
    assert "but its labels 40.0 s" in refusal("evaluate", *tvsum(tmp_path, toys.film, 40), *settings)
