"""BLEU, ROUGE-L and CIDEr-D, defined as in the COCO caption evaluation."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_
from statistics import fmean

import numpy as np

from vsum.core.arrays import Array

Words = list[str]
Grams = Counter[tuple[str, ...]]
ORDERS = (1, 2, 3, 4)
# Penn Treebank words without punctuation: clitics split off, compounds and numbers stay whole.
_WORD = re.compile(r"n't\b|'(?:s|re|ve|ll|d|m)\b|\w+(?=n't\b)|\d+(?:[.,:]\d+)+|\w+(?:[-/]\w+)*|[&#%$]")


def tokenize(sentence: str) -> Words:
    return _WORD.findall(sentence.lower())


def caption_scores(references: Sequence[Sequence[str]], candidates: Sequence[str]) -> dict[str, float]:
    return corpus_scores(caption_counts(references, candidates))


def caption_counts(references: Sequence[Sequence[str]], candidates: Sequence[str]) -> Array:
    """A row for each caption: its CIDEr, its ROUGE-L, and what BLEU sums over a corpus."""
    truth = [[tokenize(sentence) for sentence in group] for group in references]
    found = [tokenize(sentence) for sentence in candidates]
    return np.column_stack(
        [cider(truth, found), list(map(rouge_l, truth, found)), list(map(_bleu_counts, truth, found))]
    )


def corpus_scores(counts: Array) -> dict[str, float]:
    mean_cider, mean_rouge, expected, *grams = counts.mean(axis=0).tolist()
    matched, totals = np.reshape(grams, (2, -1))
    brevity = math.exp(min(0.0, 1 - expected / max(totals[0], 1e-9)))
    bleus = brevity * np.cumprod(matched / np.maximum(totals, 1e-9)) ** (1 / np.array(ORDERS))
    return {
        "cider": mean_cider,
        **{f"bleu{n}": float(b) for n, b in zip(ORDERS, bleus, strict=True)},
        "rouge_l": mean_rouge,
    }


def _bleu_counts(group: list[Words], words: Words) -> list[int]:
    """The nearest reference's length, the n-grams that match, and all n-grams."""
    expected = min(map(len, group), key=lambda n: (abs(n - len(words)), n))
    allowed = (reduce(or_, (_grams(reference, n) for reference in group)) for n in ORDERS)
    matched = [(_grams(words, n) & grams).total() for n, grams in zip(ORDERS, allowed, strict=True)]
    return [expected, *matched, *(max(0, len(words) - n + 1) for n in ORDERS)]


def rouge_l(group: list[Words], words: Words, beta: float = 1.2) -> float:
    common = [_longest_common(reference, words) for reference in group]
    if not any(common):
        return 0.0
    precision = max(common) / len(words)
    recall = max(n / max(len(reference), 1) for n, reference in zip(common, group, strict=True))
    return (1 + beta**2) * precision * recall / (recall + beta**2 * precision)


def cider(truth: list[list[Words]], found: list[Words], sigma: float = 6.0) -> list[float]:
    images_with = Counter(
        gram for group in truth for gram in {g for r in group for n in ORDERS for g in _grams(r, n)}
    )

    def weights(words: Words, n: int) -> dict[tuple[str, ...], float]:
        return {
            g: k * math.log(len(truth) / max(1, images_with[g])) for g, k in _grams(words, n).items()
        }

    def similarity(words: Words, reference: Words, n: int) -> float:
        ours, theirs = weights(words, n), weights(reference, n)
        clipped = sum(min(weight, theirs[g]) * theirs[g] for g, weight in ours.items() if g in theirs)
        norms = math.hypot(*ours.values()) * math.hypot(*theirs.values())
        return clipped / (norms or 1) * math.exp(-((len(words) - len(reference)) ** 2) / (2 * sigma**2))

    return [
        10 * fmean(similarity(words, reference, n) for reference in group for n in ORDERS)
        for group, words in zip(truth, found, strict=True)
    ]


def _grams(words: Words, n: int) -> Grams:
    return Counter(zip(*(words[start:] for start in range(n)), strict=False))


def _longest_common(first: Words, second: Words) -> int:
    row = [0] * (len(second) + 1)
    for word in first:
        above = row.copy()
        for place, other in enumerate(second):
            row[place + 1] = above[place] + 1 if word == other else max(above[place + 1], row[place])
    return row[-1]
