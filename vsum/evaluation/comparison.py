"""A sweep's jobs in one table, each against the first on the items that both have."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from tabulate import tabulate

from vsum.evaluation.bootstrap import mean_interval
from vsum.evaluation.result import Scores, average

POOLED_OVER = "fold"
NOT_THE_METHODS = ("uniform", "human", "human_min", "human_max")
MOST_COLUMNS = 5


@dataclass(frozen=True)
class Comparison:
    header: list[str]
    rows: list[list[str]]

    def table(self, style: str) -> str:
        """In one of tabulate's styles. LaTeX's escape their own signs."""
        escaped = [[re.sub(r"[|<*\[`]", r"\\\g<0>", cell) for cell in row] for row in self.rows]
        return tabulate(
            escaped if style == "github" else self.rows, self.header, style, disable_numparse=True
        )


def compare(jobs: Sequence[tuple[dict[str, Any], dict[str, Any]]]) -> Comparison:
    """From each job's overrides and its metrics. Jobs that differ only in their fold become one row."""
    varying = [
        key
        for key in dict.fromkeys(k for own, _ in jobs for k in own)
        if len({str(own.get(key)) for own, _ in jobs}) > 1
    ]
    groups = defaultdict(list)
    for own, metrics in jobs:
        groups[
            " ".join(f"{key}={own.get(key)}" for key in varying if key != POOLED_OVER) or "all"
        ].append(metrics)
    keys = [
        key for key in dict.fromkeys(k for _, m in jobs for k in m["mean"]) if key not in NOT_THE_METHODS
    ]
    keys, rows, first = keys[:MOST_COLUMNS], [], _items(next(iter(groups.values())))
    for number, (name, group) in enumerate(groups.items()):
        items = _items(group)
        rows.append([name, str(len(items) or ""), *(_mean(group, items, key) for key in keys)])
        if number and (shared := [item for item in items if item in first]):
            rows.append(
                ["  less the first", str(len(shared)), *_differences(items, first, shared, keys)]
            )
    return Comparison(["job (95% intervals)", "items", *keys], rows)


def _items(group: list[dict[str, Any]]) -> dict[str, Scores]:
    """The field's splits test some videos twice, and those count once."""
    scores = defaultdict(list)
    for metrics in group:
        for name, own in metrics["per_item"].items():
            scores[name].append(own)
    return {name: average(own) for name, own in scores.items()}


def _mean(group: list[dict[str, Any]], items: dict[str, Scores], key: str) -> str:
    if key not in group[0]["mean"]:
        return ""
    if len(group) == 1:
        return _cell(group[0]["mean"][key], group[0].get("intervals", {}).get(key))
    values = np.array(
        [own[key] for own in items.values() if key in own] or [m["mean"][key] for m in group]
    )
    return _cell(values.mean(), mean_interval(values))


def _differences(
    items: dict[str, Scores], first: dict[str, Scores], shared: list[str], keys: list[str]
) -> Iterator[str]:
    for key in keys:
        gaps = np.array(
            [items[n][key] - first[n][key] for n in shared if key in items[n] and key in first[n]]
        )
        yield _cell(gaps.mean(), mean_interval(gaps), "+") if len(gaps) else ""


def _cell(mean: float, interval: Sequence[float] | None, sign: str = "") -> str:
    return f"{mean:{sign}.3f}" + (
        f" ({interval[0]:{sign}.3f} to {interval[1]:{sign}.3f})" if interval else ""
    )
