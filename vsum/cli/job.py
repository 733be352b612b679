"""One job's settings as plain values, and the objects that they describe."""

import inspect
import os
import platform
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from hydra.utils import get_object
from omegaconf import DictConfig, OmegaConf

from vsum.core.errors import VsumError, checking_settings, first_line, require
from vsum.core.files import digest, read_json, write_json
from vsum.models.checkpoint import stable_name

PATHS = ("root", "weights", "splits")
KINDS: dict[str, Any] = {
    **dict.fromkeys(["seed", "workers", "part", "parts", "count", "port", "folds"], int),
    **dict.fromkeys(["render", "figures", "screen_text", "browser"], bool),
    "fold": int | None,
}
RECORD = "run.json"
LIBRARIES = ("vsum", "torch", "pytorch-lightning", "timm", "transformers", "onnxruntime", "av", "numpy")
TRAINED_BY = ("seed", "backbone", "text_encoder", "reader", "embedding", "dataset", "model")
"""The settings that must stay the same when a run resumes."""
RENAMED = {"vsum.ShotDetector": "vsum.TransitionClassifier"}
"""Stable names in run folders of the first release."""


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]
    out: Path
    sweep: str | None
    """The name that the jobs of one sweep share."""
    overrides: tuple[str, ...] = ()

    @classmethod
    def from_hydra(cls, command: str, config: DictConfig) -> "Job":
        settings: Any = OmegaConf.to_container(config, resolve=True)
        for key in settings.keys() & KINDS.keys():
            _check_kind(key, settings[key], KINDS[key])
        if settings["out"] or command not in ("train", "evaluate"):
            out = Path(settings["out"] or "outputs").expanduser()
        else:
            out = _default_folder(command, settings)
        if HydraConfig.initialized() and (hydra := HydraConfig.get()).mode == RunMode.MULTIRUN:
            return cls(
                settings, out / str(hydra.job.num), out.absolute().name, tuple(hydra.overrides.task)
            )
        return cls(settings, out, None)

    def __getitem__(self, key: str) -> Any:
        return self.settings[key]

    def inputs(self, question: str) -> list[Path]:
        paths = [Path(name).expanduser() for name in self["inputs"]]
        require(paths, question)
        require(any(path.exists() for path in paths), f"{paths[0]}: no such file")
        return paths

    def share(self) -> tuple[int, int]:
        require(0 <= self["part"] < self["parts"], "part must be at least 0 and less than parts")
        return self["part"], self["parts"]

    @property
    def index(self) -> Path:
        return self.path("index") or platformdirs.user_data_path("vsum") / "index"

    def import_plugins(self) -> None:
        """The user's own modules, whose networks checkpoints may then hold."""
        with checking_settings("plugins"):
            for module in filter(None, map(str.strip, self["plugins"].strip("[]").split(","))):
                import_module(module)
        if not (network := self["embedding"]["network"]["_target_"]).startswith("vsum."):
            get_object(network)

    def path(self, key: str) -> Path | None:
        return None if self[key] is None else Path(self[key]).expanduser()

    def build(self, key: str, **extra: Any) -> Any:
        """The object that a setting such as "summary" or "model.data" describes."""
        node = self.settings
        for part in key.split("."):
            node = node[part]
        with checking_settings(key):
            _check_numbers(key, node)
            return _build(node | extra)

    def dataset(self) -> Any:
        """The reader of the data set's files."""
        return _build({k: v for k, v in self["dataset"].items() if k not in ("name", "task", "split")})

    def extractor(self) -> Any:
        from vsum.encoders.features import Extractor

        parts = {key: self.build(key) for key in ("backbone", "reader", "compute")}
        return Extractor(
            text_encoder=self["text_encoder"]["model"],
            sampling=self.build("embedding.sampling"),
            **parts,
        )

    def pipeline(self) -> Any:
        from vsum.pipeline import Pipeline

        methods = ("shots", "scenes", "summary", "titles", "backbone", "compute")
        files = ("checkpoint", "captioner", "importance", "subtitles")
        parts = {key: self.build(key) for key in methods}
        parts |= {key: self.path(key) for key in files if key in self.settings}
        parts |= {key: self[key] for key in ("screen_text", "title") if key in self.settings}
        return Pipeline(speech=self["speech"] and self.build("speech"), **parts)

    def earlier_record(self) -> dict[str, Any]:
        return read_json(self.out / RECORD) if (self.out / RECORD).exists() else {}

    def record(self, resumed: bool = False, name: str = RECORD) -> str:
        """Store the settings and the versions. Returns the run's id, which a resumed run keeps."""
        run_id: str = (self.earlier_record().get("id") if resumed else None) or secrets.token_hex(6)
        versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
        if int(os.environ.get("RANK") or os.environ.get("SLURM_PROCID") or 0) == 0:
            write_json(
                self.out / name,
                {
                    "id": run_id,
                    "config": self.settings,
                    "overrides": dict(o.lstrip("+").partition("=")[::2] for o in self.overrides),
                    "versions": versions,
                },
            )
        return run_id

    @contextmanager
    def logger(self, run_id: str | None = None) -> Iterator[Any]:
        if not self.settings.get("logger"):
            yield None
        elif "_target_" not in self["logger"]:
            raise VsumError(f"logger.{next(iter(self['logger']))} needs logger=wandb")
        elif "wandb" not in self["logger"]["_target_"].lower():
            yield self.build("logger", save_dir=str(self.out))
        else:
            import wandb

            self.out.mkdir(parents=True, exist_ok=True)
            run = {
                "id": run_id,
                "group": self["logger"]["group"] or self.sweep,
                "config": _Plain(self.settings),
            }
            try:
                yield self.build("logger", save_dir=str(self.out), **run)
            except wandb.Error as error:
                raise VsumError(
                    f"W&B: {first_line(error)} To log locally, add logger.offline=true."
                ) from error
            finally:
                wandb.finish()  # or a sweep's next job would write into this run


