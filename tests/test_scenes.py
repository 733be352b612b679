import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import run
from tests.constructed import RATE, Constructed
from vsum import VsumError
from vsum.core.timeline import Timeline, tile
from vsum.footage.colours import histograms
from vsum.scenes.affinity import cohesion
from vsum.scenes.captions import shorten
from vsum.scenes.deepsss import DeepSSS, assemble, content_words, jaccard
from vsum.scenes.grouped import GroupedScenes
from vsum.scenes.partition import best_partition
from vsum.scenes.titles import ContentTitles


def dialogues():
    return Constructed([("calm", 2, 2 * scene + shot % 2) for scene in range(4) for shot in range(10)])


def test_a_back_and_forth_dialogue_is_one_scene():
    assert GroupedScenes()(dialogues()) == [0, 200, 400, 600]


def test_a_count_or_a_least_length_is_kept():
    footage = dialogues()
    assert [len(GroupedScenes(count)(footage)) for count in (1, 3, 9, 40)] == [1, 3, 9, 40]
    assert min(end - start for start, end in tile(GroupedScenes(min_seconds=25)(footage), 800)) >= 250
    with pytest.raises(VsumError, match="cannot be split into 5"):
        GroupedScenes(5, min_seconds=20)(footage)


def test_unedited_footage_is_split_where_its_content_changes_and_nowhere_else():
    footage = Constructed([("calm", 60, 0), ("calm", 100, 1), ("calm", 50, 2)], cuts=False)
    assert GroupedScenes()(footage) == pytest.approx([0, 60 * RATE, 160 * RATE], abs=4 * RATE)
    assert GroupedScenes()(Constructed([("action", 200, 0)])) == [0]


@given(st.integers(0, 1000), st.integers(1, 8), st.none() | st.integers(1, 3))
def test_the_partition_is_the_best_of_all(seed, items, count):
    random = np.random.default_rng(seed)
    affinity, gains = random.normal(size=(items, 3)), random.normal(size=items)

    def total(starts):
        return sum(
            gains[a] + 2 * sum(affinity[i, : i - a].sum() for i in range(a, b)) / np.sqrt(b - a)
            for a, b in tile(starts, items)
        )

    sizes = range(items) if count is None else [count - 1]
    every = [total(starts) for size in sizes for starts in combinations(range(1, items), size)]
    found = best_partition(
        (runs + gains[: len(runs)] for runs in cohesion(affinity)), np.arange(items + 1), count=count
    )
    assert total(found) == pytest.approx(max(every)) if every else found is None


@given(
    st.lists(st.tuples(st.just("calm"), st.floats(0.1, 8), st.integers(0, 3)), min_size=1, max_size=9),
    st.booleans(),
)
def test_shots_moments_and_scenes_tile_any_video(parts, cuts):
    footage = Constructed(parts, cuts)
    frames, moments, starts = footage.timeline.frames, footage.moments, GroupedScenes()(footage)
    assert starts == [start for start, _ in tile(starts, frames)]
    assert [shot.frames for shot in footage.shots] == tile(
        [s.start_frame for s in footage.shots], frames
    )
    assert list(map(tuple, moments.spans)) == tile(moments.spans[:, 0], frames)
    assert ((moments.spans[:, 0] <= moments.frames) & (moments.frames < moments.spans[:, 1])).all()


@given(st.lists(st.floats(0.001, 2), min_size=1, max_size=50))
def test_times_and_frames_convert_both_ways(steps):
    timeline = Timeline(np.cumsum([0, *steps]))
    for seconds in (timeline.times[:-1].round(6), timeline.times[1:] - 0.0005):
        assert timeline.frame_at(seconds).tolist() == list(range(len(steps)))


@pytest.mark.parametrize("name", ["bbc", "ovsd"])
def test_default_scenes_on_real_films(name, shared, tmp_path):
    run("evaluate", f"dataset={name}", f"dataset.root={shared / 'scenes' / name}", f"out={tmp_path}")
    mean = json.loads((tmp_path / "metrics.json").read_text())["mean"]
    assert mean["f"] >= 0.73 and mean["count_ratio"] <= 1.5


