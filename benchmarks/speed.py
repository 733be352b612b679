"""Whole processes on a cold feature cache, each beside its peer."""

import sys
import tempfile
from pathlib import Path

from benchmarks.common import BUNNY, DATA, ROOT, TEARS, measure, program, script, show
from vsum.encoders.specs import SIGLIP

STOCK = [sys.executable, ROOT / "benchmarks/stock.py"]
EXTRACT = (
    "import sys, pathlib; from vsum.encoders.features import Backbone, Extractor;"
    "Extractor(Backbone(sys.argv[1])).clips([pathlib.Path(p) for p in sys.argv[2:]])"
)


def quickest(*command: object) -> float:
    return min(measure(*command).seconds for _ in range(2))


def main() -> None:
    for precision in ("auto", "fp32"):  # downloads and converts, once
        measure(*script("infer", DATA / "awkward/cover_art.webm", f"compute.precision={precision}"))
    rows = []
    for video in (BUNNY, TEARS):
        peer = quickest(program("scenedetect"), "-i", video, "detect-adaptive")
        rows.append([f"task=shots, {video.stem}", quickest(*script("infer", video, "task=shots")), peer])
    with tempfile.TemporaryDirectory() as folder:
        cache, stock = Path(folder), measure(*STOCK, "front_end", BUNNY).seconds
        first = measure(*script("infer", BUNNY), cache=cache).seconds
        rows.append(["everything", first, stock])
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
    show(["seconds", "vsum", "beside", "times as fast"], [[*row, row[2] / row[1]] for row in rows], 1)
