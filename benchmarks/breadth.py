"""Other inputs, interfaces and jobs. Needs the ffmpeg program, to make the inputs."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import DATA, OUT, TEARS, measure, program, script, show
from vsum import analyze
from vsum.export import EXPORTS

COPIES = {
    "10_seconds.mp4": "-t 10 -c copy",
    "1080p.mp4": "-t 60 -vf scale=1920:1080,setsar=1 -preset superfast",
    "hevc.mp4": "-t 60 -c:v libx265 -preset ultrafast -x265-params log-level=none",
    "vp9.webm": "-t 60 -deadline realtime -cpu-used 8 -b:v 800k",
    "4k.mp4": "-ss 25 -t 8 -vf scale=3840:2160,setsar=1 -preset ultrafast",
}
EVALUATIONS = (
    "dataset=summe",
    "dataset=tvsum summary=uniform",
    "dataset=shots",
    f"dataset=bbc dataset.root={DATA / 'scenes/bbc'}",
    "dataset=coco",
)


def copy(name: str, options: str, source: Path = TEARS, before: str = "") -> Path:
    path = OUT / "videos" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        subprocess.run(
            ["ffmpeg", "-v", "error", *before.split(), "-i", source, *options.split(), path], check=True
        )
    return path


def main() -> None:
    rows = []
    for name, options in COPIES.items():
        video = copy(name, options)
        peer = measure(program("scenedetect"), "-i", video, "detect-adaptive")
        shots, everything = (
            measure(*script("infer", video, "task=shots")),
            measure(*script("infer", video)),
        )
        rows.append([name, peer.seconds, shots.seconds, everything.seconds, round(everything.megabytes)])
    show(["seconds", "PySceneDetect", "task=shots", "everything", "peak MB"], rows, 1)

    short, clips = OUT / "videos/10_seconds.mp4", sorted((DATA / "msrvtt/videos").iterdir())[:200]
    commands = {
        "vsum --help": [program("vsum"), "--help"],
        "vsum infer, 10 seconds": [program("vsum"), "infer", short],
        "vsum.analyze and export, 10 seconds": [
            sys.executable,
            "-c",
            f"import vsum; vsum.analyze({str(short)!r}).export('.')",
        ],
        "200 short clips, task=shots": script("infer", *clips, "task=shots"),
        "20 short clips, everything": script("infer", *clips[:20]),
    } | {
        f"evaluate {arguments.replace(str(DATA), '')}": script("evaluate", *arguments.split())
        for arguments in EVALUATIONS
    }
    show(["", "seconds"], [[name, measure(*command).seconds] for name, command in commands.items()], 1)

    analysis, rows = analyze(TEARS), []
    with tempfile.TemporaryDirectory() as folder:
        for name in EXPORTS:
            started = time.perf_counter()
            analysis.export(folder, name)
            rows.append([name, time.perf_counter() - started])
    show([f"export of {TEARS.stem}", "seconds"], rows, 2)
