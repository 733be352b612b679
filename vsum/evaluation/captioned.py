"""Retrieval of clips by their captions, and captions against people's."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vsum.core.errors import require
from vsum.data.corpus import Corpus, Split
from vsum.data.examples import caption_examples, retrieval_examples
from vsum.encoders.features import Extractor
from vsum.encoders.specs import Backbone
from vsum.evaluation.result import Result
from vsum.media.clips import Sampling
from vsum.metrics.captions import caption_counts, corpus_scores
from vsum.metrics.retrieval import ranks, retrieval_scores
from vsum.models.checkpoint import Checkpoint
from vsum.models.embeddings import Adapters


def evaluate_retrieval(
    corpus: Corpus,
    split_name: str,
    extractor: Extractor,
    joint: Checkpoint | None,
    figures: Path | None,
) -> Result:
    """Every caption is a query, scored alone against all of the split's clips."""
    split = _unseen(corpus, split_name, joint)
    items, names = split.items, [item.name for item in split.items]
    if joint:
        extractor = extractor.for_joint(joint)
    else:
        require(
            extractor.aligned,
            "with no checkpoint=, retrieval needs a backbone with a text side: backbone=siglip",
        )
    frames, sentences = (
        extractor.clips([item.path for item in items]),
        extractor.sentences(split.sentences),
    )
    network = (
        joint.network()
        if joint
        else Adapters(frames.shape[-1], sentences.shape[-1], aligned=True).eval()
    )
    clips, owners = network.embed_frames(frames), split.owners
    scores = network.score_all(network.embed_sentences(sentences), clips)
    places, best = ranks(owners, scores), scores.argmax(axis=1)
    if figures:
        from vsum.evaluation.figures import picture_map

        def pictures(shown: list[int]) -> list[Any]:
            return [extractor.reader(items[clip].path, Sampling(frames=1), 96)[0] for clip in shown]

        picture_map(figures / "map.png", clips.mean(axis=1), pictures)
    by_clip = [places[owners == clip] for clip in range(len(items))]
    chance = {f"r{k}": min(1.0, k / len(items)) for k in (1, 5, 10)} | {
        "median_rank": (len(items) + 1) / 2
    }
    return Result(
        retrieval_scores(places),
        dict(zip(names, map(retrieval_scores, by_clip), strict=True)),
        {name: [names[found] for found in best[owners == clip]] for clip, name in enumerate(names)},
        len(items) + split.missing,
        "clips",
        {"random": chance},
        f"Text to video, with {len(owners)} captions as queries.",
        retrieval_examples(items, owners, scores),
        lambda drawn: retrieval_scores(np.concatenate([by_clip[clip] for clip in drawn])),
    )


def evaluate_captions(
    corpus: Corpus, split_name: str, extractor: Extractor, captioner: Checkpoint
) -> Result:
    require(corpus.media == "images", "captions are evaluated on images, such as dataset=coco")
    split = _unseen(corpus, split_name, captioner)
    names = [item.name for item in split.items]
    features = replace(extractor, backbone=Backbone.of(captioner)).images(
        [item.path for item in split.items]
    )
    captions = captioner.network().caption(np.asarray(features))
    counts = caption_counts([item.captions for item in split.items], captions)
    per_item = {name: {"cider": score} for name, score in zip(names, counts[:, 0].tolist(), strict=True)}
    return Result(
        corpus_scores(counts),
        per_item,
        dict(zip(names, captions, strict=True)),
        len(names) + split.missing,
        "images",
        examples=caption_examples(split.items, captions),
        pooled=lambda drawn: corpus_scores(counts[drawn]),
    )


def _unseen(corpus: Corpus, split_name: str, model: Checkpoint | None) -> Split:
    """Refuses a test split that the model was trained on, as happens between MSR-VTT's two splits."""
    split = corpus.split(split_name)
    if model and "train" not in split_name and "test" in split_name:
        seen = {_identity(item.name) for item in split.items}
        seen &= set(map(_identity, model.card.get("trained_on", ())))
        require(
            not seen, f"{model.path}: was trained on {len(seen)} of these {len(split.items)} test items"
        )
    return split


def _identity(name: str) -> str:
    """COCO's 2014 and 2017 releases split the same images differently, under other file names."""
    return re.sub(r"^(?:COCO_\w+?2014_)?(?=\d{12}\.)0*(\d+)\.jpg$", r"\1", name)
