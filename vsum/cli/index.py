"""`vsum index`."""

from vsum.cli.job import Job
from vsum.core.errors import require


def run(job: Job) -> None:
    inputs = job.inputs("which folder? For example: vsum index ~/Videos")

    from vsum.pipeline.indexing import update

    counts = update(job.index, inputs, job.pipeline(), *job.share())
    print(
        f"{job.index}: " + (", ".join(f"{n} {what}" for what, n in counts.items()) or "nothing to do"),
        flush=True,
    )
    require(not counts["failed"], f"{counts['failed']} videos failed")
