"""Scene segmentation: from shots and their features to the frames where scenes start."""

from typing import Protocol

from vsum.footage import Footage


class SceneMethod(Protocol):
    def __call__(self, footage: Footage) -> list[int]:
        """The first frame of each scene."""
