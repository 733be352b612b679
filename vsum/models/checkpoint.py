"""Reading trained models. Nothing in a file is ever run, and Lightning is not needed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from safetensors import SafetensorError, safe_open

from vsum.core.errors import VsumError, require

FORMAT = 2
CARD = "vsum"
"""The key of a model's description: in a Lightning checkpoint, or in a safetensors file's header."""


@dataclass(frozen=True, eq=False)
class Checkpoint:
    path: Path
    card: dict[str, Any]
    state: Callable[[], dict[str, Any]]

    def expect(self, kind: str, role: str) -> "Checkpoint":
        found = self.card["kind"]
        require(found == kind, f"{self.path}: holds a {found} model, but {role} needs a {kind} model")
        return self

    def weights(self, part: str) -> dict[str, Any]:
        prefix = f"{part}."
        return {k.removeprefix(prefix): v for k, v in self.state().items() if k.startswith(prefix)}

    def network(self, device: str = "cpu") -> Any:
        from vsum.models.network import Network

        for module in iter_modules([str(Path(__file__).parent)]):
            import_module(f"{__package__}.{module.name}")
        # Only among classes that are already imported: a file must not choose what gets run.
        name = stable_name(self.card["network"])
        if (kind := Network.known.get(name)) is None:
            raise VsumError(
                f"{self.path}: holds the network {name}; import its module first, "
                "or name the module with plugins=MODULE"
            )
        network = kind(**self.card["settings"])
        network.load_state_dict(self.weights("network"))
        return network.to(device).eval().requires_grad_(False)


def stable_name(import_path: str) -> str:
    """A class's package and its own name, which stay when its file moves."""
    parts = import_path.split(".")
    return f"{parts[0]}.{parts[-1]}"


def read_checkpoint(path: Path) -> Checkpoint:
    require(path.is_file(), f"{path}: no such checkpoint")
    stat = path.stat()
    return _read(path.absolute(), stat.st_mtime_ns, stat.st_size)


@lru_cache(maxsize=4)
def _read(path: Path, *_version: int) -> Checkpoint:
    checkpoint = (
        _read_safetensors(path) if path.suffix.lower() == ".safetensors" else _read_lightning(path)
    )
    version = checkpoint.card.get("format")
    require(version is not None, f"{path}: not a vsum checkpoint")
    require(version in range(1, FORMAT + 1), f"{path}: format {version} needs a newer vsum")
    return checkpoint


def _read_safetensors(path: Path) -> Checkpoint:
    def state() -> dict[str, Any]:
        from safetensors.torch import load_file

        return load_file(path)

    try:
        with safe_open(path, framework="np") as file:
            return Checkpoint(path, json.loads((file.metadata() or {}).get(CARD, "{}")), state)
    except SafetensorError as error:
        raise VsumError(f"{path}: not a vsum checkpoint, or a damaged one") from error


def _read_lightning(path: Path) -> Checkpoint:
    import torch

    try:
        # Not mapped: Windows cannot replace a mapped file, and training replaces its checkpoints.
        stored = torch.load(path, map_location="cpu", weights_only=True)
        state = stored["state_dict"]
        return Checkpoint(path, stored[CARD], lambda: state)
    except Exception as error:  # unpickling fails in too many ways to list
        raise VsumError(f"{path}: not a vsum checkpoint, or a damaged one") from error
