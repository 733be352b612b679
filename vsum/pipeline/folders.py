"""Which videos there are, and which result folder is whose."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from os.path import realpath
from pathlib import Path

from vsum.core.analysis import Findings
from vsum.core.errors import VsumError, require
from vsum.core.files import digest, input_fingerprint, walk
from vsum.media.source import RECORDING_SUFFIXES
from vsum.media.subtitles import SUBTITLE_SUFFIXES, sidecars
from vsum.pipeline.ledger import ANALYSIS, Ledger


def find_videos(inputs: Sequence[Path]) -> list[Path]:
    """Files as they are, and the videos below folders, except those that vsum wrote."""
    ledger, videos = cache(Ledger), dict[str, Path]()
    for given in inputs:
        found = [given]
        if given.is_dir():
            found = [path for path in walk(given) if path.suffix.lower() in RECORDING_SUFFIXES]
            found = [p for p in found if not any(ledger(folder).holds(p) for folder in p.parents[:3])]
        for path in found:
            videos.setdefault(realpath(path), path)
    if any(path.suffix.lower() in SUBTITLE_SUFFIXES for path in videos.values()):  # as from `talks/*`
        for video in [path for path in videos.values() if path.suffix.lower() in RECORDING_SUFFIXES]:
            for subtitles in sidecars(video) if video.is_file() else ():
                videos.pop(realpath(subtitles), None)
    require(videos, f"{inputs[0]}: no videos in this folder")
    return list(videos.values())


def owner_of(video: Path) -> str:
    return digest(realpath(video))


def belongs(ledger: Ledger, video: Path) -> bool:
    """Whether the folder holds this video's results, even if either or both have moved."""
    if ledger.owner is None:
        return False
    if ledger.owner == owner_of(video):
        return True
    if ledger.video and realpath(ledger.folder / ledger.video) == realpath(video):
        return True
    with suppress(VsumError, OSError):
        earlier = Findings.read(ledger.folder / ANALYSIS).video
        return not Path(earlier.path).exists() and earlier.fingerprint == input_fingerprint(video)
    return False


def assign_folders(videos: Sequence[Path], out: Path) -> list[Path]:
    """A folder named after each video, with a suffix where that name is not its alone."""
    names = [video.stem.strip(". ") or "video" for video in videos]
    namesakes, suffixed = Counter(name.casefold() for name in names), defaultdict(list)
    for folder in sorted(out.iterdir()) if out.is_dir() else ():
        if match := re.fullmatch(r"(.*)-[0-9a-f]{6}", folder.name, re.DOTALL):
            suffixed[match[1]].append(folder)
    ledger, taken = cache(Ledger), set[Path]()

    def folder_of(name: str, video: Path) -> Path:
        plain, own = out / name, out / f"{name[:60]}-{owner_of(video)[:6]}"
        earlier = (f for f in (own, plain, *suffixed[name[:60]]) if f not in taken)
        free = namesakes[name.casefold()] == 1 and not plain.exists() and not own.exists()
        chosen = next((f for f in earlier if belongs(ledger(f), video)), plain if free else own)
        taken.add(chosen)
        return chosen

    return [folder_of(name, video) for name, video in zip(names, videos, strict=True)]
