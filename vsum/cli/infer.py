"""`vsum infer`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from vsum.cli.job import Job
from vsum.cli.tables import print_hits, print_table
from vsum.core.errors import VsumError, about, require
from vsum.core.parallel import each_video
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
    from vsum.pipeline.batch import Outcome, Request
    from vsum.pipeline.folders import assign_folders, find_videos
    from vsum.training.logs import log_files

    task, query = job["task"], job["query"] or None
    videos = find_videos(inputs)
    pipeline = job.pipeline().for_videos(videos[part::parts])
    pipeline.check(task, query)
    names = [name.strip() for name in job["export"].strip("[]").split(",") if name.strip()]
    exports = check_names(
        [*names, "summary", *(["report"] if task != "shots" else [])], task in ("all", "scenes")
    )
    if task not in ("all", "summary") or not job["render"]:
        exports.remove("summary")
    request = Request(pipeline, task, query, exports)
    share = list(zip(videos, assign_folders(videos, job.out), strict=True))[part::parts]

    require(len(videos) == 1 or not job["subtitles"], "subtitles= names one file, so it takes one video")

    def attempt(place: tuple[Path, Path]) -> Outcome | str:
        try:
            return request.fulfil(*place)
        except (VsumError, OSError, av.FFmpegError) as error:
            return about(place[0], error)

    rows, hits, failures = [], [], 0
    with job.logger() as logger, bar("Videos", len(share), "videos", shown=len(share) > 1) as progress:
        for (video, _), outcome in zip(share, each_video(attempt, share), strict=True):
            if isinstance(outcome, str):
                require(len(share) > 1, outcome)
                notice(f"vsum: {outcome}")
                failures += 1
                rows.append([video.name, "", "", "", "", "failed"])
            else:
                hits += [Hit(video, m.start, m.end, m.score, m.text) for m in outcome.analysis.matches]
                where = f"{outcome.folder}{' (already done)' * outcome.skipped}"
                rows.append([video.name, *_figures(outcome.analysis), where])
                log_files(logger, [path for path in outcome.files if path.name == "summary.mp4"])
            progress.update()
    print_table(["video", "length", "shots", "scenes", "summary", "results"], rows)
    if query:
        print()
        print_hits(query, sorted(hits, key=lambda hit: -hit.score)[:BEST_MOMENTS])
    if len(share) == 1 and "report" in exports and not isinstance(outcome, str):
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
