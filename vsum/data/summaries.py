"""Videos with people's summaries: SumMe, TVSum, and the field's HDF5 feature files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy.io import loadmat

from vsum.core.arrays import Array
from vsum.core.errors import VsumError, first_line
from vsum.core.files import read_json
from vsum.core.timeline import Frames, Timeline, mask, tile
from vsum.data.folders import Folder
from vsum.footage import Footage
from vsum.footage.stored import StoredFootage
from vsum.media.source import VIDEO_SUFFIXES
from vsum.summary.knapsack import knapsack


@dataclass(frozen=True, eq=False)
class RatedVideo:
    footage: Footage
    """What is known without the video's file."""
    people: Array
    """Each person's summary, as a mask over frames."""
    ratings: Array
    """Rows of frame scores to correlate with."""
    segments: list[Frames] | None
    """The segments of the knapsack protocol, where the data set has them."""
    video: Path | None = None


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
        for name, path in folder.ending(".mat").items():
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
                )
            )
        if not videos:
            raise folder.lacks("GT/*.mat")
        return videos


@dataclass(frozen=True)
class TvSum:
    """People rated two-second segments. Their summaries are the best 15%, as in Song et al."""

    root: Path

    @property
    def folder(self) -> Folder:
        return Folder(
            self.root,
            "TVSum (Song et al., CVPR 2015; https://github.com/yalesong/tvsum) "
            "is ydata-tvsum50.mat and video/ID.mp4.",
        )

    def videos(self) -> list[RatedVideo]:
        folder = self.folder
        files, videos = folder.by_stem(VIDEO_SUFFIXES), []
        with _open_hdf5(folder.get("ydata-tvsum50.mat")) as file:
            columns = (file["tvsum50"][key][:, 0] for key in ("video", "user_anno", "length"))
            for codes, ratings, seconds in (
                [file[ref][()] for ref in row] for row in zip(*columns, strict=True)
            ):
                name, frames = "".join(map(chr, codes.ravel())), ratings.shape[1]
                timeline = Timeline.constant(frames, frames / seconds.item())
                segments = tile(range(0, frames, round(2 * timeline.rate)), frames)
                people = np.stack(
                    [mask(knapsack(row, segments, int(0.15 * frames)), frames) for row in ratings]
                )
                videos.append(
                    RatedVideo(Footage(name, timeline), people, ratings, segments, files.get(name))
                )
        return videos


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
        frames, picks = int(np.ravel(group["n_frames"])[0]), np.ravel(group["picks"]).astype(int)
        segments = [(int(first), int(last) + 1) for first, last in group["change_points"]]
        people = group["user_summary"][()] > 0
        picked = np.maximum(np.searchsorted(picks, np.arange(people.shape[1]), side="right") - 1, 0)
        ratings = np.ravel(group["gtscore"])[picked] if "gtscore" in group else people.mean(axis=0)
        footage = StoredFootage(
            name, Timeline.constant(frames, self.fps), segments, picks, group["features"][()]
        )
        return RatedVideo(footage, people, ratings[None], segments)


def _plain(name: str) -> str:
    return name.replace("_", " ").lower()


def _open_hdf5(path: Path) -> h5py.File:
    try:
        return h5py.File(path)
    except OSError as error:
        raise VsumError(f"{path}: not an HDF5 file") from error
