"""Shot and scene labels: NAME_shots.txt and NAME_scenes.txt beside a video or its vectors."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

import numpy as np

from vsum.core.errors import require
from vsum.core.spans import Transition
from vsum.core.timeline import Frames
from vsum.data.folders import Folder
from vsum.data.tables import read_numbers
from vsum.media.source import VIDEO_SUFFIXES


@dataclass(frozen=True)
class Film:
    name: str
    video: Path | None
    vectors: Path | None
    shots: Path | None
    scenes: Path | None


@dataclass(frozen=True)
class ShotLabels:
    root: Path
    only: str | None = None
    labels: ClassVar[str] = "_shots.txt"
    expected: ClassVar[str] = (
        "Expected videos beside NAME_shots.txt, with a shot's first and last frame a line."
    )

    @property
    def folder(self) -> Folder:
        return Folder(self.root, self.expected)

    def films(self) -> list[Film]:
        folder = self.folder
        kinds = [
            folder.by_stem(VIDEO_SUFFIXES),
            *map(folder.ending, ("_features.npy", "_shots.txt", "_scenes.txt")),
        ]
        kinds = [{name.casefold(): path for name, path in kind.items()} for kind in kinds]
        films = [
            Film(n, *(kind.get(n.casefold()) for kind in kinds)) for n in folder.ending(self.labels)
        ]
        films = [film for film in films if self.only is None or film.name == str(self.only)]
        if not films:
            raise folder.lacks(f"{self.only or 'NAME'}{self.labels}")
        return films


@dataclass(frozen=True)
class SceneLabels(ShotLabels):
    labels = "_scenes.txt"
    expected = (
        "Expected NAME_scenes.txt beside each video, or beside NAME_shots.txt and NAME_features.npy. "
        "OVSD comes from IBM Research (Rotman et al.), BBC and RAI from AImageLab (Baraldi et al.)."
    )


def read_shots(path: Path) -> list[Frames]:
    """Lines of `first last`, both inclusive."""
    return sorted(_spans(path, read_numbers(path)))


def transitions_between(shots: list[Frames]) -> list[Transition]:
    """A gap between shots is a gradual transition; the labels do not say of which kind."""
    return [
        Transition("dissolve" if end < start else "cut", min(end, start), start)
        for (_, end), (start, _) in pairwise(shots)
    ]


def read_scenes(path: Path, shots: list[Frames]) -> list[int]:
    """Each scene's first shot, from `first last` frames a line, or from one list of shot numbers."""
    rows = read_numbers(path)
    one_list = len(rows) == 1 and (len(rows[0]) > 2 or rows[0] == [0, len(shots)])
    if one_list or all(len(row) == 1 for row in rows):
        starts = [number for row in rows for number in row]
        require(
            max(starts) <= len(shots), f"{path}: names shot {max(starts)}, but there are {len(shots)}"
        )
        return sorted({0, *starts} - {len(shots)})
    return first_shots([start for start, _ in _spans(path, rows)], shots)


def first_shots(scene_starts: list[int], shots: list[Frames]) -> list[int]:
    """A shot belongs to the last scene that starts at or before its middle."""
    middles = [(start + end - 1) / 2 for start, end in shots]
    scenes = np.maximum(np.searchsorted(sorted(scene_starts), middles, side="right"), 1)
    return np.flatnonzero(np.diff(scenes, prepend=0)).tolist()


def _spans(path: Path, rows: list[list[int]]) -> list[Frames]:
    for row in rows:
        require(
            len(row) == 2 and row[0] <= row[1], f"{path}: expected a first and a last frame, found {row}"
        )
    return [(first, last + 1) for first, last in rows]
