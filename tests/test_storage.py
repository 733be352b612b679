"""Nothing is lost, nothing is stale, and nothing stored is run."""

import pickle
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from time import sleep

import numpy as np
import pytest
import torch
from PIL import Image

from tests.conftest import LIGHT, SMALL, refusal, run
from vsum import Pipeline, VsumError
from vsum.core.feature_store import FeatureStore
from vsum.core.files import digest
from vsum.data.toy import write_video
from vsum.encoders.features import Extractor
from vsum.encoders.specs import Backbone
from vsum.media.clips import Sampling
from vsum.models.checkpoint import read_checkpoint


def squares(items, computed, fail_at=None):
    def compute(group):
        if fail_at in group:
            raise KeyboardInterrupt
        computed.extend(group)
        sleep(0.01)
        return np.array([[item, item**2] for item in group])

    table = FeatureStore("squares").table(items, [digest(item) for item in items], compute, 4, "items")
    assert isinstance(table, np.memmap) and table.tolist() == [[item, item**2] for item in items]


def test_features_survive_an_interruption_and_serve_other_sets(cold_cache):
    computed = []
    with pytest.raises(KeyboardInterrupt):
        squares(range(20), computed, fail_at=9)
    squares(range(20), computed)
    squares([19, 3, 3, 20], computed)
    assert computed == list(range(21))


def test_parallel_jobs_share_the_work(cold_cache):
    shares = [[], []]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda share: squares(range(44), share), shares))
    assert all(shares) and sorted(shares[0] + shares[1]) == list(range(44))


def test_damaged_entries_are_rebuilt(cold_cache, toys):
    squares(range(8), [])
    shots = Pipeline().open(toys.film).shots
    for path in cold_cache.rglob("*.*"):
        if content := path.read_bytes():
            path.write_bytes(content[:-2] + b"\x01\x02")
    computed = []
    squares(range(8), computed)
    assert computed == list(range(8)) and Pipeline().open(toys.film).shots == shots


def test_a_changed_file_or_setting_gets_new_features(tmp_path):
    extractor, clip, image = (
        Extractor(Backbone("timm/mobilenetv3_large_100.ra_in1k")),
        tmp_path / "a.mp4",
        tmp_path / "a.bmp",
    )
    features = []
    for seed in range(2):
        frames = np.random.default_rng(seed).integers(0, 255, (9, 32, 32, 3), np.uint8)
        write_video(clip, frames, 3)
        Image.fromarray(frames[0]).save(image)
        features += [extractor.clips([clip]), extractor.images([image])]
    features.append(replace(extractor, sampling=Sampling(8, 0.1)).clips([clip]))
    assert len({table.tobytes() for table in features}) == 5


def test_a_kill_in_mid_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    code = f"""
import os, pathlib, vsum.core.files
with vsum.core.files.atomic(pathlib.Path({str(tmp_path / "a")!r})) as scratch:
    scratch.write_text("ne")
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert (tmp_path / "a").read_text() == "old"


@contextmanager
def full_disk():
    """No file can grow past 12 kB. Not a fixture, whose limit would also hit pytest's own log."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_keeps_the_summary_and_the_checkpoint(toys, tmp_path):
    infer, train = (
        ["infer", toys.film, *LIGHT, f"out={tmp_path}"],
        ["train", *toys.clips, *SMALL, f"out={tmp_path}"],
    )
    run(*infer)
    run(*train, "trainer.max_epochs=1")
    before = {
        path: path.read_bytes() for path in (tmp_path / "shapes/summary.mp4", tmp_path / "last.ckpt")
    }
    with full_disk():
        assert "summary.mp4: could not be written" in refusal(*infer, "summary.ratio=0.5")
        assert ".ckpt: could not be written" in refusal(*train, "trainer.max_epochs=2")
    assert all(path.read_bytes() == content for path, content in before.items())
    assert not list(tmp_path.rglob("*.partial"))


def test_loading_a_checkpoint_runs_nothing_from_it(joint, tmp_path):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"vsum": Payload()}, tmp_path / "zip.ckpt")
    (tmp_path / "plain.ckpt").write_bytes(pickle.dumps(Payload()))
    stored = torch.load(joint)
    stored["vsum"] |= {
        "network": "builtins.open",
        "settings": {"file": str(tmp_path / "ran"), "mode": "w"},
    }
    torch.save(stored, tmp_path / "named.ckpt")
    for name in ("zip", "plain", "named"):
        with pytest.raises(VsumError):
            read_checkpoint(tmp_path / f"{name}.ckpt").network()
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_of_the_wrong_kind(toys, joint, captioner):
    assert "holds a captioner model" in refusal("infer", toys.film, f"checkpoint={captioner}")
    assert "holds a joint_embed model" in refusal("infer", toys.film, f"captioner={joint}")
