"""Agreement of a summary with people's, frame by frame."""

import numpy as np
from scipy.stats import kendalltau, spearmanr

from vsum.core.arrays import Array


def f_scores(people: Array, selected: Array) -> Array:
    """F against each person. `people` is boolean (people, frames)."""
    return 2 * (people & selected).sum(axis=1) / np.maximum(people.sum(axis=1) + selected.sum(), 1)


def summary_scores(people: Array, selected: Array) -> dict[str, float]:
    each = f_scores(people, selected)
    return {"f1": float(each.mean()), "f1_max": float(each.max())}


def human_scores(people: Array) -> dict[str, float]:
    """Each person against the others: the mean of them, and the worst and the best one."""
    each = [summary_scores(np.delete(people, i, axis=0), person) for i, person in enumerate(people)]
    means = [scores["f1"] for scores in each]
    return {
        "f1": float(np.mean(means)),
        "f1_max": float(np.mean([scores["f1_max"] for scores in each])),
        "human_min": min(means),
        "human_max": max(means),
    }


def rank_correlations(ratings: Array, importance: Array) -> dict[str, float]:
    """Kendall's τ and Spearman's ρ with each row of ratings, averaged. A constant scores 0."""
    pairs = [
        (kendalltau(row, importance)[0], spearmanr(row, importance)[0])
        if np.ptp(row) and np.ptp(importance)
        else (0.0, 0.0)
        for row in ratings
    ]
    tau, rho = np.mean(pairs, axis=0)
    return {"kendall": float(tau), "spearman": float(rho)}


def lift(ratings: Array, selected: Array) -> float:
    """The selection's mean rating: 0 for a random one, and 1 for as many of the best-rated frames."""
    mean = ratings.mean(axis=0)
    if not selected.any() or (best := np.sort(mean)[-selected.sum() :].mean()) - mean.mean() < 1e-9:
        return 0.0
    return float((mean[selected].mean() - mean.mean()) / (best - mean.mean()))
