import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import run
from vsum.core.spans import Transition
from vsum.evaluation.bootstrap import mean_interval
from vsum.metrics.captions import caption_scores, tokenize
from vsum.metrics.retrieval import ranks, retrieval_scores
from vsum.metrics.scenes import scene_scores
from vsum.metrics.shots import match_keyframes, match_transitions, shot_scores
from vsum.metrics.spans import boundary_f1, chapter_f1
from vsum.metrics.summaries import human_scores, lift, rank_correlations, summary_scores


@pytest.mark.parametrize(
    ("predicted", "f"), [([0, 8], 0.6154), ([0, 7], 0.3208), ([0], 0), (range(12), 0.5)]
)
def test_coverage_and_overflow_examples(predicted, f):
    assert scene_scores([0, 4, 6, 8], predicted, 12)["f"] == pytest.approx(f, abs=1e-4)


@given(st.sets(st.integers(0, 39)), st.sets(st.integers(0, 39)))
def test_scene_scores_stay_in_range(truth, predicted):
    scores = scene_scores(truth, predicted, 40)
    assert scores.pop("count_ratio") > 0 and all(0 <= score <= 1 for score in scores.values())
    assert scene_scores(truth, truth, 40)["f"] == 1


def test_caption_metrics_match_the_published_scores(shared):
    references = json.loads((shared / "coco/fakecap/references.json").read_text())
    results = json.loads((shared / "coco/fakecap/captions_val2014_fakecap_results.json").read_text())
    scores = caption_scores(
        [references[str(r["image_id"])] for r in results], [r["caption"] for r in results]
    )
    published = {
        "bleu1": 0.579,
        "bleu2": 0.404,
        "bleu3": 0.279,
        "bleu4": 0.191,
        "rouge_l": 0.396,
        "cider": 0.600,
    }
    assert scores == pytest.approx(published, abs=0.002)


def test_caption_metrics_at_their_ends():
    references = [["A dog runs far away."], ["Two cats sleep at home"]]
    perfect = caption_scores(references, ["a dog runs far away", "two cats sleep at home"])
    assert (perfect["cider"], perfect["bleu4"], perfect["rouge_l"]) == pytest.approx((10, 1, 1))
    assert set(caption_scores(references, ["", "zebra"]).values()) == {0}
    assert tokenize("The man's T-shirt isn't red.") == [
        "the",
        "man",
        "'s",
        "t-shirt",
        "is",
        "n't",
        "red",
    ]


def test_transitions_match_one_to_one_within_two_frames():
    truth = [Transition("cut", 10, 10), Transition("dissolve", 50, 60), Transition("cut", 90, 90)]
    found = [Transition("cut", frame, frame) for frame in (8, 12, 62, 93)]
    scores = shot_scores(match_transitions(truth, found))
    assert (scores["precision"], scores["recall"]) == (2 / 4, 2 / 3)
    assert (scores["cut_recall"], scores["gradual_recall"]) == (0.5, 1)


def test_further_keyframes_in_a_shot_are_false():
    scores = shot_scores(match_keyframes([(0, 10), (10, 20), (20, 30)], [1, 2, 3, 25]))
    assert (scores["keyframe_precision"], scores["keyframe_recall"]) == (2 / 4, 2 / 3)


def test_tied_retrieval_scores_earn_nothing():
    assert ranks(np.array([0, 1]), np.array([[3.0, 1, 2], [5, 5, 5]])).tolist() == [1, 3]
    assert retrieval_scores(np.array([1, 3, 7, 20])) == {
        "r1": 0.25,
        "r5": 0.5,
        "r10": 0.75,
        "median_rank": 5,
    }


def test_summary_scores_leave_a_person_out():
    people = np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]], bool)
    assert summary_scores(people, people[0]) == {"f1": 0.5, "f1_max": 1}
    assert human_scores(people) == pytest.approx(
        {"f1": 1 / 6, "f1_max": 1 / 3, "human_min": 0, "human_max": 0.25}
    )
    assert rank_correlations(np.array([[1, 2, 3]]), np.array([9, 5, 1])) == {
        "kendall": -1,
        "spearman": -1,
    }


def test_summe_table_1_from_labels_alone(shared, tmp_path):
    run(
        "evaluate",
        "summary=uniform",
        f"dataset.root={shared / 'summe'}",
        f"out={tmp_path}",
        "figures=false",
    )
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    human = metrics["baselines"]["human"]
    assert metrics["items"]["coverage"] == "25 of 25 videos"
    assert metrics["mean"]["f1"] == pytest.approx(0.124, abs=0.002)
    assert [human[key] for key in ("human_min", "f1", "human_max")] == pytest.approx(
        [0.179, 0.311, 0.409], abs=5e-4
    )


def test_lift_runs_from_chance_to_the_best_frames():
    ratings = np.array([[1.0, 2, 3, 6]])
    assert [lift(ratings, np.arange(4) == frame) for frame in (3, 2, 0)] == pytest.approx([1, 0, -2 / 3])


def test_chapter_and_boundary_f1():
    # IoUs of 0.8 and 1/2: one chapter passes seven thresholds, and the other one.
    assert chapter_f1([(0, 80), (80, 120)], [(0, 100), (100, 120)]) == pytest.approx(0.4)
    assert boundary_f1([10, 20, 90], [12, 13, 50], tolerance=5) == pytest.approx(1 / 3)


def test_a_bootstrap_interval_is_that_of_the_mean():
    values = np.random.default_rng(0).normal(5, 1, 400)
    assert np.subtract(mean_interval(values), values.mean()) == pytest.approx([-0.098, 0.098], abs=0.015)
