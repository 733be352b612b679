"""Publishers' chapters: NAME_chapters.txt beside NAME.vtt, a video, or both."""

import re
from dataclasses import dataclass
from pathlib import Path

from vsum.core.errors import require
from vsum.core.files import read_text
from vsum.data.folders import Folder
from vsum.media.source import RECORDING_SUFFIXES
from vsum.media.subtitles import SUBTITLE_SUFFIXES

_CHAPTER = re.compile(
    r"""[\s"*•(\[-]*(?:(\d+):)?(\d+):([0-5]\d)(?![\d:])(?:\.\d+)?[\s")\]:|,;–—-]*(.*?)[\s",;]*"""
)


@dataclass(frozen=True)
class Episode:
    name: str
    chapters: Path
    subtitles: Path | None
    recording: Path | None


@dataclass(frozen=True)
class Chapters:
    root: Path

    @property
    def folder(self) -> Folder:
        expected = "Expected NAME_chapters.txt, as in a YouTube description, beside NAME.vtt or a video."
        return Folder(self.root, expected)

    def episodes(self) -> list[Episode]:
        folder = self.folder
        subtitles, recordings = folder.by_stem(SUBTITLE_SUFFIXES), folder.by_stem(RECORDING_SUFFIXES)
        listed = folder.ending("_chapters.txt")
        if not listed:
            raise folder.lacks("NAME_chapters.txt")
        return [
            Episode(name, path, subtitles.get(name), recordings.get(name))
            for name, path in listed.items()
        ]


def read_chapters(path: Path) -> list[tuple[float, str]]:
    """Each one's start and title. Lines that begin with no time are the rest of the description."""
    chapters: list[tuple[float, str]] = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if match := _CHAPTER.fullmatch(line):
            hours, minutes, seconds, title = match.groups("0")
            chapters.append((3600 * int(hours) + 60 * int(minutes) + int(seconds), title))
        else:
            require(
                not re.match(r"\s*\d+[:.]\d", line),
                f"{path}, line {number}: expected a time such as 1:05 and a title",
            )
    require(chapters, f"{path}: no lines such as '1:05 A title'")
    return sorted(dict(chapters).items())
