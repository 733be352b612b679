"""`vsum infer`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from vsum.cli.job import Job
from vsum.core.errors import VsumError, first_line, require
from vsum.core.progress import bar, notice
from vsum.core.timeline import clock

if TYPE_CHECKING:
    from vsum.pipeline import Analysis

BEST_MOMENTS = 10


def run(job: Job) -> None:
    inputs = [Path(name).expanduser() for name in job["inputs"]]
    require(inputs, 'which video? For example: vsum infer "My trip.mp4"')
    require(any(path.exists() for path in inputs), f"{inputs[0]}: no such file")
    require(0 <= job["part"] < job["parts"], "part must be at least 0 and less than parts")

    import av

    from vsum.export import check_names
    from vsum.pipeline.batch import Request
    from vsum.pipeline.folders import assign_folders, find_videos
    from vsum.training.logs import log_files

    task, query = job["task"], job["query"] or None
    pipeline = job.pipeline()
    pipeline.check(task, query)
    names = [name.strip() for name in job["export"].strip("[]").split(",") if name.strip()]
    exports = check_names(
        [*names, "summary", *(["report"] if task != "shots" else [])], task in ("all", "scenes")
    )
    if task not in ("all", "summary") or not job["render"]:
        exports.remove("summary")
    request = Request(pipeline, task, query, exports)
    videos = find_videos(inputs)
    share = list(zip(videos, assign_folders(videos, job.out), strict=True))[job["part"] :: job["parts"]]

    rows, analyses, failures = [], [], 0
    with job.logger() as logger, bar("Videos", len(share), "videos", shown=len(share) > 1) as progress:
        for video, folder in share:
            try:
                outcome = request.fulfil(video, folder)
            except (VsumError, OSError, av.FFmpegError) as error:
                message = str(error) if isinstance(error, VsumError) else f"{video}: {first_line(error)}"
                if len(share) == 1:
                    raise VsumError(message) from error
                notice(f"vsum: {message}")
                failures += 1
                rows.append([video.name, "", "", "", "", "failed"])
            else:
                analyses.append(outcome.analysis)
                rows.append(
                    [
                        video.name,
                        *_figures(outcome.analysis),
                        f"{outcome.folder}{' (already done)' * outcome.skipped}",
                    ]
                )
                log_files(logger, [path for path in outcome.files if path.name == "summary.mp4"])
            progress.update()
    _print_table(["video", "length", "shots", "scenes", "summary", "results"], rows)
    if query:
        _print_matches(query, analyses)
    if len(share) == 1 and "report" in exports:
        print(f"\nOpen {outcome.folder / 'report.html'}")
    if failures:
        sys.stdout.flush()
        raise VsumError(f"{failures} of {len(share)} videos failed")


def _figures(analysis: "Analysis") -> list[str]:
    summary = f"{sum(clip.duration for clip in analysis.summary):.1f} s" if analysis.summary else "-"
    return [
        clock(analysis.video.duration),
        str(len(analysis.shots)),
        str(len(analysis.scenes) or "-"),
        summary,
    ]


def _print_matches(query: str, analyses: list["Analysis"]) -> None:
    found = sorted(
        ((m, a.video.path) for a in analyses for m in a.matches), key=lambda pair: -pair[0].score
    )
    print(f'\nBest moments for "{query}":')
    rows = [
        [Path(path).name, clock(m.start), clock(m.end), f"{m.score:.3f}"]
        for m, path in found[:BEST_MOMENTS]
    ]
    _print_table(["video", "from", "to", "score"], rows)


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    from tabulate import tabulate

    print(tabulate(rows, header, disable_numparse=True))
