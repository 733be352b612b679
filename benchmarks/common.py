"""Running commands, and printing tables."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("VSUM_DATA", ROOT.parent / "shared/data")).absolute()
OUT = (ROOT / "outputs/bench").resolve()
STOCK = [sys.executable, ROOT / "benchmarks/stock.py"]
BUNNY, TEARS = DATA / "films/big_buck_bunny.mp4", DATA / "films/tears_of_steel.mp4"
TALK = DATA / "talks/interview_polar_adaptations.webm"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    processor: float


# A process inherits its parent's peak memory, so a small one stands in between.
_WATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_maxrss, used.ru_utime + used.ru_stime)
"""


def measure(*command: object, cache: Path | None = None) -> Cost:
    """One whole process, on a cold feature cache unless it is given one."""
    with tempfile.TemporaryDirectory() as cold:
        done = subprocess.run(
            [sys.executable, "-c", _WATCH, *map(str, command)],
            env=os.environ | {"VSUM_CACHE": str(cache or cold)},
            cwd=cold,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    seconds, peak, processor = map(float, done.stdout.split())
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), processor)


def script(name: str, *arguments: object) -> list[str]:
    return [sys.executable, str(ROOT / f"{name}.py"), *map(str, arguments)]


def program(name: str) -> Path:
    return Path(sys.executable).with_name(name)


def train(name: str, *arguments: object) -> str:
    """Train, or keep the finished run. Returns the override that uses its best checkpoint."""
    subprocess.run(script("train", *arguments, f"out={OUT / name}"), check=True)
    return f"checkpoint={OUT / name / 'best.ckpt'}"


def evaluate(*arguments: object) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(
            script("evaluate", *arguments, f"out={out}", "figures=false"),
            check=True,
            stdout=subprocess.DEVNULL,
        )
        metrics: dict[str, Any] = json.loads(Path(out, "metrics.json").read_text())
    return metrics


def show(header: list[str], rows: list[list[Any]], digits: int = 3) -> None:
    print(
        tabulate(rows, header, "github", floatfmt=f".{digits}f", missingval="–"), end="\n\n", flush=True
    )


def show_means(results: dict[str, dict[str, Any]], *keys: str) -> None:
    show(
        ["", *keys],
        [[name, *(metrics["mean"].get(key) for key in keys)] for name, metrics in results.items()],
    )
