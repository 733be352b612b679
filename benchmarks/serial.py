"""What more cores cannot shorten in a folder's job."""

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
REPEATED = r"_find_and_load|core/memory|^(?!.*(futures/thread|;_do ))"
"""What each worker does for itself before it is of use: its start, its imports and its models."""


def profile(command: list[str], *options: str) -> Counter[str]:
    """The seconds in each stack."""
    with tempfile.TemporaryDirectory() as folder:
        samples = Path(folder, "samples")
        options += ("--nonblocking", "--full-filenames", "--rate", str(RATE), "--format", "raw")
        measure(program("py-spy"), "record", *options, "--output", samples, "--", *command)
        # A stack that was read while it changed may be garbled.
        lines = re.findall(r"(?m)^(.*) (\d+)$", samples.read_text(errors="replace"))
        return Counter({stack: int(count) / RATE for stack, count in lines})


def main() -> None:
    videos = [
        BUNNY,
        TEARS,
        *sorted(DATA.glob("talks/interview*.webm")),
        *sorted(DATA.glob("shots/*.mp4")),
    ]
    one, two = (
        script("infer", *videos, DATA / "charades/videos", f"compute.processes={n}") for n in (1, 2)
    )
    measure(*one)  # converts the models
    costs = {"one process": measure(*one), "two": measure(*two)}
    show(
        ["", "seconds", "processor seconds"], [[n, c.seconds, c.processor] for n, c in costs.items()], 1
    )

    locked, alone = Counter[str](), Counter[str]()
    for stack, seconds in profile(one, "--gil").items():
        locked[next(name for name, code in STAGES.items() if re.search(code, stack))] += seconds
    stacks = profile(two, "--subprocesses")
    for stack, sampled in stacks.items():
        # Threads that wait for a core are sampled too, so only the shares mean something.
        seconds = sampled / stacks.total() * costs["one process"].processor
        if stack.count(";process ") == 0:
            alone["the parent"] += seconds
        elif "loky_posix" in stack and re.search(REPEATED, stack):
            alone["a worker's start"] += seconds / 2
    for title, parts in {"one process, holding Python's lock": locked, "with workers": alone}.items():
        parts["all"] = parts.total()
        rows = [[name, s, 100 * s / costs["one process"].processor] for name, s in parts.most_common()]
        show([title, "seconds", "% of the job's processor time"], rows, 1)
