"""Videos with people's summaries: SumMe, TVSum, and the field's HDF5 feature files."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy.io import loadmat

from vsum.core.arrays import Array
from vsum.core.errors import VsumError, first_line, require
from vsum.core.files import read_json, read_text
from vsum.core.timeline import Frames, Timeline, mask, tile
from vsum.data.folders import Folder
from vsum.footage import Footage
from vsum.footage.stored import StoredFootage
from vsum.media.source import VIDEO_SUFFIXES
from vsum.pipeline import Pipeline
from vsum.summary.knapsack import knapsack

SHARE = 0.15


@dataclass(frozen=True, eq=False)
class RatedVideo:
    footage: Footage
    """What is known without the video's file. The labels count its frames."""
    people: Array | None
    """Each person's summary, as a mask over frames. None in a feature file that is only for training."""
    ratings: Array
    """Rows of frame scores to correlate with."""
    segments: list[Frames] | None
    """The segments of the knapsack protocol, where the data set has them."""
    video: Path | None = None
    alias: str = ""
    """Its name in the field's split files."""
    rated: bool = False
    """Whether people gave ratings alone, so that their summaries follow from a protocol's segments."""

    @property
    def identity(self) -> str:
        """Feature files all call their first video video_1."""
        return f"{self.footage.name.rpartition('/')[2]} ({self.footage.timeline.frames} frames)"

    def open(self, pipeline: Pipeline) -> Footage:
        """The video itself, which must last as long as its labels."""
        if self.video is None:
            return self.footage
        footage = pipeline.open(self.video)
        own, labelled = footage.timeline.duration, self.footage.timeline.duration
        require(
            abs(own - labelled) <= max(1.5, 0.01 * labelled),
            f"{self.video}: lasts {own:.1f} s, but its labels {labelled:.1f} s; is it another video?",
        )
        return footage


def rated_summaries(ratings: Array, segments: list[Frames]) -> Array:
    """Each person's best-rated 15%, as in Song et al."""
    frames = ratings.shape[1]
    return np.stack([mask(knapsack(row, segments, int(SHARE * frames)), frames) for row in ratings])


@dataclass(frozen=True)
class SumMe:
    root: Path

    @property
    def folder(self) -> Folder:
        return Folder(
            self.root,
            "SumMe (Gygli et al., ECCV 2014; https://gyglim.github.io/me/vsum) "
            "is GT/NAME.mat and videos/NAME.mp4.",
        )

    def videos(self) -> list[RatedVideo]:
        folder = self.folder
        files, listing = folder.by_stem(VIDEO_SUFFIXES), folder.find("segmentations.json")
        segments = {
            _plain(entry["video_name"]): [(s["start"], s["end"] + 1) for s in entry["segments"]]
            for entry in (read_json(listing).values() if listing else ())
        }
        videos = []
        for number, (name, path) in enumerate(sorted(folder.ending(".mat").items()), 1):
            try:
                labels = loadmat(path)
                people = labels["user_score"].T > 0  # the values are segment numbers
                timeline = Timeline.constant(int(labels["nFrames"].item()), float(labels["FPS"].item()))
            except Exception as error:  # SciPy's reader has no common base for its errors
                raise VsumError(f"{path}: not a SumMe label file ({first_line(error)})") from error
            agreement = people.mean(axis=0, keepdims=True)
            videos.append(
                RatedVideo(
                    Footage(name, timeline),
                    people,
                    agreement,
                    segments.get(_plain(name)),
                    files.get(name),
                    f"video_{number}",
                )
            )
        if not videos:
            raise folder.lacks("GT/*.mat")
        return videos


@dataclass(frozen=True)
class TvSum:
    """People rated two-second segments. It reads the MATLAB release, or else the TSV one."""

    root: Path

    @property
    def folder(self) -> Folder:
        return Folder(
            self.root,
            "TVSum (Song et al., CVPR 2015; https://github.com/yalesong/tvsum) "
            "is ydata-tvsum50.mat, or ydata-tvsum50-anno.tsv and -info.tsv, and video/ID.mp4.",
        )

    def videos(self) -> list[RatedVideo]:
        folder, videos = self.folder, []
        files, labels = (
            folder.by_stem(VIDEO_SUFFIXES),
            folder.get("ydata-tvsum50.mat", "ydata-tvsum50-anno.tsv"),
        )
        rows = _tvsum_matlab(labels) if labels.suffix.lower() == ".mat" else _tvsum_tsv(labels, folder)
        for number, (name, ratings, seconds) in enumerate(rows, 1):
            frames = ratings.shape[1]
            timeline = Timeline.constant(frames, frames / seconds)
            people = rated_summaries(ratings, tile(range(0, frames, round(2 * timeline.rate)), frames))
            videos.append(
                RatedVideo(
                    Footage(name, timeline),
                    people,
                    ratings,
                    None,
                    files.get(name),
                    f"video_{number}",
                    rated=True,
                )
            )
        return videos


