"""DeepSSS on the two films, with α and θ chosen on one film and scored on the other."""

from itertools import product

import numpy as np

from benchmarks.common import DATA, evaluate, show
from vsum import Pipeline
from vsum.data.boundaries import SceneLabels, first_shots, read_scenes
from vsum.evaluation.boundaries import open_film
from vsum.metrics.scenes import scene_scores
from vsum.scenes.deepsss import DeepSSS, assemble
from vsum.shots.thresholds import ThresholdShots

ALPHAS, THETAS = np.linspace(0, 1, 11).round(2), np.linspace(0.05, 0.85, 17).round(2)


def best(f: dict[tuple[float, float], float], with_text: bool) -> tuple[float, float]:
    """Of the settings that tie, the middle one."""
    allowed = {key: score for key, score in f.items() if (key[0] > 0) == with_text}
    tied = [key for key, score in allowed.items() if score == max(allowed.values())]
    return tied[len(tied) // 2]


def main() -> None:
    films, scores = SceneLabels(DATA / "films").films(), []
    for film in films:
        opened = open_film(film, Pipeline(shots=ThresholdShots()))
        assert opened and film.scenes
        footage, shots = opened
        truth, f = read_scenes(film.scenes, shots, footage.timeline), {}
        similarities = {alpha: DeepSSS(alpha).similarities(footage) for alpha in ALPHAS}
        for alpha, theta in product(ALPHAS.tolist(), THETAS.tolist()):
            starts = [
                footage.shots[shot].start_frame
                for shot in assemble(similarities[alpha], theta, DeepSSS.min_shots)
            ]
            f[alpha, theta] = scene_scores(truth, first_shots(starts, shots), len(shots))["f"]
        scores.append(f)
    rows = []
    for name, with_text in (("DeepSSS", True), ("DeepSSS without text (α = 0)", False)):
        chosen = [best(f, with_text) for f in scores[::-1]]
        rows.append(
            [
                name,
                *(
                    f"{f[key]:.3f} (α {key[0]}, θ {key[1]})"
                    for f, key in zip(scores, chosen, strict=True)
                ),
            ]
        )
        rows.append(
            [
                f"{name}, tuned on the film itself",
                *(f"{f[k]:.3f}" for f, k in zip(scores, chosen[::-1], strict=True)),
            ]
        )
    for name, overrides in {
        "vsum": [],
        "histograms alone": ["experiment=histogram"],
        "fades alone": ["experiment=fades"],
        "histograms and fades": ["experiment=hybrid"],
    }.items():
        metrics = evaluate("dataset=films", *overrides)["per_item"]
        rows.append([name, *(f"{metrics[film.name]['f']:.3f}" for film in films)])
    show(["F", *(film.name for film in films)], rows)
