"""Whole processes on a cold feature cache, each beside its peer."""

import sys
import tempfile
from pathlib import Path
from statistics import median

import timm

from benchmarks.breadth import COPIES, copy
from benchmarks.common import BUNNY, DATA, STOCK, TALK, measure, program, script, show
from vsum.encoders.converted import converted
from vsum.encoders.specs import SIGLIP
from vsum.encoders.whisper import CONVERTER, Speech

EXTRACT = (
    "import sys, pathlib; from vsum.encoders.features import Backbone, Extractor;"
    "Extractor(Backbone(sys.argv[1])).clips([pathlib.Path(p) for p in sys.argv[2:]])"
)
UNTUNED = (DATA / "summe/videos/playing_ball.mp4", DATA / "tvsum/video/AwmHb44_ouw.mp4")
"""Never profiled."""


def quickest(*command: object) -> float:
    return min(measure(*command).seconds for _ in range(2))


def shots(video: Path) -> list[object]:
    """In turns, because a shared machine's speed drifts by more than these short runs differ."""
    commands = (
        script("infer", video, "task=shots"),
        [program("scenedetect"), "-i", video, "detect-adaptive"],
    )
    turns = [[measure(*command).seconds for command in commands] for _ in range(5)]
    return [f"task=shots, {video.stem}", *map(median, zip(*turns, strict=True))]


def television() -> Path:
    """The three labelled clips in a row, at 360p."""
    *others, last = sorted(DATA.glob("shots/*.mp4"))
    scaled = "".join(f"[{n}]scale=640:360,setsar=1[{n}v];" for n in range(3))
    joined = f"-filter_complex {scaled}[0v][1v][2v]concat=n=3 -preset fast"
    return copy("television.mp4", joined, last, " ".join(f"-i {path}" for path in others))


def main() -> None:
    for precision in ("auto", "fp32"):  # downloads and converts, once
        measure(*script("infer", DATA / "shots/soccer.mp4", f"compute.precision={precision}"))
    timm.create_model("vgg16.tv_in1k", pretrained=True)
    short = television()
    long = copy("television_9_minutes.mp4", "-c copy", short, "-stream_loop 3")
    large = copy("1080p.mp4", COPIES["1080p.mp4"])
    videos = (
        BUNNY,
        long,
        short,
        large,
        copy("1080p_4_minutes.mp4", "-c copy", large, "-stream_loop 3"),
        *UNTUNED,
    )
    rows = list(map(shots, videos))
    for video in videos[1:]:
        peer = measure(*STOCK, "front_end", video).seconds
        rows.append([f"everything, {video.stem}", quickest(*script("infer", video)), peer])
    model = Speech().whisper("en")
    whisper = converted(model, CONVERTER, model, model.name, model.revision)
    for talk in (  # away from their subtitles
        copy("talk.mp4", "-preset superfast", TALK),
        copy("interview.webm", "-c copy", DATA / "talks/interview_mammals.webm"),
        copy("tutorial.webm", "-t 300 -c copy", DATA / "talks/linux_tutorial.webm"),
    ):
        peer = measure(*STOCK, "with_speech", talk, whisper).seconds
        rows.append([f"everything, {talk.stem}", quickest(*script("infer", talk)), peer])
    with tempfile.TemporaryDirectory() as folder:
        cache, stock = Path(folder), measure(*STOCK, "front_end", BUNNY).seconds
        first = measure(*script("infer", BUNNY), cache=cache).seconds
        rows.append([f"everything, {BUNNY.stem}", first, stock])
        rows.append(
            [
                "everything, fp32 only",
                measure(*script("infer", BUNNY, "compute.precision=fp32")).seconds,
                stock,
            ]
        )
        for change in ("summary.seconds=30", "scenes.count=8", "query=a butterfly"):
            rows.append(
                [
                    f"again with {change}",
                    measure(*script("infer", BUNNY, change, "render=false"), cache=cache).seconds,
                    first,
                ]
            )
    clips = sorted((DATA / "msrvtt/videos").iterdir())
    for model, some in ((SIGLIP, clips[:20]), ("timm/mobilenetv3_large_100.ra_in1k", clips[:200])):
        ours, peer = (
            measure(*command, model, *some).seconds
            for command in ([sys.executable, "-c", EXTRACT], [*STOCK, "extraction"])
        )
        rows.append([f"features of {len(some)} clips, {model}", ours, peer])
    show(["seconds", "vsum", "beside", "times as fast"], [[*row, row[2] / row[1]] for row in rows], 2)
