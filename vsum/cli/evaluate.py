"""`vsum evaluate`."""

from typing import TYPE_CHECKING, Any

from vsum.cli.job import Job
from vsum.core.errors import VsumError

if TYPE_CHECKING:
    from vsum.evaluation.result import Result


def run(job: Job) -> float:
    with job.logger() as logger:
        result = _evaluate(job)
        job.record(name="evaluation.json")
        return report(job, result, logger)


def report(job: Job, result: "Result", logger: Any) -> float:
    from vsum.training.logs import log_files, log_table

    result.write(job.out)
    if logger:
        logger.log_metrics(result.mean)
        log_table(logger, "evaluation", *result.rows())
        if result.examples:
            log_table(logger, *result.examples)
        log_files(logger, sorted((job.out / "figures").rglob("*.png")))
        logger.finalize("success")
    print(f"{result.table()}\nWrote {job.out}")
    return next(iter(result.mean.values()))


def _evaluate(job: Job) -> "Result":
    dataset, pipeline = job.dataset(), job.pipeline()
    figures = job.out / "figures" if job["figures"] else None
    task, split = job["dataset"]["task"], job["dataset"].get("split")
    if task == "captions":
        from vsum.encoders.semantics import SHIPPED_CAPTIONER
        from vsum.evaluation.captioned import evaluate_captions
        from vsum.models.checkpoint import read_checkpoint

        path = pipeline.captioner or pipeline.checkpoint or SHIPPED_CAPTIONER
        model = read_checkpoint(path).expect("captioner", f"dataset={job['dataset']['name']}")
        return evaluate_captions(dataset, split, job.extractor(), model)
    pipeline.check()
    if task == "retrieval":
        from vsum.evaluation.captioned import evaluate_retrieval

        return evaluate_retrieval(dataset, split, job.extractor(), pipeline.semantics.joint, figures)
    if task == "summaries":
        from vsum.evaluation.summaries import evaluate_summaries

        return evaluate_summaries(dataset, pipeline, job["protocol"], job["seed"], figures)
    if task == "chapters":
        from vsum.evaluation.chapters import evaluate_chapters

        return evaluate_chapters(dataset, pipeline)
    if task == "moments":
        from vsum.evaluation.moments import evaluate_moments

        return evaluate_moments(dataset, pipeline)
    if task in ("shots", "scenes"):
        from vsum.evaluation.boundaries import evaluate_scenes, evaluate_shots

        return (evaluate_shots if task == "shots" else evaluate_scenes)(dataset, pipeline)
    raise VsumError(f"dataset={job['dataset']['name']} is for training only")
