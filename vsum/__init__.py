"""Video summarization and scene segmentation. Start with `vsum.analyze(path)`."""

from importlib import import_module
from typing import TYPE_CHECKING

from vsum.core.errors import VsumError

if TYPE_CHECKING:
    from vsum.pipeline import Analysis, Library, Pipeline, analyze

__version__ = "0.2.0"
__all__ = ["Analysis", "Library", "Pipeline", "VsumError", "analyze"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `vsum --help` is instant.
    if name in __all__:
        return getattr(import_module("vsum.pipeline"), name)
    raise AttributeError(f"module 'vsum' has no attribute {name!r}")
