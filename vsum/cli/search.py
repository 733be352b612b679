"""`vsum search`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from vsum.cli.job import Job
from vsum.cli.tables import print_hits
from vsum.core.errors import require, suggestion

if TYPE_CHECKING:
    from vsum.core.spans import Hit


def run(job: Job) -> None:
    text = job["query"] or " ".join(job["inputs"])
    require(text, 'what for? For example: vsum search "a dog on a beach"')
    require(
        job["export"] in ("", "reel"),
        f"no export called {job['export']}; {suggestion(job['export'], ['reel'])}",
    )
    require(job["seconds"] > 0, "seconds must be above 0")

    from vsum.media.images import IMAGE_SUFFIXES
    from vsum.pipeline.library import Library

    picture = Path(text).suffix.lower() in IMAGE_SUFFIXES
    require(not picture or os.path.isfile(text), f"{text}: no such picture")  # noqa: PTH113
    hits = Library(job.index).search(Path(text) if picture else text, job["count"])
    print_hits(text, hits)
    if job["out"] or job["export"]:
        _write(job, text, hits)


def _write(job: Job, query: str, hits: "list[Hit]") -> None:
    from vsum.export.hits import write_page, write_reel, write_results
    from vsum.pipeline.ledger import Ledger

    folder = job.path("out") or Path("outputs/search")
    with Ledger.locked(folder) as ledger:

        def room(step: str, name: str) -> Path:
            ledger.make_room(step, folder / name)
            return folder / name

        paths = [
            write_results(query, hits, room("results", "results.json")),
            write_page(query, hits, room("results", "results.html")),
        ]
        ledger.finish("results", "", paths)
        if job["export"] and hits:
            paths.append(write_reel(hits, job["seconds"], room("reel", "reel.mp4")))
            ledger.finish("reel", "", paths[-1:])
        elif "reel" in ledger.made:
            ledger.set_aside("reel")
    print("\nWrote " + ", ".join(map(str, paths)))
