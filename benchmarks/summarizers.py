"""Trained importance models, in five folds over the TVSum videos at hand."""

import subprocess

from benchmarks.common import OUT, script


def main() -> None:
    sweep = ["model=importance", "summarizer=context,linear,vasnet", "fold=0,1,2,3,4"]
    subprocess.run(
        script("train", "-m", *sweep, f"out={OUT / 'summarizers'}"), check=True, capture_output=True
    )
    print((OUT / "summarizers/sweep.md").read_text())