class _Plain(dict[str, Any]):
    """Settings to pass on as they are, `_target_` and all."""


def identity(settings: dict[str, Any]) -> dict[str, Any]:
    """What makes a training run the same one, wherever its classes have moved since."""

    def stable(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        name = stable_name(node.get("_target_", ""))
        plain = {key: stable(value) for key, value in node.items() if key != "workers"}
        return plain | {"_target_": RENAMED.get(name, name)}

    return {key: stable(settings.get(key)) for key in TRAINED_BY}


def _default_folder(command: str, settings: dict[str, Any]) -> Path:
    """Named after its settings, not the clock, so every rank and a requeued job agree on it."""
    name = f"{command}-{settings['dataset']['name']}"
    if command != "train":
        return Path("outputs", f"{name}-{digest({**settings, 'logger': None})[:8]}")
    run = identity(settings), settings["trainer"]
    for record in sorted(Path("outputs").glob(f"{name}-*/{RECORD}")):  # whichever release named it
        earlier = read_json(record)["config"]
        if (identity(earlier), earlier["trainer"]) == run:
            return record.parent
    return Path("outputs", f"{name}-{digest(run)[:8]}")


def _check_numbers(key: str, node: dict[str, Any]) -> None:
    """Against the class's annotations, so that a refusal names the setting and not a line of Python."""
    if "_target_" in node:
        for name, parameter in inspect.signature(get_object(node["_target_"])).parameters.items():
            kind = parameter.annotation
            if name in node and kind in (int, float, bool, int | None, float | None):
                _check_kind(f"{key}.{name}", node[name], kind)
    for name, inner in node.items():
        if isinstance(inner, dict):
            _check_numbers(f"{key}.{name}", inner)


def _check_kind(key: str, value: Any, kind: Any) -> None:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        wanted = (
            "true or false"
            if kind is bool
            else "a whole number"
            if kind in (int, int | None)
            else "a number"
        )
        raise VsumError(f"{key} must be {wanted}, not {value}") from error


def _build(node: Any) -> Any:
    """Hydra's `instantiate`, on plain values: its own would read `${x}` in a path a second time."""
    if isinstance(node, list):
        return [_build(item) for item in node]
    if type(node) is not dict:
        return node
    arguments = {
        key: Path(value).expanduser() if key in PATHS and value else _build(value)
        for key, value in node.items()
        if key not in ("_target_", "_partial_")
    }
    if "_target_" not in node:
        return arguments
    target = get_object(node["_target_"])
    return partial(target, **arguments) if node.get("_partial_") else target(**arguments)
