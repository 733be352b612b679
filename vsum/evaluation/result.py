"""Scores, as a table and as files."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from tabulate import tabulate

from vsum.core.arrays import Array
from vsum.core.files import write_json
from vsum.data.examples import Examples
from vsum.evaluation.bootstrap import Interval, intervals

Scores = dict[str, float]
MOST_ROWS = 60


def average(items: Iterable[Mapping[str, float]]) -> Scores:
    rows = list(items)
    return {
        key: fmean(row[key] for row in rows if key in row)
        for key in dict.fromkeys(k for row in rows for k in row)
    }


@dataclass(frozen=True)
class Result:
    mean: Scores
    """The first key is the headline."""
    per_item: dict[str, Scores]
    predictions: dict[str, Any]
    total: int
    """How many items have labels. Those with no video or image are not scored."""
    noun: str
    baselines: dict[str, Scores] = field(default_factory=dict)
    legend: str = ""
    examples: Examples | None = None
    pooled: Callable[[Array], Scores] | None = None
    """The means over the items with these numbers, where they are not those of `per_item`."""

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        rows = list(self.per_item.values())
        return intervals(len(rows), self.pooled or (lambda drawn: average(rows[item] for item in drawn)))

    @property
    def coverage(self) -> str:
        return f"{len(self.per_item)} of {self.total} {self.noun}"

    def rows(self) -> tuple[list[str], list[list[Any]]]:
        itemized = (
            self.per_item
            if len(self.per_item) <= MOST_ROWS and self.noun in ("videos", "films", "recordings")
            else {}
        )
        ends = [
            (f"  95% {name}", {key: pair[side] for key, pair in self.intervals.items()})
            for side, name in enumerate(("from", "to"))
        ]
        named = [
            *itemized.items(),
            (f"mean, {self.coverage}", self.mean),
            *ends,
            *self.baselines.items(),
        ]
        columns = list(dict.fromkeys(key for _, scores in named for key in scores))
        return ["name", *columns], [
            [name, *(scores.get(key) for key in columns)] for name, scores in named
        ]

    def table(self) -> str:
        header, rows = self.rows()
        titles = [title.replace("_", "\n", 1) if len(title) > 9 else title for title in header[1:]]
        table = tabulate(rows, ["", *titles], floatfmt=".3f", disable_numparse=[0])
        absent = self.total - len(self.per_item)
        warning = f"Only {self.coverage} were scored: {absent} are missing." if absent else ""
        return "\n".join(filter(None, [table, self.legend, warning]))

    def write(self, out: Path) -> None:
        counts = {
            "scored": len(self.per_item),
            "missing": self.total - len(self.per_item),
            "coverage": self.coverage,
        }
        write_json(
            out / "metrics.json",
            {
                "mean": self.mean,
                "intervals": self.intervals,
                "per_item": self.per_item,
                "baselines": self.baselines,
                "items": counts,
            },
        )
        write_json(out / "predictions.json", self.predictions)
