"""Precision, recall and F1 of transitions and of keyframes."""

from collections import Counter
from collections.abc import Sequence

from vsum.core.spans import Transition
from vsum.core.timeline import Frames

TOLERANCE = 2


def match_transitions(truth: Sequence[Transition], found: Sequence[Transition]) -> Counter[str]:
    """Counts that can be summed over videos.

    A detection is the frame where the shots are split. It is right within two frames of a true
    transition's span, one to one. A match counts under the true kind, a false alarm under its own.
    """

    def group(transition: Transition) -> str:
        return "cut" if transition.kind == "cut" else "gradual"

    counts: Counter[str] = Counter()
    unused = sorted(found, key=lambda transition: transition.middle)
    for true in sorted(truth, key=lambda transition: transition.end_frame):
        low, high = true.start_frame - TOLERANCE, true.end_frame + TOLERANCE
        match = next((t for t in unused if low <= t.middle <= high), None)
        counts[f"{group(true)}_{'missed' if match is None else 'right'}"] += 1
        if match is not None:
            unused.remove(match)
    counts.update(f"{group(transition)}_false" for transition in unused)
    return counts


def match_keyframes(shots: Sequence[Frames], keyframes: Sequence[int]) -> Counter[str]:
    """DeepSSS's table 2: a shot is found if it holds a keyframe, and further keyframes are false."""
    right = sum(any(start <= frame < end for frame in keyframes) for start, end in shots)
    return Counter(
        keyframe_right=right, keyframe_missed=len(shots) - right, keyframe_false=len(keyframes) - right
    )


def shot_scores(counts: Counter[str]) -> dict[str, float]:
    scores = {}
    groups = {"": ("cut", "gradual"), **{f"{name}_": (name,) for name in ("cut", "gradual", "keyframe")}}
    for prefix, names in groups.items():
        right, missed, false = (
            sum(counts[f"{name}_{outcome}"] for name in names)
            for outcome in ("right", "missed", "false")
        )
        if right + missed + false or not prefix:
            scores[f"{prefix}f1"] = _share(2 * right, missed + false)
            scores[f"{prefix}precision"] = _share(right, false)
            scores[f"{prefix}recall"] = _share(right, missed)
    return scores


def _share(right: int, wrong: int) -> float:
    return right / (right + wrong) if wrong else 1.0
