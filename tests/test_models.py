import json
from itertools import product

import numpy as np
import torch
from torch.nn.functional import normalize

from tests.conftest import SMALL, refusal, run
from vsum.core.arrays import unit
from vsum.encoders.captioner import ExportedCaptioner
from vsum.encoders.features import Extractor
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.networks import OnDevice, image_network
from vsum.encoders.semantics import SHIPPED_CAPTIONER
from vsum.encoders.specs import Backbone, Compute
from vsum.models.checkpoint import read_checkpoint
from vsum.models.embeddings import Adapters, TanhTowers
from vsum.models.lstm import ShowAndTell
from vsum.models.vocabulary import END, START, Vocabulary
from vsum.training.losses import MarginLoss


def mean_of(out):
    return json.loads((out / "metrics.json").read_text())["mean"]


def test_equation_1_with_20_negatives_from_other_clips():
    torch.manual_seed(0)
    network, loss, clips = TanhTowers(8, 6, False), MarginLoss(), torch.arange(60) // 2
    videos, sentences = network.frames(torch.randn(60, 5, 8)), network.sentences(torch.randn(60, 6))
    scores, same = network.score(sentences, videos), clips[:, None] == clips
    loss.calibrate([scores.diagonal().detach()])
    distances = (videos.mean(1)[:, None] - sentences).square().sum(-1)
    torch.manual_seed(1)
    drawn = loss.draw(same)
    assert (drawn.sum(1) == 20).all() and not (drawn & same).any()
    margin = distances.diagonal().max()
    expected = [row[i] + (margin - row[drawn[i]]).clamp(min=0).sum() for i, row in enumerate(distances)]
    torch.manual_seed(1)
    torch.testing.assert_close(loss(scores, same), torch.stack(expected).mean(), rtol=1e-4, atol=1e-3)


def test_adapters_start_as_the_pretrained_model():
    features = torch.randn(3, 16)
    network = Adapters(16, 16, aligned=True)
    for side in (network.frames, network.sentences):
        torch.testing.assert_close(side(features), normalize(features))


def captioning_network():
    torch.manual_seed(0)
    return ShowAndTell(8, 1, Vocabulary.learn(["a b c"], 9).words, embedding=6, hidden=5).eval()


def test_equations_5_to_14():
    network, image, words = captioning_network(), torch.randn(1, 8), [START, 4, 6, END]
    (wi, wf, wo, wc), (ui, uf, uo, uc) = (
        network.from_input.weight.chunk(4),
        network.from_output.weight.chunk(4),
    )
    m, c, total = torch.zeros(5), torch.zeros(5), 0
    inputs = [network.encode(image)[0], *(network.embed.weight[words[:-1]] * 6**0.5)]
    for x, target in zip(inputs, [None, *words[1:]], strict=True):
        c = (wf @ x + uf @ m).sigmoid() * c + (wi @ x + ui @ m).sigmoid() * (wc @ x + uc @ m).tanh()
        m = (wo @ x + uo @ m).sigmoid() * c
        total = total if target is None else total - network.logits(m).log_softmax(0)[target]
    torch.testing.assert_close(network(image, torch.tensor([[*words, 0, 0]])), total)


def test_a_wide_beam_is_an_exhaustive_search_and_batches_change_nothing():
    network, images = captioning_network(), 9 * torch.randn(4, 8)
    endings = [[*words, END] for size in (1, 2) for words in product((4, 5, 6), repeat=size)]
    endings += [list(words) for words in product((4, 5, 6), repeat=3)]
    for image, found in zip(
        images, network.decode(network.encode(images), beams=40, max_words=3), strict=True
    ):
        best = min(
            endings, key=lambda words: network(image[None], torch.tensor([[START, *words]])) / len(words)
        )
        assert found == network.vocabulary.decode(best)
    assert network.caption(images.numpy()) == [
        network.caption(image[None].numpy())[0] for image in images
    ]


