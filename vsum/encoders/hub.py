"""Pretrained models' files. The network is used only when one is needed and is not here."""

import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from vsum.core.errors import VsumError, require
from vsum.core.files import digest, input_fingerprint, read_json, walk
from vsum.core.progress import draws_bars, notice

WEIGHTS_FILE, SHARD_LIST, CONFIG = "model.safetensors", "model.safetensors.index.json", "config.json"
PINNED = {
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "google/siglip-base-patch16-224": "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "timm/mobilenetv3_large_100.ra_in1k": "96f46a1c52932f27492dff66c72378eb99b443a7",
    "timm/vgg16.tv_in1k": "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
}


@dataclass(frozen=True)
class Pretrained:
    """One revision of a model on Hugging Face, or of a local folder laid out like one."""

    name: str
    revision: str
    """A commit, or a digest of the local folder's content."""

    @classmethod
    def named(cls, name: str, revision: str | None = None) -> "Pretrained":
        """With no revision, the pinned one, or else the one that was fetched first."""
        if not Path(name).is_absolute():
            return cls(name, revision or PINNED.get(name) or _fetch(name, CONFIG, "main").parent.name)
        files = [path for path in walk(Path(name)) if path.suffix in (".safetensors", ".json")]
        content = digest([input_fingerprint(path) for path in files])
        require(revision in (None, content), f"{name}: has changed since a model was trained on it")
        return cls(name, content)

    def file(self, name: str) -> Path:
        if not Path(self.name).is_absolute():
            return _fetch(self.name, name, self.revision)
        if not Path(self.name, name).is_file():
            raise NoSuchFile(f"{self.name}: no {name} in this folder")
        return Path(self.name, name)

    @property
    def config(self) -> Any:
        return read_json(self.file(CONFIG))

    @property
    def has_text_side(self) -> bool:
        """Other two-tower models, such as CLIP, serve as image encoders only."""
        return bool(self.config.get("model_type") == "siglip")

    @property
    def text_positions(self) -> int | None:
        """The number of tokens that a SigLIP always reads; None for an encoder that takes any."""
        if not self.has_text_side:
            return None
        return int(self.config.get("text_config", {}).get("max_position_embeddings", 64))

    def folder(self) -> Path:
        """With the config and the weights in it, whole or in shards."""
        folder = self.file(CONFIG).parent
        try:
            self.file(SHARD_LIST if (folder / SHARD_LIST).exists() else WEIGHTS_FILE)
        except NoSuchFile as no_weights:
            try:
                self.file(SHARD_LIST)
            except NoSuchFile:
                raise no_weights from None
        if (folder / SHARD_LIST).exists():
            for shard in sorted(set(read_json(folder / SHARD_LIST)["weight_map"].values())):
                self.file(shard)
        return folder


class NoSuchFile(VsumError):
    """The model is there, and this file is not among its own."""


@cache
def _fetch(model: str, name: str, revision: str) -> Path:
    """File by file, because other libraries share the cache and fetch only what they need."""
    import huggingface_hub as hub

    try:
        if isinstance(found := hub.try_to_load_from_cache(model, name, revision=revision), str):
            return Path(found)
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        if name.endswith((".safetensors", ".onnx")):
            size = hub.get_hf_file_metadata(hub.hf_hub_url(model, name, revision=revision)).size or 0
            notice(f"Downloading {model} from huggingface.co ({size / 1e6:.0f} MB, once)")
        hub.utils.enable_progress_bars() if draws_bars() else hub.utils.disable_progress_bars()
        return Path(hub.hf_hub_download(model, name, revision=revision))
    except hub.errors.RemoteEntryNotFoundError as error:
        raise NoSuchFile(f"{model}: has no {name}") from error
    except Exception as error:  # the hub's client has no common base for its errors
        raise VsumError(
            f"{model}: its {name} could not be downloaded from huggingface.co "
            f"({type(error).__name__}); check the name and your connection"
        ) from error
