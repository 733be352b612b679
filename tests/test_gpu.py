"""A GPU's code, on the CPU as well where that can be. Nothing is downloaded: weights are random."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import av
import ctranslate2
import numpy as np
import pytest
import torch

from benchmarks import standins
from tests.conftest import run
from vsum import Pipeline, VsumError
from vsum.core.arrays import unit
from vsum.encoders import specs, whisper
from vsum.encoders.batching import BATCH, Batcher
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.hub import Pretrained
from vsum.encoders.specs import Backbone, Compute
from vsum.media import nvidia
from vsum.media.index import read_index
from vsum.media.source import Video
from vsum.media.write import Excerpt, write_clips, write_film
from vsum.models.checkpoint import read_checkpoint
from vsum.models.importance import ContextProbe

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
DEVICES = [pytest.param("cuda", marks=needs_cuda)]
ANYWHERE = ["cpu:0", *DEVICES]


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    import timm

    folder = tmp_path_factory.mktemp("backbone")
    timm.models._hub.save_for_hf(timm.create_model("test_vit"), folder, safe_serialization=True)
    return folder


@pytest.mark.parametrize("device", ANYWHERE)
def test_features_agree_with_the_cpus(device, untrained):
    from vsum.encoders.networks import OnDevice, image_network

    backbone = Backbone(str(untrained))
    pictures = np.random.default_rng(0).integers(0, 255, (130, 224, 224, 3), np.uint8)
    exact = OnDevice(image_network(backbone), "cpu", reduced=False)(pictures)
    assert np.vecdot(unit(exact), unit(ImageEncoder(backbone, Compute(device))(pictures))).min() > 0.99


@pytest.mark.parametrize("device", DEVICES)
def test_a_captioner_trains_on_the_device_and_loads_on_the_cpu(device, untrained, toys, tmp_path):
    where = [f"backbone={untrained}", f"trainer.accelerator={device}", f"compute.device={device}"]
    run(
        "train",
        "model=captioner",
        *toys.images,
        *where,
        "trainer.max_epochs=5",
        "trainer.gradient_clip_val=1.0",
        f"out={tmp_path}",
    )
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


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return standins.film(tmp_path_factory.mktemp("film") / "film.mp4", 16, 432)


def test_threads_share_batches_and_each_gets_its_own_rows():
    batches, handed_in = [], threading.Barrier(3)

    def network(batch):
        if not batches:
            handed_in.wait()
        batches.append({int(row[0]) // 1000 for row in batch})
        return -batch

    def rows(video):
        yield from (np.array([1000 * video + number]) for number in range(BATCH // 4))
        handed_in.wait()

    batcher = Batcher(network)
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda video: [int(row[0]) for row in batcher(rows(video))], (1, 2)))
    assert found == [[-1000 * video - number for number in range(BATCH // 4)] for video in (1, 2)]
    assert len(batches) == 2 and batches[1] == {1, 2}


def test_a_failed_batch_reaches_its_caller_and_the_next_one_runs():
    batcher = Batcher(lambda batch: np.array([[1 // int(batch.min())]] * len(batch)))
    with pytest.raises(ZeroDivisionError):
        list(batcher([np.array([0])]))
    assert list(batcher([np.array([1])])) == [1]


@pytest.mark.parametrize("device", ANYWHERE)
def test_a_folder_is_summarized_on_the_device(device, film, tmp_path):
    model, folder = standins.siglip(tmp_path / "siglip", layers=1), tmp_path / "videos"
    folder.mkdir()
    shutil.copy(film, folder)
    standins.film(folder / "other.mp4", 12, 144, seed=1)
    plain = ["titles=numbered", "screen_text=false", "summary.seconds=4", "query=red"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VSUM_MODELS", str(tmp_path / "models"))
        run("infer", folder, f"backbone={model}", f"compute.device={device}", *plain, f"out={tmp_path}")
    for name, shots in (("film", 4), ("other", 3)):
        assert len(json.loads((tmp_path / name / "analysis.json").read_text())["shots"]) == shots
        assert Video.open(tmp_path / name / "summary.mp4").stated_frames == pytest.approx(100, abs=15)


@needs_cuda
def test_whisper_hears_on_the_device(tmp_path, monkeypatch):
    if whisper.whisper_device("cuda") == "cpu":
        pytest.skip('needs cuBLAS 12: pip install ".[gpu]"')
    monkeypatch.setenv("VSUM_MODELS", str(tmp_path / "models"))
    model = Pretrained.named(str(standins.whisper(tmp_path / "whisper")))
    noise = np.random.default_rng(0).normal(0, 0.1, 3 * 16_000).astype(np.float32)
    encoded = []
    for device in ("cpu", "cuda"):
        loaded = whisper._load(model, device)
        assert loaded.model.device == device
        features = np.resize(loaded.feature_extractor(noise), (80, 3000))
        states = (
            loaded.encode(features).to_device(ctranslate2.Device.cpu).to(ctranslate2.DataType.float32)
        )
        encoded.append(np.array(states).ravel())
        [words] = whisper.transcribe(model, device, "en", [noise])
        assert all(0 <= word.start <= word.end <= 30 for word in words)
    assert np.dot(*unit(np.stack(encoded))) > 0.98


@pytest.fixture
def with_gpu(monkeypatch, cold_cache):
    """As if there were one, and every video were large enough for it."""
    monkeypatch.setattr(specs, "_has_gpu", lambda: True)
    monkeypatch.setattr(nvidia, "repays", lambda *_: True)


class Shrinking:
    """Gives frames as NVDEC does: small, in NV12, with no duration and no sync mark."""

    def __init__(self, stream, gpu):
        self.source = stream.codec_context
        self.flush_buffers = self.source.flush_buffers

    def decode(self, packet):
        for frame in self.source.decode(packet):
            small = frame.reformat(nvidia.SCAN_WIDTH, 360, "nv12")
            small.duration, small.key_frame = 0, False
            yield small


@pytest.mark.parametrize("decoder", [Shrinking, pytest.param(nvidia.nvdec, marks=needs_cuda)])
def test_nvdec_gives_the_same_shots(decoder, film, with_gpu, monkeypatch):
    on_cpu = Pipeline(compute=Compute(codecs="cpu")).open(film)
    expected = [(shot.frames, shot.transition) for shot in on_cpu.shots]
    monkeypatch.setattr(nvidia, "nvdec", decoder)
    monkeypatch.setattr("vsum.media.scan._decoder", lambda *_, **__: pytest.fail("went back to the CPU"))
    on_gpu = Pipeline().open(film)
    assert [(shot.frames, shot.transition) for shot in on_gpu.shots] == expected and len(expected) == 4
    assert on_gpu.timeline.duration == 16
    assert on_gpu.index.sync_stamps.tolist() == on_cpu.index.sync_stamps.tolist()


def test_the_cpu_takes_over_from_a_gpu_that_cannot_decode_or_encode(film, with_gpu, tmp_path):
    footage = Pipeline(compute=Compute("cuda:99")).open(film)
    assert [shot.start_frame for shot in footage.shots] == [0, 100, 200, 300]
    out = write_clips(footage.video, footage.index, [(90, 110)], tmp_path / "out.mp4", 1920, gpu=99)
    assert Video.open(out).stated_frames == 20 and not list(tmp_path.glob(".*"))


@needs_cuda
def test_nvenc_writes_the_same_frames(film, tmp_path):
    video = Video.open(film)
    excerpt, written = Excerpt(video, read_index(video), [(90, 110)]), []
    try:
        written.append(write_film([excerpt], tmp_path / "gpu.mp4", (768, 432), False, nvidia.nvenc(0)))
    except (av.FFmpegError, VsumError) as error:
        pytest.skip(f"this GPU has no encoder: {error}")
    written.append(write_film([excerpt], tmp_path / "cpu.mp4", (768, 432), False))
    ours, usual = (np.stack([f.to_ndarray() for f in av.open(path).decode()]) for path in written)
    assert np.abs(ours.astype(int) - usual).mean() < 3


def test_a_brief_job_stays_on_the_cpu_and_has_the_same_key(film, with_gpu, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(specs, "cores", lambda: 2)
    one, many = (Pipeline().for_videos([film] * count) for count in (1, 100))
    assert (one.compute.chosen_device, many.compute.chosen_device) == ("cpu", "cuda")
    assert one.key(film, "shots", None) == many.key(film, "shots", None)
    assert Pipeline(compute=Compute("cuda")).for_videos([film]).compute.chosen_device == "cuda"


@pytest.mark.parametrize("device", ["cpu", *DEVICES])
def test_a_long_videos_importance_survives_half_precision(device):
    torch.manual_seed(0)
    features = torch.randn(2, 768).repeat_interleave(1000, dim=0) + 0.1 * torch.randn(2000, 768)
    network = ContextProbe(768).to(device).eval()
    network.prepare(*unit(np.random.default_rng(0).normal(size=(2, 12, 768))))
    with torch.autocast(device, torch.float16):
        mixed = network(features.to(device))
    torch.testing.assert_close(mixed, network(features.to(device)))
