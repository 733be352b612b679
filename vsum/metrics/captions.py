"""BLEU, ROUGE-L and CIDEr-D, defined as in the COCO caption evaluation."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

Words = list[str]
Grams = Counter[tuple[str, ...]]
ORDERS = (1, 2, 3, 4)
# Penn Treebank words without punctuation: clitics split off, compounds and numbers stay whole.
_WORD = re.compile(r"n't\b|'(?:s|re|ve|ll|d|m)\b|\w+(?=n't\b)|\d+(?:[.,:]\d+)+|\w+(?:[-/]\w+)*|[&#%$]")


def tokenize(sentence: str) -> Words:
    return _WORD.findall(sentence.lower())


def caption_scores(
    references: Sequence[Sequence[str]], candidates: Sequence[str]
) -> tuple[dict[str, float], list[float]]:
    """The corpus's scores, and each caption's CIDEr."""
    truth = [[tokenize(sentence) for sentence in group] for group in references]
    found = [tokenize(sentence) for sentence in candidates]
    each = cider(truth, found)
    scores = {"cider": fmean(each)}
    scores |= {f"bleu{n}": score for n, score in zip(ORDERS, bleu(truth, found), strict=True)}
    return scores | {"rouge_l": fmean(map(rouge_l, truth, found))}, each


def bleu(truth: list[list[Words]], found: list[Words]) -> list[float]:
    pairs = list(zip(truth, found, strict=True))
    length = sum(map(len, found))
    expected = sum(
        min(map(len, group), key=lambda n: (abs(n - len(words)), n)) for group, words in pairs
    )
    brevity = math.exp(min(0.0, 1 - expected / max(length, 1)))
    product, scores = 1.0, []
    for n in ORDERS:
        matched = 0
        for group, words in pairs:
            allowed: Grams = Counter()
            for reference in group:
                allowed |= _grams(reference, n)
            matched += (_grams(words, n) & allowed).total()
        product *= matched / max(1, sum(max(0, len(words) - n + 1) for words in found))
        scores.append(brevity * product ** (1 / n))
    return scores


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
