"""Models converted for this processor, once for each version of their weights and of the converter."""

import json
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from vsum.core.errors import VsumError
from vsum.core.files import atomic, digest, models_dir, remove
from vsum.core.progress import notice, waiting
from vsum.core.provenance import code_key
from vsum.encoders.hub import Pretrained


def converted(source: Pretrained | str, converter: str, weights: object, *arguments: object) -> Path:
    """The folder that the module `converter` fills, run as a process that takes its memory with it.

    `weights` identifies what is converted. The module gets the folder and `arguments` as JSON.
    """
    model = digest(converter, weights)
    folder = models_dir() / f"{model}-{code_key(converter)[:12]}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{model}.lock")):
            if not folder.exists():
                for earlier in folder.parent.glob(f"{model}-*"):
                    remove(earlier)
                if isinstance(source, Pretrained):
                    source.folder()  # here, where the download can be shown
                    source = source.name
                notice(f"Preparing {source} for this processor (once)")
                with atomic(folder) as scratch, waiting("Preparing"):
                    scratch.mkdir()
                    _run(source, converter, json.dumps([str(scratch), *arguments]))
    return folder


def _run(title: str, converter: str, job: str) -> None:
    command = [sys.executable, "-P", "-m", converter, job]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
        _, ours, message = cause.partition("VsumError: ")
        raise VsumError(message if ours else f"{title}: could not be converted: {cause}")
