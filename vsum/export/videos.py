"""The summary, clips, and the video with chapters."""

from collections.abc import Sequence
from pathlib import Path

from vsum.core.spans import Span
from vsum.export import Destination
from vsum.media.write import chaptered_suffix, copy_with_chapters, write_clips

SUMMARY_SIDE = 1920
"""Phones and browsers all play this size."""
CLIP_SIDE = 4096


def write_summary(to: Destination) -> list[Path]:
    clips = [clip.frames for clip in to.analysis.summary]
    if not clips:
        return []
    return [write_clips(to.footage.video, to.footage.index, clips, to.path("summary.mp4"), SUMMARY_SIDE)]


def write_scene_clips(to: Destination) -> list[Path]:
    return _each(to, "scene", to.analysis.scenes)


def write_shot_clips(to: Destination) -> list[Path]:
    return _each(to, "shot", to.analysis.shots)


def write_chaptered_video(to: Destination) -> list[Path]:
    chapters = [(scene.start, scene.end, scene.title) for scene in to.analysis.scenes]
    target = to.path(f"chaptered{chaptered_suffix(to.footage.video)}")
    return [copy_with_chapters(to.footage.video, to.footage.index, chapters, target)]


def _each(to: Destination, kind: str, spans: Sequence[Span]) -> list[Path]:
    video, index = to.footage.video, to.footage.index
    return [
        write_clips(video, index, [span.frames], to.path(f"{kind}s/{kind}-{number:04}.mp4"), CLIP_SIDE)
        for number, span in enumerate(spans, 1)
    ]
