"""Captioned clips: MSR-VTT in its two usual splits, and a user's own."""

import json
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from vsum.core.errors import require
from vsum.core.files import read_json
from vsum.data.corpus import SPLITS, Captions, Corpus, hold_out
from vsum.data.tables import read_columns
from vsum.media.source import VIDEO_SUFFIXES

OFFICIAL_FILES = (
    ("train_val_videodatainfo.json", "train_val_annotation.zip"),
    ("test_videodatainfo.json", "test_videodatainfo.json.zip"),
)


@dataclass(frozen=True)
class MsrVtt(Corpus):
    """The 6,513/497/2,990 split, or whichever a single videodatainfo.json states."""

    media = "clips"
    expected = (
        "MSR-VTT (Xu et al., CVPR 2016; from Microsoft Research) is train_val_videodatainfo.json, "
        "test_videodatainfo.json and video0.mp4 to video9999.mp4, anywhere in this folder."
    )

    def captions(self, split: str) -> Captions:
        label = "validate" if split == "val" else split
        return {name: sentences for name, (part, sentences) in self._clips.items() if part == label}

    def files(self, captions: Captions) -> dict[str, Path]:
        return self.folder.by_stem(VIDEO_SUFFIXES)

    def annotation_files(self) -> list[Path]:
        single = self.folder.find("videodatainfo.json")
        return [single] if single else self.official_files()

    def official_files(self) -> list[Path]:
        found = [path for names in OFFICIAL_FILES if (path := self.folder.find(*names))]
        return found or [self.folder.get("MSRVTT_data.json", "videodatainfo.json")]

    @cached_property
    def _clips(self) -> dict[str, tuple[str, list[str]]]:
        clips: dict[str, tuple[str, list[str]]] = {}
        for annotations in map(_read_annotations, self.annotation_files()):
            clips |= {video["video_id"]: (video["split"], []) for video in annotations["videos"]}
            for sentence in annotations["sentences"]:
                clips[sentence["video_id"]][1].append(sentence["caption"])
        return clips


@dataclass(frozen=True)
class MsrVtt1kA(MsrVtt):
    """Train on 9,000 clips, less 1% for validation, and test on the 1,000 pairs of Yu et al."""

    expected = MsrVtt.expected + " The 1k-A split adds MSRVTT_train.9k.csv and MSRVTT_JSFUSION_test.csv."

    def captions(self, split: str) -> Captions:
        if split == "test":
            pairs = read_columns(self.folder.get("MSRVTT_JSFUSION_test.csv"), "video_id", "sentence")
            return {row["video_id"]: [row["sentence"]] for row in pairs}
        listed = read_columns(self.folder.get("MSRVTT_train.9k.csv"), "video_id")
        return hold_out({row["video_id"]: self._clips[row["video_id"]][1] for row in listed}, split)

    def annotation_files(self) -> list[Path]:
        return self.official_files()


@dataclass(frozen=True)
class OwnClips(Corpus):
    media = "clips"
    expected = (
        "Expected captions.csv with the columns file, caption and (optional) split, beside the clips."
    )

    def captions(self, split: str) -> Captions:
        path = self.folder.get("captions.csv")
        splits: dict[str, Captions] = {name: defaultdict(list) for name in SPLITS}
        for row in read_columns(path, "file", "caption"):
            part = row.get("split", "").lower() or "train"
            require(part in SPLITS, f"{path}: split {part!r} is not one of {', '.join(SPLITS)}")
            splits[part][row["file"].replace("\\", "/")].append(row["caption"])
        return (
            splits[split] if splits["val"] or split == "test" else hold_out(splits["train"], split, 10)
        )

    def files(self, captions: Captions) -> dict[str, Path | None]:
        return {name: self.folder.locate(name) for name in captions}


def _read_annotations(path: Path) -> Any:
    if path.suffix.lower() != ".zip":
        return read_json(path)
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read(next(n for n in archive.namelist() if n.endswith(".json"))))
