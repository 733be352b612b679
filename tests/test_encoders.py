"""Any pretrained model gives its own features, with no weight made up. These have random weights."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.conftest import ROOT, SMALL, run
from vsum import VsumError
from vsum.encoders import batching, frozen, hub
from vsum.encoders.hub import Pretrained
from vsum.encoders.networks import OnDevice, image_network, text_network
from vsum.encoders.specs import MINILM, Backbone, Compute
from vsum.models.checkpoint import read_checkpoint

TINY = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}


def saved(model, folder, **options):
    model.save_pretrained(folder, **options)
    (folder / "preprocessor_config.json").write_text(
        json.dumps({"image_mean": [0.5] * 3, "image_std": [0.5] * 3})
    )
    return str(folder)


def test_a_classifier_in_shards_gives_its_class_token(tmp_path):
    model = transformers.ViTForImageClassification(transformers.ViTConfig(image_size=32, **TINY)).eval()
    backbone = Backbone(saved(model, tmp_path, max_shard_size="20KB"), 32)
    pictures = torch.randint(0, 255, (2, 32, 32, 3), dtype=torch.uint8)
    expected = model.vit(pictures.permute(0, 3, 1, 2) / 127.5 - 1).last_hidden_state[:, 0]
    assert (tmp_path / hub.SHARD_LIST).exists()
    torch.testing.assert_close(image_network(backbone)(pictures), expected)


def test_missing_or_changed_weights_are_refused(tmp_path):
    name = saved(transformers.ViTModel(transformers.ViTConfig(image_size=32, **TINY)), tmp_path)
    revision, config = Pretrained.named(name).revision, tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 2}))
    with pytest.raises(VsumError, match="lacks weights"):
        image_network(Backbone(name, 32))
    with pytest.raises(VsumError, match="has changed since"):
        image_network(Backbone(name, 32, revision=revision))


def test_token_0_is_a_word_and_padding_changes_nothing(tmp_path):
    model = transformers.RobertaModel(transformers.RobertaConfig(vocab_size=9, **TINY)).eval()
    network = OnDevice(text_network(Pretrained.named(saved(model, tmp_path))), "cpu", False)
    expected = torch.nn.functional.normalize(model(torch.tensor([[0, 5, 2]])).last_hidden_state.mean(1))
    batch = batching._stack((np.array([0, 5, 2]), np.array([0, 5, 6, 7, 2])))
    np.testing.assert_allclose(network(batch)[:1], expected.detach(), atol=1e-5)


def test_a_siglip_with_16_positions_reads_lower_case(tmp_path, monkeypatch):
    monkeypatch.setenv("VSUM_MODELS", str(tmp_path / "models"))
    text = TINY | {"max_position_embeddings": 16, "vocab_size": 9, "bos_token_id": 2, "eos_token_id": 1}
    config = transformers.SiglipConfig(text_config=text, vision_config=TINY)
    name = saved(transformers.SiglipModel(config), tmp_path / "siglip")
    tokenizer = Tokenizer(models.WordLevel({"<pad>": 0, "<eos>": 1, "?": 2, "dog": 3}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(f"{name}/tokenizer.json")
    upper, lower, long = frozen.TextEncoder(Pretrained.named(name), Compute("cpu"))(
        ["DOG", "dog", "x " * 40]
    )
    assert np.array_equal(upper, lower) and not np.allclose(lower, long)


def test_what_another_library_left_out_is_fetched(tmp_path, monkeypatch):
    import huggingface_hub

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    hub._fetch.cache_clear()
    huggingface_hub.hf_hub_download(MINILM, "config.json")
    assert tmp_path in Pretrained.named(MINILM).file("tokenizer.json").parents
    hub._fetch.cache_clear()


def test_a_researchers_own_network_trains_and_loads_only_once_they_name_it(toys, tmp_path, monkeypatch):
    (tmp_path / "my_lab.py").write_text(
        "from vsum.models import embeddings\nclass Adapters(embeddings.Adapters): ..."
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    own = "embedding.network._target_=my_lab.Adapters"
    run("train", *toys.clips, *SMALL, own, "trainer.max_epochs=1", f"out={tmp_path}")
    assert read_checkpoint(tmp_path / "best.ckpt").card["backbone"]["revision"] in hub.PINNED.values()
    command = [
        sys.executable,
        ROOT / "evaluate.py",
        *toys.clips,
        "checkpoint=best.ckpt",
        "figures=false",
    ]
    assert "plugins=" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    subprocess.run([*command, "plugins=my_lab"], cwd=tmp_path, check=True)
