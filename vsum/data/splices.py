"""The shot boundary detector's data: generated edits of real footage and stills."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from vsum.core.arrays import Array, moving_mean, runs
from vsum.core.errors import require
from vsum.core.files import walk
from vsum.core.parallel import thread_map
from vsum.core.spans import KINDS
from vsum.data.boundaries import read_shots
from vsum.data.splicing import splice
from vsum.data.staging import Stage
from vsum.footage.signals import CUES, HISTORY, measure
from vsum.media.frames import read_pictures
from vsum.media.images import IMAGE_SUFFIXES, read_image
from vsum.media.index import read_index
from vsum.media.source import VIDEO_SUFFIXES, Video
from vsum.media.thumbnails import LUMA, Thumbnails
from vsum.shots.learned import with_pace

FRAMES = 384
SHORTEST_TAKE = 30
PACES = {1: 0.62, 0.83: 0.2, 1.67: 0.04, 2.5: 0.03, 5: 0.03, 8.3: 0.04, 25: 0.02, 100: 0.02}
"""How often an edit runs at 25 frames a second, at 30, at 15, and down to one in four seconds."""
SLOWEST_FOOTAGE = 12
"""Frames a second. A slower video gives only stills."""


@dataclass(frozen=True)
class Splices:
    """Each split has sources of its own: videos, images and folders of them, below `root`."""

    root: Path
    sources: Mapping[str, Sequence[str]]
    edits: Mapping[str, int]

    def files(self, split: str) -> list[Path]:
        paths = [self.root / name for name in self.sources[split]]
        files = [file for path in paths for file in ([path] if path.is_file() else walk(path))]
        files = [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES | VIDEO_SUFFIXES]
        require(files, f"{self.root}: no videos or images in dataset.sources.{split}")
        return files

    def load(self, split: str, size: tuple[int, int] = (128, 72)) -> list[Array]:
        """Stills and unbroken takes, in YUV."""
        loaded = thread_map(partial(_load, size=size), self.files(split))
        return [source for sources in loaded for source in sources]


def _to_yuv(rgb: Array) -> Array:
    full_range = np.asarray(Image.fromarray(rgb).convert("YCbCr"))
    return (full_range * np.float32(219 / 255) + np.array([16, 18, 18], np.float32)).astype(np.uint8)


def _load(path: Path, size: tuple[int, int]) -> list[Array]:
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return [_to_yuv(read_image(path, 7 * size[0] // 4))[None]]
    video = Video.open(path)
    index = read_index(video)
    if index.timeline.rate < SLOWEST_FOOTAGE:
        numbers = np.unique(index.timeline.frame_at(np.arange(2, index.timeline.duration, 4))).tolist()
        return [_to_yuv(p)[None] for p in read_pictures(video, index, numbers, (7 * size[0] // 4,) * 2)]
    frames = np.stack([_to_yuv(p) for p in read_pictures(video, index, range(len(index.stamps)), size)])
    labels = path.with_name(f"{path.stem}_shots.txt")
    takes = read_shots(labels) if labels.exists() else _takes(frames[:, ::4, ::4, 0].astype(np.float32))
    pieces = [
        frames[at : min(at + FRAMES, end)] for start, end in takes for at in range(start, end, FRAMES)
    ]
    return [piece for piece in pieces if len(piece) >= SHORTEST_TAKE]


def _takes(luma: Array) -> list[tuple[int, int]]:
    """Stretches with no sudden change and no fade. Fast action stays in, as the hardest negatives."""
    change = np.abs(np.diff(luma, axis=0, prepend=luma[:1])).mean(axis=(1, 2))
    around = np.sort(np.lib.stride_tricks.sliding_window_view(np.pad(change, 5), 11))[:, -4]
    sudden = change > 1.4 * around + 4
    faded = moving_mean(luma.std(axis=(1, 2)) < 5, radius=40) > 0
    return runs(~(sudden | faded))


def example(sources: Sequence[Array], seed: int) -> Array:
    """Each frame's cues, and its class in the last column."""
    random = np.random.default_rng(seed)
    pace = random.choice(list(PACES), p=list(PACES.values()))
    video, transitions = splice(Stage(sources, LUMA, random, pace), FRAMES)
    video = np.concatenate([video[[0] * HISTORY], video])
    small = video[:, ::2, ::2]
    rows = measure(Thumbnails(video[..., 0], small[..., 0], small[..., 1:].transpose(0, 3, 1, 2)))
    classes = np.zeros(FRAMES, np.uint8)
    for t in transitions:
        classes[t.start_frame : max(t.end_frame, t.start_frame + 1)] = 1 + KINDS.index(t.kind)
    return np.column_stack([with_pace(rows[:, :CUES], np.full(FRAMES, pace / 25)), classes])
