"""Captioned clips or images, whatever files they came from."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from vsum.core.arrays import Array
from vsum.core.errors import VsumError, require, suggestion
from vsum.data.folders import Folder

SPLITS = ("train", "val", "test")
Captions = dict[str, list[str]]


@dataclass(frozen=True)
class Captioned:
    name: str
    path: Path
    captions: tuple[str, ...]


@dataclass(frozen=True)
class Split:
    items: list[Captioned]
    missing: int
    """Items with captions whose file is not there."""

    @property
    def sentences(self) -> list[str]:
        return [sentence for item in self.items for sentence in item.captions]

    @cached_property
    def owners(self) -> Array:
        """Each sentence's item."""
        return np.repeat(np.arange(len(self.items)), [len(item.captions) for item in self.items])


@dataclass(frozen=True)
class Corpus(ABC):
    root: Path
    media: ClassVar[Literal["clips", "images", "text"]]
    expected: ClassVar[str]

    @abstractmethod
    def captions(self, split: str) -> Captions:
        """By the name of their item."""

    @abstractmethod
    def files(self, captions: Captions) -> Mapping[str, Path | None]:
        """Where those items are."""

    @cached_property
    def folder(self) -> Folder:
        return Folder(self.root, self.expected)

    def split(self, names: str, optional: bool = False) -> Split:
        """One split, or several joined by "+"."""
        captions: Captions = {}
        for name in names.split("+"):
            require(name in SPLITS, f"no split called {name}; {suggestion(name, SPLITS)}")
            try:
                captions |= self.captions(name)
            except (KeyError, TypeError) as error:
                raise VsumError(
                    f"{self.root}: the captions are not in the expected layout ({error})"
                ) from error
        files = self.files(captions)
        items = [
            Captioned(name, path, tuple(" ".join(sentence.split()) for sentence in sentences))
            for name, sentences in captions.items()
            if sentences and (path := files.get(name))
        ]
        if not items and not optional:
            raise self.folder.lacks(f"{self.media} of the {names} split")
        return Split(items, len(captions) - len(items))


def hold_out(captions: Captions, split: str, one_in: int = 100) -> Captions:
    """Carve a validation split from training items, so that the test split chooses nothing."""
    places = enumerate(captions.items(), 1)
    return dict(item for place, item in places if (place % one_in == 0) == (split == "val"))
