"""Scenes from stored vectors. Each film is scored with the setting that is best on the 13 others."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from benchmarks.common import DATA, show
from vsum import Pipeline
from vsum.core.arrays import unit
from vsum.data.boundaries import SceneLabels, first_shots, read_scenes
from vsum.evaluation.boundaries import open_film
from vsum.footage import Footage
from vsum.metrics.scenes import scene_scores
from vsum.scenes import SceneMethod
from vsum.scenes.grouped import GroupedScenes


@dataclass(frozen=True)
class KernelSegmentation:
    """Kernel temporal segmentation (Potapov et al., ECCV 2014), with a price for each segment."""

    penalty: float
    centred: bool

    def __call__(self, footage: Footage) -> list[int]:
        vectors = unit(footage.features(footage.moments.frames))
        sums = np.cumsum(
            np.pad(unit(vectors - self.centred * vectors.mean(axis=0)), ((1, 0), (0, 0))), axis=0
        )
        gram = sums @ sums.T
        best, starts = np.zeros(len(sums)), np.zeros(len(sums), int)
        for end in range(1, len(sums)):
            within = gram[end, end] - 2 * gram[end, :end] + gram.diagonal()[:end]
            totals = best[:end] + within / np.arange(end, 0, -1) - self.penalty
            best[end], starts[end] = totals.max(), totals.argmax()
        found = [len(vectors)]
        while found[-1]:
            found.append(starts[found[-1]])
        return [footage.shots[shot].start_frame for shot in found[:0:-1]]


@dataclass(frozen=True)
class EveryFewShots:
    shots: int = 8

    def __call__(self, footage: Footage) -> list[int]:
        return [shot.start_frame for shot in footage.shots[:: self.shots]]


SETTINGS = {
    "by_rank": (0.25, 0.5),
    "penalty": (1.0, 1.5, 2.0, 2.5, 3.0),
    "long_shots": (0.5, 1.0),
    "ties": (0.0, 1.0, 2.0),
}
GRIDS: dict[str, Sequence[SceneMethod]] = {
    "vsum, leave one film out": [
        GroupedScenes(**dict(zip(SETTINGS, values, strict=True)))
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
    weights = np.where(bbc, 1 / bbc.sum(), 1 / (~bbc).sum())
    for name, grid in GRIDS.items():
        f = np.array(
            [
                [
                    scene_scores(truth, first_shots(method(footage), shots), len(shots))["f"]
                    for footage, shots, truth in films
                ]
                for method in grid
            ]
        )
        held_out = f[((f @ weights)[:, None] - f * weights).argmax(axis=0), np.arange(len(films))]
        rows.append([name, held_out[bbc].mean(), held_out[~bbc].mean()])
        if len(grid) > 1:
            print(f"Best on all films: {grid[(f @ weights).argmax()]}")
    show(["F", "BBC", "OVSD"], rows)
