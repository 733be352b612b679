"""Shot and scene labels: NAME_shots.txt and NAME_scenes.txt beside a video or its vectors."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

import numpy as np

from vsum.core.errors import VsumError, require
from vsum.core.files import read_json
from vsum.core.spans import Transition
from vsum.core.timeline import Frames, Timeline
from vsum.data.folders import Folder
from vsum.data.tables import read_numbers
from vsum.media.source import VIDEO_SUFFIXES

ASSUMED_RATE = 25
"""Stored vectors come with no frame rate. Only scenes.min_seconds depends on it."""
USUAL_RATES = (10, 12, 15, 23.976, 24, 25, 29.97, 30, 48, 50, 59.94, 60)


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
    annotator: int = 0
    """Whose scenes to take from the BBC's release."""
    labels: ClassVar[str] = "shots"
    expected: ClassVar[str] = (
        "Expected videos beside NAME_shots.txt, with a shot's first and last frame a line."
    )

    @property
    def folder(self) -> Folder:
        return Folder(self.root, self.expected)

    def films(self) -> list[Film]:
        folder = self.folder
        videos = {name.casefold(): path for name, path in folder.by_stem(VIDEO_SUFFIXES).items()}
        labels = {kind: self._named(folder, kind) for kind in ("shots", "scenes")}
        others = [folder.ending("_features.npy"), *labels.values()]
        others = [{name.casefold(): path for name, path in kind.items()} for kind in others]
        films = [
            # The BBC's episode 01_From_Pole_to_Pole is the video bbc_01.
            Film(
                name,
                videos.get(key) or videos.get(f"bbc_{key.partition('_')[0]}"),
                *(kind.get(key) for kind in others),
            )
            for name in labels[self.labels]
            if (key := name.casefold()) and (self.only is None or name == str(self.only))
        ]
        if not films:
            raise folder.lacks(f"{self.only or 'NAME'}_{self.labels}.txt")
        return films

    def _named(self, folder: Folder, kind: str) -> dict[str, Path]:
        """NAME_shots.txt; or as RAI and BBC publish them, scenes_NAME.txt and shots/NAME.txt."""
        found = folder.ending(f"_{kind}.txt")
        place = (
            ("annotations", "shots") if kind == "shots" else ("scenes", f"annotator_{self.annotator}")
        )
        for path in (path for path in folder.files if path.suffix.lower() == ".txt"):
            if path.name.lower().startswith(f"{kind}_"):
                found.setdefault(path.stem[len(kind) + 1 :], path)
            elif tuple(map(str.lower, path.parts[-3:-1])) == place:
                found.setdefault(path.stem, path)
        return found

    def labelled(self) -> list[tuple[Film, list[Frames]]]:
        return [(film, read_shots(film.shots)) for film in self.films() if film.shots]


@dataclass(frozen=True)
class ClipShots:
    """Each transition is the last frame before it and the first after it."""

    root: Path
    part: str = "test"

    @property
    def folder(self) -> Folder:
        expected = (
            "ClipShots (Tang et al., ACCV 2018) is annotations/test.json and videos/test/NAME.mp4."
        )
        return Folder(self.root, expected)

    def labelled(self) -> list[tuple[Film, list[Frames]]]:
        folder, films = self.folder, []
        path = folder.get(f"{self.part}.json")
        try:
            for name, labels in read_json(path).items():
                edges = [
                    0,
                    *(int(frame) for pair in sorted(labels["transitions"]) for frame in pair),
                    int(labels["frame_num"]) - 1,
                ]
                shots = [(first, last + 1) for first, last in zip(edges[::2], edges[1::2], strict=True)]
                films.append((Film(Path(name).stem, folder.find(name), None, path, None), shots))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise VsumError(f"{path}: expected transitions and frame_num for each video") from error
        return films


@dataclass(frozen=True)
class SceneLabels(ShotLabels):
    labels = "scenes"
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


def read_scenes(path: Path, shots: list[Frames], timeline: Timeline | None = None) -> list[int]:
    """Each scene's first shot, from `first last` frames a line, or from one list of shot numbers."""
    rows = read_numbers(path)
    one_list = len(rows) == 1 and (len(rows[0]) > 2 or rows[0] == [0, len(shots)])
    if one_list or all(len(row) == 1 for row in rows):
        starts = [number for row in rows for number in row]
        require(
            max(starts) <= len(shots), f"{path}: names shot {max(starts)}, but there are {len(shots)}"
        )
        return sorted({0, *starts} - {len(shots)})
    spans = _spans(path, rows)
    # Scene labels may leave out the closing credits.
    check_fit(
        path,
        max(end for _, end in spans),
        timeline or Timeline.constant(shots[-1][1], ASSUMED_RATE),
        least=0.7,
    )
    return first_shots([start for start, _ in spans], shots)


def check_fit(path: Path, end: int, timeline: Timeline, least: float = 0.97) -> None:
    """Refuse labels that do not count this video's frames. They must reach the share `least` of them."""
    frames, seconds = timeline.frames, timeline.duration
    if abs(end - frames) <= max(3, 0.02 * frames):
        return
    units = {"seconds": 1, "milliseconds": 1000} | {
        f"frames of a copy at {rate:g} a second": rate for rate in USUAL_RATES
    }
    like = [name for name, rate in units.items() if abs(end - seconds * rate) <= max(2, 0.004 * end)]
    require(
        not like and least * frames <= end < frames,
        f"{path}: ends at {end - 1}, but the video has {frames} frames; "
        + (
            f"the labels look like {like[0]}"
            if like
            else "they may be another video's, or only of a part"
        ),
    )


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