def test_the_joint_model_learns(toys, joint, tmp_path):
    run("evaluate", *toys.clips, f"checkpoint={joint}", f"out={tmp_path}")
    assert mean_of(tmp_path)["r1"] > 0.4 and (tmp_path / "figures/map.png").exists()  # chance is 0.08
    assert "val/median_rank" in next(joint.parent.glob("csv/*/metrics.csv")).read_text()


def test_the_captioner_learns_and_its_compact_copy_agrees(toys, captioner, tmp_path):
    for model in (captioner, captioner.with_name("captioner.safetensors")):
        run("evaluate", *toys.images, "dataset.split=train", f"checkpoint={model}", f"out={tmp_path}")
        assert mean_of(tmp_path)["bleu4"] > 0.7


def test_the_shipped_captioner_on_real_images(shared, tmp_path):
    run(
        "evaluate",
        "dataset=coco",
        f"dataset.root={shared / 'coco'}",
        "dataset.split=train+test",
        f"out={tmp_path}",
    )
    assert mean_of(tmp_path)["cider"] >= 0.70


def test_captions_alone_train_a_captioner(toys, tmp_path):
    run("train", "model=text_captioner", toys.images[1], "trainer.max_epochs=1", f"out={tmp_path}")
    network = read_checkpoint(tmp_path / "captioner.safetensors").network()
    assert network.memory.shape == (48, 320) and set(
        network.caption(np.ones((1, 768)))[0].split()
    ) <= set(network.vocabulary.words)


def test_a_shot_detector_trains_and_plugs_in(toys, tmp_path):
    sources = ["dataset.sources={train:[films,images],val:[images]}", "dataset.edits={train:8,val:2}"]
    run(
        "train",
        "model=shot_detector",
        f"dataset.root={toys.film.parents[1]}",
        *sources,
        "trainer.max_epochs=1",
        f"out={tmp_path}",
    )
    run("infer", toys.film, "task=shots", f"shots.weights={tmp_path / 'shots.onnx'}", f"out={tmp_path}")
    assert json.loads((tmp_path / "shapes/analysis.json").read_text())["shots"][-1]["end_frame"] == 384


def test_a_model_is_not_scored_on_what_it_was_trained_on(toys, joint, tmp_path):
    (tmp_path / "captions.csv").write_text("file,caption,split\ntrain0.mp4,a thing,test\n")
    (tmp_path / "train0.mp4").touch()
    assert "was trained on 1 of" in refusal(
        "evaluate", "dataset=clips", f"dataset.root={tmp_path}", f"checkpoint={joint}"
    )


def test_fine_tuning_changes_the_backbone_that_the_checkpoint_brings(toys, tmp_path):
    steps = [
        "trainer.limit_train_batches=2",
        "trainer.max_epochs=1",
        "embedding.batch_size=4",
        "workers=1",
    ]
    run(
        "train",
        "experiment=finetune",
        *toys.clips,
        *SMALL,
        *steps,
        "model.module.backbone_lr=1e-4",
        f"out={tmp_path}",
    )
    tuned = Backbone.of(read_checkpoint(tmp_path / "best.ckpt"))
    pictures = np.random.default_rng(0).integers(0, 255, (2, 224, 224, 3), np.uint8)
    ours, stock = (ImageEncoder(b, Compute("cpu"))(pictures) for b in (tuned, Backbone(tuned.model)))
    np.testing.assert_allclose(ours, OnDevice(image_network(tuned), "cpu", False)(pictures), atol=1e-3)
    assert np.abs(ours - stock).max() > 0.01


def test_int8_keeps_the_features(shared):
    from vsum.media.images import read_image

    pictures = np.stack(
        [read_image(path, 224) for path in sorted((shared / "coco/val2017").iterdir())[:4]]
    )
    exact = OnDevice(image_network(Backbone()), "cpu", False)(pictures)
    assert np.vecdot(unit(exact), unit(ImageEncoder(Backbone(), Compute("cpu"))(pictures))).min() > 0.97


def test_the_exported_captioner_says_what_torch_says():
    model, features = (
        read_checkpoint(SHIPPED_CAPTIONER),
        Extractor().sentences(["a dog", "a red bus", "pizza"]),
    )
    assert ExportedCaptioner(model).caption(np.float32(features)) == model.network().caption(features)
