"""The table that a sweep ends in."""

from pathlib import Path
from typing import Any

from vsum.cli.job import RECORD, Job
from vsum.core.files import read_json, write_text
from vsum.evaluation.comparison import compare
from vsum.training.logs import log_table


def conclude(command: str, out: Path, started: float) -> None:
    """Over the jobs that wrote scores since `started`: an earlier sweep may have left more."""
    record, jobs = RECORD if command == "train" else "evaluation.json", []
    for folder in sorted((f for f in out.iterdir() if f.name.isdigit()), key=lambda f: int(f.name)):
        scores = [
            p
            for p in (folder / "metrics.json", folder / "validation.json")
            if p.is_file() and p.stat().st_mtime >= started
        ]
        if scores:
            stored = read_json(folder / record)
            jobs.append((stored["overrides"], read_json(scores[0])))
    if not jobs:
        return
    comparison = compare(jobs)
    paths = [
        write_text(out / name, comparison.table(style) + "\n")
        for name, style in (("sweep.md", "github"), ("sweep.tex", "latex_booktabs"))
    ]
    print(f"\n{comparison.table('simple')}\nWrote {paths[0]} and {paths[1]}")
    settings: dict[str, Any] = stored["config"]
    if "wandb" in str(settings.get("logger")).lower():
        with Job(settings, out, out.absolute().name).logger() as logger:
            log_table(logger, "sweep", comparison.header, comparison.rows)
