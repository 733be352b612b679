"""`vsum infer`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vsum.cli.job import Job
from vsum.cli.tables import print_hits, print_table
from vsum.core.errors import VsumError, about, require
from vsum.core.progress import bar, notice
from vsum.core.spans import Hit
from vsum.core.timeline import clock
from vsum.core.workers import each_video

if TYPE_CHECKING:
    from vsum.pipeline.batch import Outcome

BEST_MOMENTS = 10


class _Done(NamedTuple):
    """The little that is kept of each video."""

    folder: Path
    row: list[str]
    hits: list[Hit]
    summaries: list[Path]

    @classmethod
    def of(cls, video: Path, outcome: "Outcome") -> "_Done":
        found = outcome.analysis
        row = [
            video.name,
            clock(found.video.duration),
            str(len(found.shots)),
            str(len(found.scenes) or "-"),
            f"{sum(clip.duration for clip in found.summary):.1f} s" if found.summary else "-",
            f"{outcome.folder}{' (already done)' * outcome.skipped}",
        ]
        hits = [Hit(video, m.start, m.end, m.score, m.text) for m in found.matches]
        return cls(outcome.folder, row, hits, [f for f in outcome.files if f.name == "summary.mp4"])


def run(job: Job) -> None:
    inputs = job.inputs('which video? For example: vsum infer "My trip.mp4"')
    part, parts = job.share()

    import av

    from vsum.export import check_names
    from vsum.pipeline.batch import Request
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

    def attempt(place: tuple[Path, Path]) -> _Done | str:
        job.import_plugins()  # in a worker too
        try:
            return _Done.of(place[0], request.fulfil(*place))
        except (VsumError, OSError, av.FFmpegError) as error:
            return about(place[0], error)

    rows, hits, failures = [], [], 0
    processes = pipeline.compute.chosen_processes(with_models=task != "shots" or bool(query))
    with job.logger() as logger, bar("Videos", len(share), "videos", shown=len(share) > 1) as progress:
        for (video, _), done in zip(share, each_video(attempt, share, processes), strict=True):
            if isinstance(done, str):
                require(len(share) > 1, done)
                notice(f"vsum: {done}")
                failures += 1
                rows.append([video.name, "", "", "", "", "failed"])
            else:
                hits += done.hits
                rows.append(done.row)
                log_files(logger, done.summaries)
            progress.update()
    print_table(["video", "length", "shots", "scenes", "summary", "results"], rows)
    if query:
        print()
        print_hits(query, sorted(hits, key=lambda hit: -hit.score)[:BEST_MOMENTS])
    if len(share) == 1 and "report" in exports and not isinstance(done, str):
        print(f"\nOpen {done.folder / 'report.html'}")
    if failures:
        sys.stdout.flush()
        raise VsumError(f"{failures} of {len(share)} videos failed")
