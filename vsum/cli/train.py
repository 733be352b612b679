"""`vsum train`."""

import inspect

from vsum.cli.job import Job, identity
from vsum.core.errors import VsumError, first_line, require, suggestion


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

    from vsum.training.run import train

    known = [f"trainer.{name}" for name in inspect.signature(Trainer).parameters]
    for key in (f"trainer.{name}" for name in job["trainer"]):
        require(key in known, f"no setting called {key}; {suggestion(key, known)}")
    data = job.build("model.data", corpus=job.dataset(), extractor=job.extractor())
    module = job.build("model.module")
    with job.logger(job.record(resumed)) as logger:
        try:
            return train(module, data, job.out, job["seed"], logger, job["trainer"])
        except MisconfigurationException as error:
            raise VsumError(f"impossible trainer settings: {first_line(error)}") from error
