"""Reading trained models. Nothing in a file is ever run, and Lightning is not needed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from vsum.encoders.specs import Backbone
from vsum.errors import VsumError, require

FORMAT = 1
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

    @property
    def backbone(self) -> Backbone:
        return Backbone(
            **self.card["backbone"], finetuned=self.path if self.card.get("finetuned") else None
        )

    def weights(self, part: str) -> dict[str, Any]:
        prefix = f"{part}."
        return {k.removeprefix(prefix): v for k, v in self.state().items() if k.startswith(prefix)}

    def network(self) -> Any:
        from vsum.models.network import Network

        module, _, name = self.card["network"].rpartition(".")
        # Only this package's own networks: a file must not choose what gets imported or called.
        kind = getattr(import_module(module), name, None) if module.startswith("vsum.models.") else None
        if not (isinstance(kind, type) and issubclass(kind, Network)):
            raise VsumError(f"{self.path}: unknown network {self.card['network']}")
        network = kind(**self.card["settings"])
        network.load_state_dict(self.weights("network"))
        return network.eval().requires_grad_(False)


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
    require(version == FORMAT, f"{path}: format {version} needs a newer vsum")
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
        stored = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        return Checkpoint(path, stored[CARD], lambda: stored["state_dict"])
    except Exception as error:  # unpickling fails in too many ways to list
        raise VsumError(f"{path}: not a vsum checkpoint, or a damaged one") from error
