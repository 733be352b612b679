"""`vsum infer`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from vsum.cli.job import Job
from vsum.cli.tables import print_hits, print_table
from vsum.core.errors import VsumError, about, require
from vsum.core.progress import bar, notice
from vsum.core.spans import Hit
from vsum.core.timeline import clock

if TYPE_CHECKING:
    from vsum.pipeline import Analysis

BEST_MOMENTS = 10


def run(job: Job) -> None:
    inputs = job.inputs('which video? For example: vsum infer "My trip.mp4"')
    part, parts = job.share()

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
    share = list(zip(videos, assign_folders(videos, job.out), strict=True))[part::parts]

    require(len(videos) == 1 or not job["subtitles"], "subtitles= names one file, so it takes one video")
    rows, analyses, failures = [], [], 0
    with job.logger() as logger, bar("Videos", len(share), "videos", shown=len(share) > 1) as progress:
        for video, folder in share:
            try:
                outcome = request.fulfil(video, folder)
            except (VsumError, OSError, av.FFmpegError) as error:
                message = about(video, error)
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
    print_table(["video", "length", "shots", "scenes", "summary", "results"], rows)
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
    hits = [
        Hit(Path(a.video.path), m.start, m.end, m.score, m.text) for a in analyses for m in a.matches
    ]
    print()
    print_hits(query, sorted(hits, key=lambda hit: -hit.score)[:BEST_MOMENTS])
