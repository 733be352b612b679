"""Scenes from stored vectors. Each film is scored with the setting that is best on the 13 others."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from benchmarks.common import DATA, show
from vsum import Pipeline
from vsum.core.arrays import unit
from vsum.core.timeline import Frames
from vsum.data.boundaries import SceneLabels, first_shots, read_scenes
from vsum.evaluation.boundaries import open_film
from vsum.footage import Footage
from vsum.metrics.scenes import scene_scores
from vsum.scenes import SceneMethod
from vsum.scenes.baselines import kernel_segments
from vsum.scenes.grouped import GroupedScenes
from vsum.scenes.pictures import PictureCues


@dataclass(frozen=True)
class KernelSegmentation:
    """Kernel temporal segmentation (Potapov et al., ECCV 2014), with a price for each segment."""

    penalty: float
    centred: bool

    def __call__(self, footage: Footage) -> list[int]:
        vectors = unit(footage.features(footage.moments.frames))
        starts = kernel_segments(unit(vectors - self.centred * vectors.mean(axis=0)), self.penalty)
        return [footage.shots[shot].start_frame for shot in starts]


@dataclass(frozen=True)
class EveryFewShots:
    shots: int = 8

    def __call__(self, footage: Footage) -> list[int]:
        return [shot.start_frame for shot in footage.shots[:: self.shots]]


KEYS = ("f", "boundary_f1", "count_ratio")
MOST_SCENES = 1.5
SETTINGS = {
    "brevity": (0.5, 1.5),
    "penalty": (2.0, 3.0, 4.0),
    "long_shots": (0.5, 1.0),
    "ties": (1.0, 2.0),
}
GRIDS: dict[str, Sequence[SceneMethod]] = {
    "vsum, leave one film out": [
        GroupedScenes(pictures=PictureCues(**dict(zip(SETTINGS, values, strict=True))))
        for values in product(*SETTINGS.values())
    ],
    "vsum as shipped": [GroupedScenes()],
    "kernel temporal segmentation, leave one film out": [
        KernelSegmentation(penalty, centred)
        for penalty in np.geomspace(0.3, 2.5, 14)
        for centred in (False, True)
    ],
    "every 8 shots": [EveryFewShots()],
}


def main() -> None:
    films, is_bbc = [], []
    for name in ("bbc", "ovsd"):
        for film in SceneLabels(DATA / "scenes" / name).films():
            opened = open_film(film, Pipeline())
            assert opened and film.scenes
            films.append((*opened, read_scenes(film.scenes, opened[1])))
            is_bbc.append(name == "bbc")
    bbc, rows = np.array(is_bbc), []
    for name, grid in GRIDS.items():
        scores = np.array([[score(method, *film) for film in films] for method in grid])
        held_out = np.array(
            [scores[best(scores, bbc, without=film), film] for film in range(len(films))]
        )
        rows.append([name, *held_out[bbc].mean(axis=0), *held_out[~bbc].mean(axis=0)])
        if len(grid) > 1:
            print(f"Best on all films: {grid[best(scores, bbc, without=None)]}")
    show(["", *(f"{corpus} {key}" for corpus in ("BBC", "OVSD") for key in KEYS)], rows)


def score(method: SceneMethod, footage: Footage, shots: list[Frames], truth: list[int]) -> list[float]:
    scores = scene_scores(truth, first_shots(method(footage), shots), len(shots))
    return [scores[key] for key in KEYS]


def best(scores: np.ndarray, bbc: np.ndarray, without: int | None) -> int:
    """F rewards too many scenes, so only settings that keep near the labels' number compete."""
    used = np.arange(len(bbc)) != without
    means = np.array([scores[:, used & part].mean(axis=1) for part in (bbc, ~bbc)])
    return int((means[..., 0].mean(axis=0) - (means[..., 2].max(axis=0) > MOST_SCENES)).argmax())
