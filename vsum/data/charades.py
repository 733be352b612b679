"""Sentences with the times of what they describe: Charades-STA."""

import re
from dataclasses import dataclass
from pathlib import Path

from vsum.core.errors import VsumError
from vsum.core.files import read_text
from vsum.core.transcript import Line
from vsum.data.folders import Folder
from vsum.media.source import VIDEO_SUFFIXES


@dataclass(frozen=True)
class CharadesSta:
    root: Path
    part: str = "test"

    @property
    def folder(self) -> Folder:
        expected = (
            "Charades-STA (Gao et al., ICCV 2017) is charades_sta_test.txt and the videos of Charades."
        )
        return Folder(self.root, expected)

    def queries(self) -> list[tuple[Path | None, Line]]:
        folder, queries = self.folder, []
        path, videos = folder.get(f"charades_sta_{self.part}.txt"), folder.by_stem(VIDEO_SUFFIXES)
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if match := re.fullmatch(r"\s*(\S+)\s+(\d+\.?\d*)\s+(\d+\.?\d*)\s*##(.*\w.*)", line):
                queries.append(
                    (videos.get(match[1]), Line(float(match[2]), float(match[3]), match[4].strip()))
                )
            elif line.strip():
                raise VsumError(f"{path}, line {number}: expected VIDEO START END##SENTENCE")
        return queries
