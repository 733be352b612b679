"""One video, many videos, and the folders that their results live in."""

from vsum.pipeline.analysis import Analysis
from vsum.pipeline.library import Library
from vsum.pipeline.single import Pipeline, analyze

__all__ = ["Analysis", "Library", "Pipeline", "analyze"]
