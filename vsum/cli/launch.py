"""Starting Hydra, and turning its complaints into one line."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import hydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from vsum.cli.job import Job
from vsum.cli.overrides import options, translate
from vsum.core.errors import VsumError, first_line, require, suggestion
from vsum.core.progress import quiet_libraries, showing_progress

CONFIGS = "pkg://vsum.conf"


def launch(command: str, arguments: list[str], run: Callable[[Job], float | None]) -> None:
    def task(config: DictConfig) -> float | None:
        quiet_libraries()  # here, because a launcher may run the job in another process
        job = Job.from_hydra(command, config)
        try:
            with showing_progress():
                job.import_plugins()
                return run(job)
        except Exception as error:
            if job.sweep:  # the others go on, and Optuna's sweeper would say nothing of this one
                print(f"vsum: job {job.out.name} failed: {first_line(error)}", file=sys.stderr)
            elif isinstance(error, VsumError | OSError):
                sys.exit(f"vsum: {error}")
            raise

    overrides, started = translate(command, arguments), time.time() - 1
    os.environ["HYDRA_FULL_ERROR"] = "1"  # makes Hydra raise, not print
    typed, sys.argv = sys.argv, [sys.argv[0], *overrides]
    try:
        if command in ("train", "evaluate") or any(o.startswith("-") or "hydra" in o for o in overrides):
            hydra.main(CONFIGS, command, version_base="1.3")(task)()
        else:  # `main` would compose twice, which is a tenth of a short video's job
            task(_compose(command, overrides))
    except (HydraException, OmegaConfBaseException) as error:
        raise VsumError(_explain(command, overrides, error)) from error
    except OSError as error:
        raise VsumError(str(error)) from error
    except ValueError as error:
        require("No trials are completed" not in str(error), "every trial of the sweep failed")
        raise
    finally:
        sys.argv = typed
        if command in ("train", "evaluate") and {"-m", "--multirun"} & set(overrides):
            _conclude(command, overrides, started)


def _compose(command: str, overrides: list[str]) -> DictConfig:
    with hydra.initialize_config_module("vsum.conf", version_base="1.3"):
        return hydra.compose(command, overrides)


def _conclude(command: str, overrides: list[str], started: float) -> None:
    """Also after a job has failed, for the others."""
    from vsum.cli.sweep import conclude

    given = [override for override in overrides if override.lstrip("+").startswith("out=")]
    out = OmegaConf.create({"out": OverridesParser.create().parse_override(given[-1]).value()}).out
    if Path(out).expanduser().is_dir():
        conclude(command, Path(out).expanduser(), started)


def _explain(command: str, overrides: list[str], error: Exception) -> str:
    message = first_line(error)
    if match := re.search(r"Could not find '(.+)/(.+)'", message):
        group, name = match.groups()
        return f"no {group} called {name}; {suggestion(name, options(group))}"
    if match := re.search(r"Could not override '(.+?)'", message):
        groups = [o for o in overrides if o.partition("=")[2] in options(o.partition("=")[0])]
        known = set(_keys(OmegaConf.to_container(_compose(command, groups))))
        return f"no setting called {match[1]}; {suggestion(match[1], known | {'experiment', 'logger'})}"
    return message


def _keys(settings: Any, prefix: str = "") -> Iterator[str]:
    for key, value in settings.items() if isinstance(settings, dict) else ():
        if not key.startswith("_"):
            yield prefix + key
            yield from _keys(value, f"{prefix}{key}.")
