"""These need a CUDA device, and no download: the backbone has random weights."""

import numpy as np
import pytest
import torch

from tests.conftest import run
from vsum.core.arrays import unit
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.specs import Backbone, Compute
from vsum.models.checkpoint import read_checkpoint

DEVICES = [
    pytest.param(
        "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
    )
]


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    import timm

    folder = tmp_path_factory.mktemp("backbone")
    timm.models._hub.save_for_hf(timm.create_model("test_vit"), folder, safe_serialization=True)
    return folder


@pytest.mark.parametrize("device", DEVICES)
def test_features_agree_with_the_cpus(device, untrained):
    from vsum.encoders.networks import OnDevice, image_network

    backbone = Backbone(str(untrained))
    pictures = np.random.default_rng(0).integers(0, 255, (130, 224, 224, 3), np.uint8)
    exact = OnDevice(image_network(backbone), "cpu", reduced=False)(pictures)
    assert np.vecdot(unit(exact), unit(ImageEncoder(backbone, Compute(device))(pictures))).min() > 0.99


@pytest.mark.parametrize("device", DEVICES)
def test_a_captioner_trains_on_the_device_and_loads_on_the_cpu(device, untrained, toys, tmp_path):
    where = [f"backbone={untrained}", f"trainer.accelerator={device}", f"compute.device={device}"]
    run("train", "model=captioner", *toys.images, *where, "trainer.max_epochs=5", f"out={tmp_path}")
    assert (
        len(read_checkpoint(tmp_path / "last.ckpt").network().caption(np.ones((1, 64)))[0].split()) > 2
    )


@pytest.mark.parametrize("device", DEVICES)
def test_the_joint_losses_run_in_mixed_precision(device):
    from vsum.models.embeddings import Adapters, TanhTowers
    from vsum.training.losses import InfoNCE, MarginLoss

    frames, sentences = (
        torch.randn(32, 4, 64, device=device).half(),
        torch.randn(32, 64, device=device).half(),
    )
    for network, loss in (
        (Adapters(64, 64, True), InfoNCE()),
        (TanhTowers(64, 64, False), MarginLoss()),
    ):
        network, loss, values = network.to(device).eval(), loss.to(device), []
        for mixed in (False, True):
            with torch.autocast(device, torch.bfloat16, enabled=mixed):
                scores = network.score(network.sentences(sentences), network.frames(frames))
                values.append(loss(scores, torch.eye(32, dtype=torch.bool, device=device)).item())
        assert values[1] == pytest.approx(values[0], rel=0.05)
