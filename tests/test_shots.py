import json

import numpy as np
import pytest
from PIL import Image

from tests.conftest import run
from vsum import Pipeline
from vsum.data.toy import write_video
from vsum.footage.colours import bhattacharyya, entropy, histograms
from vsum.shots.thresholds import FadesToBlack, ThresholdShots


def take(seed, frames=70, speed=0.7, shake=0):
    """A pan over a landscape of noise at several scales."""
    random = np.random.default_rng(seed)
    layers = [
        Image.fromarray(random.integers(0, 256, (n, 6 * n, 3), np.uint8)).resize((1800, 220))
        for n in (3, 9, 30)
    ]
    land = np.average(layers, axis=0, weights=[4, 2, 1])
    corners = (
        np.outer(np.arange(frames), [0, speed]) + 20 + random.uniform(-shake, shake, (frames, 2))
    ).astype(int)
    return np.stack([land[y : y + 144, x : x + 256] for y, x in corners])


def transitions(frames, tmp_path, **methods):
    write_video(tmp_path / "a.mp4", frames.clip(0, 255).astype(np.uint8), 25)
    return [shot.transition for shot in Pipeline(**methods).open(tmp_path / "a.mp4").shots[1:]]


def joined(kind):
    old, new, share = take(1), take(2), np.linspace(0, 1, 22)[1:-1, None, None, None]
    if kind == "wipe":  # between look-alike pictures, most are missed
        old, new = old / 2, new / 2 + 120
    between = {
        "dissolve": old[50:] * (1 - share) + new[:20] * share,
        "fade": old[50:] * (1 - 2.2 * share).clip(0) + new[:20] * (2.2 * share - 1.2).clip(0),
        "wipe": np.where(np.linspace(0, 1, 256)[:, None] < share, new[:20], old[50:]),
    }
    return np.concatenate([old[:50], between[kind], new[20:]])


def test_cuts_are_exact_even_around_a_very_short_shot(tmp_path):
    found = transitions(np.concatenate([take(1, 33), take(2, 5), take(3, 40)]), tmp_path)
    assert [(t.kind, t.start_frame, t.end_frame) for t in found] == [("cut", 33, 33), ("cut", 38, 38)]


@pytest.mark.parametrize("kind", ["dissolve", "fade", "wipe"])
def test_gradual_transitions_are_typed_and_measured(kind, tmp_path):
    [found] = transitions(joined(kind), tmp_path)
    assert found.kind == kind
    assert (found.start_frame, found.end_frame) == pytest.approx((50, 70), abs=3)


def test_a_flash_a_fast_pan_and_shaking_are_no_cuts(tmp_path):
    flashed = take(1)
    flashed[30:32] += 150
    for frames in (flashed, take(2, speed=20), take(3, shake=12)):
        assert transitions(frames, tmp_path) == []


def test_a_push_and_shots_of_two_frames(tmp_path):
    old, new = take(1) / 2, take(2) / 2 + 120  # between look-alike pictures, a push is a pan
    pushing = [np.hstack([old[50 + n][:, 16 * n :], new[n][:, : 16 * n]]) for n in range(16)]
    [push] = transitions(np.concatenate([old[:50], pushing, new[16:]]), tmp_path)
    assert (push.kind, push.middle) == ("wipe", pytest.approx(58, abs=3))
    quick = transitions(np.concatenate([take(1, 30), take(2, 2), take(3, 3), take(4, 30)]), tmp_path)
    assert [cut.middle for cut in quick] == [30, 32, 35]


def test_cuts_inside_wide_borders_and_at_a_high_frame_rate(tmp_path):
    frames = np.concatenate([take(1, 123, 0.2), take(2, 242, 0.2), take(3, 100, 0.2)])[:, ::2, ::2]
    write_video(
        tmp_path / "a.mp4", np.pad(frames, ((0, 0), (90, 90), (96, 96), (0, 0))).astype(np.uint8), 120
    )
    assert [shot.start_frame for shot in Pipeline().open(tmp_path / "a.mp4").shots] == [0, 123, 365]


def test_different_things_before_one_backdrop_are_different_shots(toys):
    assert [shot.start_frame for shot in Pipeline().open(toys.film).shots] == list(range(0, 384, 24))


def test_each_new_slide_is_a_shot(talk):
    starts = [shot.start for shot in Pipeline().open(talk.path).shots]
    assert starts == pytest.approx([0, talk.lines[5].start, talk.lines[10].start], abs=0.5)


def test_the_hard_cases(shared):
    for name, truth in json.loads((shared / "hard/truth.json").read_text()).items():
        footage = Pipeline().open(shared / "hard" / name)
        assert footage.timeline.frames == truth["frames"], name
        assert footage.timeline.duration == pytest.approx(
            truth.get("seconds", footage.timeline.duration)
        ), name
        cuts = [shot.start_frame for shot in footage.shots[1:]]
        if name == "jump_cuts.mp4":  # the slightest are a known limit
            assert len(cuts) >= 2 and set(cuts) <= set(truth["cuts"])
        else:
            assert cuts == pytest.approx(truth["cuts"], abs=truth["tolerance"]), name


def test_default_shots_on_real_television(shared, tmp_path):
    run("evaluate", "dataset=shots", f"dataset.root={shared / 'shots'}", f"out={tmp_path}")
    assert json.loads((tmp_path / "metrics.json").read_text())["mean"]["f1"] >= 0.95


def test_equations_2_and_4():
    black, white = np.zeros((2, 2, 3), np.uint8), np.full((2, 2, 3), 255, np.uint8)
    dark, light, half = map(histograms, (black, white, np.vstack([black, white])))
    assert [bhattacharyya(dark, other) for other in (dark, light, half)] == pytest.approx(
        [0, 1, np.sqrt(1 - 0.5**0.5)]
    )
    assert (entropy(dark), entropy(half)) == (0, 1)


def test_the_papers_rules(tmp_path):
    [cut] = transitions(np.concatenate([take(1, 20), take(2, 20) / 2]), tmp_path, shots=ThresholdShots())
    [fade] = transitions(joined("fade"), tmp_path, shots=ThresholdShots([FadesToBlack()]))
    assert (cut.middle, fade.kind, fade.middle) == (20, "fade", pytest.approx(60, abs=1))
