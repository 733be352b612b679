"""Cross-validation. The epoch is chosen on videos that are neither trained nor tested on."""

from dataclasses import dataclass
from pathlib import Path

from vsum.core.errors import VsumError, require
from vsum.core.files import digest, read_json
from vsum.data.summaries import RatedVideo

VALIDATING = 7
"""One in so many of the videos that are not tested."""


@dataclass(frozen=True)
class Folds:
    fold: int | None = None
    """None trains on every video."""
    folds: int = 5
    splits: Path | None = None
    """One of the field's split files, in place of true folds."""

    def __call__(self, videos: list[RatedVideo]) -> dict[str, list[RatedVideo]]:
        videos = sorted(videos, key=lambda video: digest(video.footage.name))  # shuffled, always alike
        if self.fold is None:
            require(self.splits is None, "splits= needs fold=K, to say which of its splits")
            return {"train": videos, "val": [], "test": []}
        if self.splits:
            rest, test = self._listed(self.splits, self.fold, videos)
        else:
            require(0 <= self.fold < self.folds, f"fold must be from 0 to {self.folds - 1}")
            test = [video for video in videos if video.people is not None][self.fold :: self.folds]
            rest = [video for video in videos if video not in test]
        require(
            test and len(rest) > 1,
            f"fold={self.fold} needs a video to test and two to train on; {len(videos)} are here",
        )
        val = rest[min(self.fold, len(rest) - 1, VALIDATING - 1) :: VALIDATING]
        return {"train": [video for video in rest if video not in val], "val": val, "test": test}

    @staticmethod
    def _listed(path: Path, fold: int, videos: list[RatedVideo]) -> list[list[RatedVideo]]:
        try:
            parts = [
                {key.rpartition("/")[2] for key in read_json(path)[fold][f"{p}_keys"]}
                for p in ("train", "test")
            ]
        except (AttributeError, LookupError, TypeError) as error:
            raise VsumError(f"{path}: has no split {fold} with train_keys and test_keys") from error
        aliases = [video.alias for video in videos]
        require(
            len(set(aliases)) == len(aliases),
            f"{path}: its names fit several files; give one as dataset.root",
        )
        require(not parts[0] & parts[1], f"{path}: split {fold} tests on videos that it trains on")
        return [
            [video for video in videos if {video.alias, video.footage.name} & keys] for keys in parts
        ]
