"""Fetching pretrained models, once."""

import logging
from functools import cache
from pathlib import Path

from vsum.errors import VsumError, require
from vsum.files import digest, read_json
from vsum.progress import draws_bars, notice

WEIGHTS_FILE = "model.safetensors"
FILES = [WEIGHTS_FILE, "config.json", "preprocessor_config.json", "tokenizer.json"]


@cache
def fetch(model: str) -> Path:
    """The folder of a local or Hugging Face model. The network is used only if it is not here."""
    if Path(model).is_absolute():
        require((Path(model) / WEIGHTS_FILE).is_file(), f"{model}: no {WEIGHTS_FILE} in this folder")
        return Path(model)
    import huggingface_hub as hub

    try:
        weights = hub.try_to_load_from_cache(model, WEIGHTS_FILE)
        if isinstance(weights, str):
            return Path(weights).parent
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        size = hub.get_hf_file_metadata(hub.hf_hub_url(model, WEIGHTS_FILE)).size or 0
        notice(f"Downloading {model} from huggingface.co ({size / 1e6:.0f} MB, once)")
        hub.utils.enable_progress_bars() if draws_bars() else hub.utils.disable_progress_bars()
        # The weights come last, because their presence marks the download as complete.
        hub.snapshot_download(model, allow_patterns=FILES[1:])
        return Path(hub.hf_hub_download(model, WEIGHTS_FILE)).parent
    except Exception as error:  # the hub's client has no common base for its errors
        raise VsumError(
            f"{model}: could not be downloaded from huggingface.co ({type(error).__name__}); "
            "check its name and your connection"
        ) from error


def revision(model: str) -> str:
    """Changes when the model's weights do."""
    folder = fetch(model)
    weights = (folder / WEIGHTS_FILE).stat()
    edited = weights.st_mtime_ns if Path(model).is_absolute() else None
    return digest(model, folder.name, weights.st_size, edited)


def has_text_side(model: str) -> bool:
    """Other two-tower models, such as CLIP, serve as image encoders only."""
    return bool(read_json(fetch(model) / "config.json").get("model_type") == "siglip")
