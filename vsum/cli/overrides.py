"""From what the user typed to Hydra overrides that mean the same."""

import re
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from hydra.core.override_parser.types import Quote, QuotedString
from omegaconf import OmegaConf

from vsum.core.errors import VsumError, require, suggestion

TEXT_KEYS = ("out", "query", "export", "plugins", "title", "index")
PATH_KEYS = (
    "dataset.root",
    "checkpoint",
    "captioner",
    "importance",
    "subtitles",
    "speech.model",
    "splits",
    "shots.weights",
    "backbone.model",
)
"""Taken as typed too, but under -m a comma between them makes a sweep."""
TIME_KEYS = ("summary.seconds", "summary.pace", "scenes.min_seconds", "seconds")
OPEN_GROUPS = ("trainer.", "logger.")
"""Any argument of the class behind them may be set, with no leading plus."""
FLAGS_WITH_A_VALUE = ("--cfg", "-c", "--package", "-p", "--config-dir", "-cd", "--config-name", "-cn")
_OVERRIDE = re.compile(r"([+~]*)(\w[\w./@]*)=(.*)|~[\w./]+", re.DOTALL)


def translate(command: str, arguments: list[str]) -> list[str]:
    sweeping = "-m" in arguments or "--multirun" in arguments
    takes_inputs = command not in ("train", "evaluate")
    flags, overrides, inputs = [], [], []
    remaining = iter(arguments)
    for argument in remaining:
        match = _OVERRIDE.fullmatch(argument)
        if takes_inputs and _exists(argument):
            inputs.append(argument)
        elif argument.startswith("-"):
            flags += [argument, next(remaining, "")] if argument in FLAGS_WITH_A_VALUE else [argument]
        elif match:
            overrides.append(_override(match[1], match[2], match[3], sweeping) if match[2] else argument)
        else:
            require(takes_inputs, f"expected key=value, found {argument}")
            inputs.append(argument)
    if inputs:
        overrides.append(f"inputs=[{','.join(map(literal, inputs))}]")
    if sweeping and not any(override.lstrip("+").startswith("out=") for override in overrides):
        overrides.append(f"out=outputs/sweep-{time.strftime('%Y%m%d-%H%M%S')}")
    return overrides + flags


def literal(text: str) -> str:
    """Quoted for Hydra's grammar, and escaped so that `${x}` is no interpolation."""
    escaped = re.sub(r"(\\*)\$\{", lambda match: 2 * match[1] + r"\${", text)
    return QuotedString(escaped, Quote.single).with_quotes()


def options(group: str) -> list[str]:
    folder = files("vsum.conf").joinpath(group)
    return [f.name.removesuffix(".yaml") for f in folder.iterdir()] if folder.is_dir() else []


def _override(prefix: str, key: str, value: str, sweeping: bool) -> str:
    def each(convert: Callable[[str], str]) -> str:
        return ",".join(map(convert, value.split(",") if sweeping and not _exists(value) else [value]))

    if key in TEXT_KEYS:
        value = literal(value)
    elif key in PATH_KEYS and value != "null":
        value = each(literal)
    elif key in TIME_KEYS and value != "null" and "(" not in value:
        value = each(lambda typed: str(_seconds(key, typed)))
    elif key == "backbone" and not set(value.split(",")) <= set(options(key)):
        key, value = "backbone.model", each(lambda name: literal(_model_called(name)))
    elif key.startswith(OPEN_GROUPS):
        prefix = prefix or "++"
    return f"{prefix}{key}={value}"


def _seconds(key: str, typed: str) -> float:
    """90, 90s, 1:30, 1m30s, 1.5min or 1:02:03."""
    number = r"(\d+(?:\.\d*)?|\.\d+)"
    units = " ?".join(
        f"(?:{number} ?{unit})?"
        for unit in ("h(?:ours?)?", "m(?:in(?:ute)?s?)?", "(?:s(?:ec(?:ond)?s?)?)?")
    )
    text = typed.strip().lower()
    match = re.fullmatch(r"(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)", text) or re.fullmatch(units, text)
    if not text or not match or re.search(r"h[a-z]* ?[\d.]+$", text):
        raise VsumError(f"{key}={typed} is not a length of time; write it as 90, 1:30 or 1m30s")
    return sum(float(part) * size for part, size in zip(match.groups("0"), (3600, 60, 1), strict=True))


def _model_called(name: str) -> str:
    if name in options("backbone"):
        return str(
            OmegaConf.create(files("vsum.conf").joinpath(f"backbone/{name}.yaml").read_text()).model
        )
    if "/" in name:
        return str(Path(name).absolute()) if _exists(name) else name
    import timm

    stored = timm.models.get_pretrained_cfg(name.partition(".")[0])
    if stored is None:
        known = [*options("backbone"), *timm.list_models(f"{name[:3]}*")]
        raise VsumError(f"no backbone called {name}; {suggestion(name, known)}")
    return f"timm/{name}" if "." in name else str(stored.hf_hub_id)


def _exists(path: str) -> bool:
    try:
        return Path(path).exists()
    except OSError:  # too long to be a name
        return False
