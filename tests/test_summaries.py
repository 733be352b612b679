from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.constructed import RATE, Constructed
from tests.media import ffmpeg, needs_ffmpeg
from vsum import Pipeline
from vsum.core.timeline import Timeline, mask
from vsum.data.tables import read_numbers
from vsum.footage.stored import StoredFootage
from vsum.summary.highlights import Highlights
from vsum.summary.knapsack import knapsack
from vsum.summary.medoids import Medoids, medoids

KINDS = st.sampled_from(["calm", "action", "black", "frozen", "blurred"])


def seconds_by_part(footage, clips):
    frames = np.flatnonzero(mask(clips, footage.timeline.frames))
    return np.bincount(footage.part_at(frames), minlength=len(footage.vectors)) / RATE


@given(st.integers(0, 10_000), st.integers(1, 40), st.integers(1, 12))
def test_lazy_greedy_equals_plain_greedy(seed, size, count):
    points = np.random.default_rng(seed).integers(-9, 10, (size, 3)).astype(float)
    points = np.vstack([points, -points])  # centred already, so sums are exact and ties are true ties
    distances = ((points[:, None] - points) ** 2).sum(axis=-1)
    plain = []
    for _ in range(min(count, len(points))):
        left = [i for i in range(len(points)) if i not in plain]
        plain.append(min(left, key=lambda i: distances[[*plain, i]].min(axis=0).sum()))
    assert medoids(points, count) == plain


def test_the_paper_takes_windows_from_every_cluster():
    footage = Constructed([("calm", 35, subject) for subject in range(3)])
    seconds = seconds_by_part(footage, Medoids()(footage).clips)
    assert seconds.sum() == 15 and seconds.min() >= 3


@given(
    st.lists(st.tuples(st.integers(1, 9), st.floats(0, 1)), min_size=1, max_size=8), st.integers(0, 25)
)
def test_knapsack_is_optimal(items, capacity):
    segments = list(pairwise(np.cumsum([0, *(length for length, _ in items)]).tolist()))
    scores = np.repeat([value for _, value in items], [length for length, _ in items])
    subsets = (s for size in range(len(items) + 1) for s in combinations(segments, size))
    best = max(sum(scores[a] for a, _ in s) for s in subsets if sum(b - a for a, b in s) <= capacity)
    chosen = knapsack(scores, segments, capacity)
    assert sum(scores[a] for a, _ in chosen) == pytest.approx(best)
    assert sum(b - a for a, b in chosen) <= capacity


@given(
    st.lists(st.tuples(KINDS, st.floats(0.1, 9), st.integers(0, 5)), min_size=1, max_size=8),
    st.floats(0.01, 1),
    st.booleans(),
)
def test_any_summary_keeps_to_its_length_and_its_shots(parts, ratio, variable_rate):
    frames = sum(max(1, round(seconds * RATE)) for _, seconds, _ in parts)
    steps = (
        np.random.default_rng(0).uniform(0.02, 0.3, frames)
        if variable_rate
        else np.full(frames, 1 / RATE)
    )
    footage = Constructed(parts, times=np.cumsum([0, *steps]))
    chosen, budget = Highlights(ratio)(footage), ratio * footage.timeline.duration
    length = sum(map(footage.timeline.seconds, chosen.clips))
    assert chosen.clips and all(a[1] <= b[0] for a, b in pairwise(chosen.clips))
    assert length <= budget + 1e-6 or mask(chosen.clips, frames).sum() == 1
    assert length >= 0.95 * budget - steps.max()
    assert all(footage.part_at(start) == footage.part_at(end - 1) for start, end in chosen.clips)
    assert (
        len(chosen.importance) == frames and 0 <= chosen.importance.min() <= chosen.importance.max() <= 1
    )


def test_black_frozen_and_blurred_stay_out():
    kinds = ["black", "calm", "frozen", "calm", "blurred", "calm", "calm"]
    footage = Constructed([(kind, 10, subject) for subject, kind in enumerate(kinds)])
    clips = Highlights(0.3)(footage).clips
    assert ((seconds_by_part(footage, clips) > 0) == (np.array(kinds) == "calm")).all()
    assert min(end - start for start, end in clips) >= 1.5 * RATE


def test_a_short_event_beats_a_long_dull_stretch():
    footage = Constructed([("calm", 70, 0), ("action", 6, 1), ("calm", 44, 0)], cuts=False)
    assert seconds_by_part(footage, Highlights(seconds=10)(footage).clips)[1] >= 4


def test_even_footage_is_sampled_from_start_to_end():
    footage = Constructed([("calm", 200, 0)])
    starts = [start for start, _ in Highlights(pace=2)(footage).clips]
    assert np.diff([0, *starts, footage.timeline.frames]).max() < 45 * RATE


def test_a_query_steers_the_summary():
    footage = Constructed([("calm", 10, subject) for subject in range(8)])
    relevance = 1.0 * (footage.part_at(np.arange(footage.timeline.frames)) == 5)
    assert seconds_by_part(footage, Highlights(seconds=8)(footage, relevance).clips)[5] > 7


def test_a_single_three_hour_shot():
    timeline, picks = Timeline.constant(270_000, 25), np.arange(0, 270_000, 1500)
    vectors = np.random.default_rng(0).normal(size=(len(picks), 8))
    clips = Highlights()(StoredFootage("long", timeline, [(0, 270_000)], picks, vectors)).clips
    assert 0.95 * 1620 <= sum(map(timeline.seconds, clips)) <= 1620 + 1e-6


def test_the_summary_of_big_buck_bunny_tells_its_story_and_has_no_credits(shared):
    clips = Pipeline()(shared / "films/big_buck_bunny.mp4", "summary").summary
    scenes = read_numbers(shared / "films/big_buck_bunny_scenes.txt")
    assert sum(
        any(c.start_frame <= b and c.end_frame > a for c in clips) for a, b in scenes
    ) > 0.75 * len(scenes)
    assert not any(clip.end > 497 and clip.start < 617 for clip in clips)


def test_clips_vary_in_length_and_follow_the_pace():
    footage = Constructed(
        [(kind, 9 + subject, subject) for subject, kind in enumerate(["action", "calm"] * 6)]
    )
    quick, slow = (
        [(b - a) / RATE for a, b in Highlights(0.2, pace=pace)(footage).clips] for pace in (2, 8)
    )
    assert np.median(slow) > 1.5 * np.median(quick) and len(set(quick)) > 2


def test_the_one_small_event_before_a_fixed_camera(shared):
    clips = Pipeline()(shared / "hard/small_event.mp4", "summary").summary
    assert sum(max(0, min(clip.end, 83) - max(clip.start, 80)) for clip in clips) > 2.5


@needs_ffmpeg
def test_the_frame_rate_hardly_changes_the_summary(shared, tmp_path):
    chosen = []
    for rate in (12, 30):
        ffmpeg(
            "-i",
            shared / "summe/videos/Jumps.webm",
            "-vf",
            f"fps={rate},scale=320:-2",
            "-preset",
            "ultrafast",
            tmp_path / f"{rate}.mp4",
        )
        clips = Pipeline(summary=Highlights(0.3))(tmp_path / f"{rate}.mp4", "summary").summary
        chosen.append(
            {tenth for clip in clips for tenth in range(int(10 * clip.start), int(10 * clip.end))}
        )
    assert len(chosen[0] & chosen[1]) > 0.65 * len(chosen[0])
