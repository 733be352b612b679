"""What more cores cannot shorten in a folder's job: the time in which Python's lock is held."""

import re
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import BUNNY, DATA, TEARS, measure, program, script, show

RATE = 200
STAGES = {
    "start and imports": r"_find_and_load|^(?!.*vsum/(?!cli))",
    "rendering": r"media/write|media/sound",
    "other exports": r"vsum/export",
    "scan": r"media/scan|media/sampling|footage/signals|footage/scans",
    "speech": r"whisper|voice|hearing",
    "screen text": r"ocr",
    "decoding for the backbone and for rendering": r"media/(frames|picture|images)",
    "backbone and captioner": r"vsum/encoders",
    "methods and the rest": r"",
}


def main() -> None:
    videos = [
        BUNNY,
        TEARS,
        *sorted(DATA.glob("talks/interview*.webm")),
        *sorted(DATA.glob("shots/*.mp4")),
    ]
    command = script("infer", *videos, DATA / "charades/videos")
    measure(*command)  # converts the models
    cost, held = measure(*command), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        samples = Path(folder, "samples")
        options = ["--gil", "--nonblocking", "--full-filenames", "--rate", RATE, "--format", "raw"]
        measure(program("py-spy"), "record", *options, "--output", samples, "--", *command)
        for stack, _, count in (line.rpartition(" ") for line in samples.read_text().splitlines()):
            held[next(name for name, code in STAGES.items() if re.search(code, stack))] += int(count)
    rows = [
        [name, count / RATE, 100 * count / RATE / cost.processor] for name, count in held.most_common()
    ]
    rows.append(["all", *(sum(row[column] for row in rows) for column in (1, 2))])
    print(f"{cost.seconds:.1f} s, and {cost.processor:.1f} s of processor time\n")
    show(["serial", "seconds", "% of the job's processor time"], rows, 1)