def _tvsum_matlab(path: Path) -> Iterator[tuple[str, Array, float]]:
    with _open_hdf5(path) as file:
        columns = (file["tvsum50"][key][:, 0] for key in ("video", "user_anno", "length"))
        for codes, ratings, seconds in (
            [file[ref][()] for ref in row] for row in zip(*columns, strict=True)
        ):
            yield "".join(map(chr, codes.ravel())), ratings, seconds.item()


def _tvsum_tsv(path: Path, folder: Folder) -> Iterator[tuple[str, Array, float]]:
    """A line for each person and video: its id, its category, and a rating for each frame."""
    info, people = folder.get("ydata-tvsum50-info.tsv"), defaultdict(list)
    try:
        for name, _, ratings in (
            line.split("\t") for line in read_text(path).splitlines() if line.strip()
        ):
            people[name].append(np.array(ratings.split(","), float))
        cells = [line.split("\t") for line in read_text(info).splitlines()[1:] if line.strip()]
        lengths = {row[1]: row[-1].split(":") for row in cells}
        for name, rows in people.items():
            yield name, np.stack(rows), 60 * float(lengths[name][0]) + float(lengths[name][1])
    except (IndexError, KeyError, ValueError) as error:
        raise VsumError(
            f"{path}: not as TVSum publishes it, or not the videos of {info.name}"
        ) from error


@dataclass(frozen=True)
class FeatureFile:
    """`root` is an HDF5 file with a group for each video, or a folder of such files."""

    root: Path
    fps: float = 30

    @property
    def folder(self) -> Folder:
        return Folder(
            self.root,
            "Expected an .h5 file with features, picks, n_frames, change_points "
            "and user_summary for each video.",
        )

    def videos(self) -> list[RatedVideo]:
        videos = []
        paths = (
            [self.root]
            if self.root.is_file()
            else sorted(self.folder.by_stem({".h5", ".hdf5"}).values())
        )
        for path in paths:
            with _open_hdf5(path) as file:
                for key, group in file.items():
                    try:
                        videos.append(
                            self._read(key if len(paths) == 1 else f"{path.stem}/{key}", group)
                        )
                    except (KeyError, ValueError) as error:
                        raise VsumError(
                            f"{path}: {key} is incomplete. {self.folder.expected}"
                        ) from error
        if not videos:
            raise self.folder.lacks("HDF5 file")
        return videos

    def _read(self, name: str, group: Any) -> RatedVideo:
        # The files that the field adds for training hold only features and scores, two rows a second.
        picks = np.ravel(group.get("picks", np.arange(len(group["features"])) * self.fps / 2)).astype(
            int
        )
        frames = int(np.ravel(group.get("n_frames", picks[-1] + 1))[0])
        segments = [(int(first), int(last) + 1) for first, last in group.get("change_points", ())]
        people = group["user_summary"][()] > 0 if "user_summary" in group else None
        length = frames if people is None else people.shape[1]
        if people is None or "gtscore" in group:
            ratings = np.ravel(group["gtscore"])[
                np.maximum(np.searchsorted(picks, np.arange(length), side="right") - 1, 0)
            ]
        else:
            ratings = people.mean(axis=0)
        timeline = Timeline.constant(frames, self.fps)
        footage = StoredFootage(name, timeline, segments or [(0, frames)], picks, group["features"][()])
        return RatedVideo(footage, people, ratings[None], segments, alias=name.rpartition("/")[2])


RatedVideos = SumMe | TvSum | FeatureFile


def _plain(name: str) -> str:
    return name.replace("_", " ").lower()


def _open_hdf5(path: Path) -> h5py.File:
    try:
        return h5py.File(path)
    except OSError as error:
        raise VsumError(f"{path}: not an HDF5 file") from error
