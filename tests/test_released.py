"""What the first release stored still opens. Its own code wrote the files in stored/release-1."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from tests.conftest import LIGHT, run
from vsum import Analysis, Pipeline
from vsum.data import toy
from vsum.models.checkpoint import read_checkpoint
from vsum.shots.learned import LearnedShots

STORED = Path(__file__).with_name("stored") / "release-1"
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "project"))


def test_models_give_what_they_gave():
    def network(name):
        return read_checkpoint(STORED / name).network()

    wave = np.sin(np.arange(1280))[None]
    assert network("joint.ckpt").embed_frames(wave[:, :768])[0, :4] == pytest.approx(
        EXPECTED["joint"], abs=1e-5
    )
    assert network("run/best.ckpt").embed_frames(wave)[0] == pytest.approx(EXPECTED["run"], abs=1e-5)
    assert network("captioner.safetensors").caption(wave) == [EXPECTED["caption"]]
    footage = Pipeline(LearnedShots(weights=STORED / "shots.onnx")).open(STORED / "films/shapes.mp4")
    assert [shot.start_frame for shot in footage.shots] == EXPECTED["shots"]


@pytest.mark.parametrize("out", ["run", None])
def test_a_run_resumes(out, project):
    toy.write_clips(Path("clips"), train=8, held_out=2)
    settings = "dataset=clips dataset.root=clips backbone=mobilenet embedding=paper"
    settings += " embedding.network.hidden=2 embedding.network.dim=4"
    if out:
        run("train", *settings.split(), "trainer.max_epochs=2", f"out={out}")
        assert torch.load("run/last.ckpt")["global_step"] == 2
    else:
        folder = Path("run").rename("outputs/train-clips-0123abcd")
        run("train", *settings.split(), "trainer.max_epochs=1")
        assert list(Path("outputs").glob("train-*")) == [folder]


def test_a_result_folder_opens_and_a_rerun_loses_none_of_it(project):
    folder = Path("outputs/shapes")
    before = {path.read_bytes() for path in folder.glob("[!.]*")}
    analysis = Analysis.load(folder / "analysis.json")
    assert (len(analysis.shots), analysis.summary_query) == (4, "a shape on snow")
    run(
        "infer",
        "films/shapes.mp4",
        "checkpoint=joint.ckpt",
        "captioner=captioner.safetensors",
        *LIGHT[:1],
    )
    assert list(Path("outputs").iterdir()) == [folder]
    assert before <= {path.read_bytes() for path in folder.rglob("*.*")}
