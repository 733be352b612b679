"""Recall and median rank between sentences and videos."""

import numpy as np

from vsum.core.arrays import Array


def ranks(owners: Array, scores: Array) -> Array:
    """Where each sentence's own video comes, from 1. A tie counts against it.

    `scores` is (sentences, videos), and `owners` holds each sentence's video.
    """
    own = scores[np.arange(len(owners)), owners]
    return (~(scores < own[:, None])).sum(axis=1)


def retrieval_scores(ranks: Array) -> dict[str, float]:
    recalls = {f"r{k}": float(np.mean(ranks <= k)) for k in (1, 5, 10)}
    return recalls | {"median_rank": float(np.median(ranks))}