def test_table_1_waits_for_the_least_number_of_shots():
    assert assemble(np.array([0.1, 0.9, 0.3, 0.1, 0.9, 0.9, 0.31, 0.2]), theta=0.3, min_shots=3) == [
        0,
        3,
        8,
    ]


def test_equations_15_and_16():
    assert content_words(["the small dog is in a garden"]) == [{"small", "dog", "is", "garden"}]
    assert jaccard(set(), set()) == 0
    footage = Constructed([("calm", 1, 0)] * 3)
    footage.captions = lambda _: ["a red car", "a red bus", "the dog"]
    footage.histograms = lambda _: np.stack(
        [histograms(np.full((2, 2, 3), v, np.uint8)) for v in (9, 200, 200)]
    )
    assert DeepSSS(alpha=0.6).similarities(footage) == pytest.approx([0.6 / 3, 0.4])


@pytest.mark.parametrize(
    ("caption", "title"),
    [
        ("a close up of a bird on a branch", "A bird on a branch"),
        ("a black and white photo of a man in a suit", "A man in a suit"),
        (
            "a group of people standing around a table in a large room",
            "A group of people standing around a table",
        ),
        ("a car parked on the side of a busy city street", "A car"),
        ("a polar bear walking across a snow covered mountain slope", "A polar bear walking"),
        ("a sandwich that is on a plate", "A sandwich on a plate"),
        ("a field with a tree and a tree", "A field with a tree"),
    ],
)
def test_titles_are_short(caption, title):
    assert shorten(caption) == title


def test_neighbouring_titles_differ():
    footage = Constructed([("calm", 1, subject) for subject in range(4)])
    footage.captions = lambda _: ["a dog", "a dog", "a cat", "a cat"]
    titles = [title for title, _ in ContentTitles()(footage, [(0, 10), (10, 30), (30, 40)])]
    assert titles == ["A dog", "A cat", "A cat (2)"]


def test_a_caption_stands_only_if_the_backbone_bears_it_out():
    footage = Constructed([("calm", 1, subject) for subject in range(3)])
    footage.captions = lambda _: ["a giraffe in a field", "a dog is sleeping", "a dog next to a zebra"]
    seen = [("a rabbit", "in a meadow"), ("a dog",), ("a dog", "on a beach")]
    footage.tracks |= {"zero_shot"}
    footage.recognize = lambda frames, prompts: (
        np.array([[0.2 * prompt.endswith(phrases) for prompt in prompts] for phrases in seen])
        + 0.15
        * np.array([[prompt.endswith("a rabbit") for prompt in prompts], *[[0] * len(prompts)] * 2])
    )
    titles = [title for title, _ in ContentTitles()(footage, [(0, 10), (10, 20), (20, 30)])]
    assert titles == ["A rabbit in a meadow", "A dog sleeping", "A dog on a beach"]


def test_a_plain_action_is_named_and_overrules_a_caption():
    footage = Constructed([("calm", 1, subject) for subject in range(3)])
    footage.captions = lambda _: ["a dog standing on a leash", "a dog eating food", "a zebra"]
    seen = [
        ("a dog", "an animal being groomed"),
        ("a dog", "an animal eating"),
        ("a dog", "an animal running", "an animal jumping"),
    ]
    footage.tracks |= {"zero_shot"}
    footage.recognize = lambda frames, prompts: np.array(
        [[0.2 * prompt.endswith(phrases) for prompt in prompts] for phrases in seen]
    )
    titles = [title for title, _ in ContentTitles()(footage, [(0, 10), (10, 20), (20, 30)])]
    assert titles == ["A dog being groomed", "A dog eating food", "A dog"]


def test_a_scene_with_another_title_leaves_the_shared_one_to_a_scene_without():
    footage = Constructed([("calm", 1, subject) for subject in (0, 0, 0, 1)])
    footage.captions = lambda _: ["a dog", "a dog", "a ball", "a dog"]
    assert [title for title, _ in ContentTitles()(footage, [(0, 30), (30, 40)])] == ["A ball", "A dog"]
