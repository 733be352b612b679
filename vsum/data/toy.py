"""A small captioned data set of moving shapes, for the demo and the tests."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw

from vsum.core.arrays import Array
from vsum.core.files import write_json, write_text

COLOURS = {
    "red": (220, 40, 40),
    "yellow": (245, 215, 40),
    "blue": (40, 70, 230),
    "purple": (150, 50, 190),
}
CORNERS = {"triangle": 3, "square": 4, "ball": 32}
PLACES = {
    "grass": (70, 150, 60),
    "sand": (215, 180, 125),
    "water": (70, 165, 205),
    "snow": (228, 232, 240),
}
SIZE, RATE = (256, 144), 12


@dataclass(frozen=True)
class Subject:
    colour: str
    shape: str
    place: str

    @property
    def captions(self) -> list[str]:
        thing = f"{self.colour} {self.shape}"
        return [
            f"a {thing} on {self.place}",
            f"a {thing} moves over the {self.place}",
            f"{self.place} with a {thing}",
        ]

    def frames(self, count: int, random: np.random.Generator) -> Iterator[Array]:
        grain = Image.fromarray(random.integers(0, 256, (9, 20), np.uint8)).resize(
            (SIZE[0] + count, SIZE[1])
        )
        ground = (
            (PLACES[self.place] + (np.asarray(grain)[..., None] - 128.0) / 4)
            .clip(0, 255)
            .astype(np.uint8)
        )
        start, end = random.uniform((50, 45), (SIZE[0] - 50, SIZE[1] - 45), (2, 2))
        radius = random.uniform(30, 44)
        for step, (x, y) in enumerate(np.linspace(start, end, count)):
            image = Image.fromarray(ground[:, step : step + SIZE[0]])
            ImageDraw.Draw(image).regular_polygon(
                (x, y, radius), CORNERS[self.shape], fill=COLOURS[self.colour]
            )
            yield np.asarray(image)


SUBJECTS = [Subject(*parts) for parts in product(COLOURS, CORNERS, PLACES)]


def write_clips(root: Path, train: int = 192, held_out: int = 24) -> None:
    """For dataset=clips."""
    root.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    with (root / "captions.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["file", "caption", "split"])
        for split, count in {"train": train, "val": held_out, "test": held_out}.items():
            for number, subject in enumerate(_draw(count, random)):
                write_video(root / f"{split}{number}.mp4", subject.frames(8, random), rate=4)
                table.writerows([f"{split}{number}.mp4", caption, split] for caption in subject.captions)


def write_images(root: Path, train: int = 480, held_out: int = 24) -> None:
    """For dataset=coco."""
    random = np.random.default_rng(1)
    for split, count in {"train2017": train, "val2017": held_out}.items():
        (root / split).mkdir(parents=True, exist_ok=True)
        images, captions = [], []
        for number, subject in enumerate(_draw(count, random)):
            images.append({"id": number, "file_name": f"{split}-{number}.jpg"})
            captions += [{"image_id": number, "caption": caption} for caption in subject.captions]
            Image.fromarray(next(subject.frames(1, random))).save(root / split / f"{split}-{number}.jpg")
        write_json(
            root / "annotations" / f"captions_{split}.json", {"images": images, "annotations": captions}
        )


def write_film(path: Path, shots_a_scene: int = 4, seconds: int = 4) -> None:
    """A scene in each place, with music and with label files."""
    random, length = np.random.default_rng(2), seconds * RATE
    subjects = [
        Subject(str(random.choice(list(COLOURS))), str(random.choice(list(CORNERS))), place)
        for place in PLACES
        for _ in range(shots_a_scene)
    ]
    pitches = np.repeat(220 * 2 ** (np.arange(len(subjects)) / 12), seconds * 48_000)
    tune = 0.2 * np.sin(2 * np.pi * np.cumsum(pitches) / 48_000)
    write_video(
        path, (frame for subject in subjects for frame in subject.frames(length, random)), RATE, tune
    )
    for kind, step in {"shots": length, "scenes": length * shots_a_scene}.items():
        lines = (f"{start} {start + step - 1}\n" for start in range(0, length * len(subjects), step))
        write_text(path.with_name(f"{path.stem}_{kind}.txt"), "".join(lines))


def write_video(
    path: Path, frames: Iterable[Array], rate: int, sound: Array | None = None, sound_rate: int = 48_000
) -> None:
    """From RGB frames, and mono sound."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(f"file:{path.absolute()}", "w") as output:
        picture = output.add_stream("libx264", rate, {"preset": "veryfast"})
        track = output.add_stream("aac", sound_rate, layout="mono") if sound is not None else None
        for number, frame in enumerate(frames):
            if number == 0:
                picture.height, picture.width = frame.shape[:2]
            output.mux(picture.encode(av.VideoFrame.from_ndarray(frame)))
        output.mux(picture.encode(None))
        if track and sound is not None:
            samples = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
            samples.rate, samples.pts = sound_rate, 0
            output.mux(track.encode(samples) + track.encode(None))


def _draw(count: int, random: np.random.Generator) -> list[Subject]:
    """No subject again before all have had their turn."""
    return [SUBJECTS[number] for number in np.resize(random.permutation(len(SUBJECTS)), count)]
