"""`vsum train`."""

import inspect
from dataclasses import replace
from typing import Any

from vsum.cli.evaluate import report
from vsum.cli.job import Job, identity
from vsum.core.errors import VsumError, first_line, require, suggestion
from vsum.core.files import write_json


def run(job: Job) -> float | None:
    dataset, model = job["dataset"], job["model"]
    require(
        dataset["task"] == model["task"], f"this model cannot be trained on dataset={dataset['name']}"
    )
    resumed = any(job.out.glob("*.ckpt"))
    if resumed:
        earlier, now = identity(job.earlier_record().get("config", {})), identity(job.settings)
        changed = ", ".join(key for key in now if earlier.get(key) != now[key])
        require(
            not changed, f"{job.out} holds a run with other settings ({changed}); choose another out="
        )

    from lightning_fabric.utilities.exceptions import MisconfigurationException
    from pytorch_lightning import Trainer
    from pytorch_lightning.utilities import rank_zero_only

    from vsum.training.run import train

    known = [f"trainer.{name}" for name in inspect.signature(Trainer).parameters]
    for key in (f"trainer.{name}" for name in job["trainer"]):
        require(key in known, f"no setting called {key}; {suggestion(key, known)}")
    rated = model["task"] == "summaries"
    source = {"pipeline": job.pipeline()} if rated else {"extractor": job.extractor()}
    data = job.build("model.data", corpus=job.dataset(), **source)
    module = job.build("model.module")
    with job.logger(job.record(resumed)) as logger:
        try:
            score = train(module, data, job.out, job["seed"], logger, job["trainer"])
        except MisconfigurationException as error:
            raise VsumError(f"impossible trainer settings: {first_line(error)}") from error
        if rank_zero_only.rank == 0:  # type: ignore[attr-defined]
            if score is not None:
                write_json(
                    job.out / "validation.json", {"mean": {module.monitor: score}, "per_item": {}}
                )
            if rated and data.splits["test"]:
                _test(job, data, logger)
    return score


def _test(job: Job, data: Any, logger: Any) -> None:
    """The fold's test videos, as `evaluate.py` scores them. A sweeper sees only validation."""
    from vsum.evaluation.summaries import evaluate_summaries

    pipeline = replace(data.pipeline, importance=job.out / "best.ckpt")
    names = {video.identity for video in data.splits["test"]}
    report(
        job, evaluate_summaries(data.corpus, pipeline, job["protocol"], job["seed"], None, names), logger
    )
