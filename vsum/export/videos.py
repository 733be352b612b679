"""The summary, clips, and the video with chapters."""

from collections.abc import Sequence
from pathlib import Path

from vsum.core.analysis import Findings
from vsum.core.spans import Span
from vsum.core.timeline import Frames
from vsum.export import Destination
from vsum.footage.recording import FileFootage
from vsum.media.remux import chaptered_suffix, copy_with_chapters
from vsum.media.source import Video
from vsum.media.write import write_clips, write_sound

SUMMARY_SIDE = 1920
"""Phones and browsers all play this size."""
CLIP_SIDE = 4096


def playable_name(analysis: Findings, stem: str) -> str:
    return f"{stem}.mp4" if analysis.video.width else f"{stem}.m4a"


def encode(
    footage: FileFootage, clips: Sequence[Frames], target: Path, side: int, level: bool = False
) -> Path:
    if isinstance(footage.recording, Video):
        gpu = footage.semantics.compute.codec_gpu
        return write_clips(footage.recording, footage.index, clips, target, side, level, gpu)
    return write_sound(footage.recording, footage.index, clips, target, level)


def write_summary(to: Destination, stem: str = "summary") -> list[Path]:
    if not (clips := [clip.frames for clip in to.analysis.summary]):
        return []
    return [
        encode(to.footage, clips, to.path(playable_name(to.analysis, stem)), SUMMARY_SIDE, level=True)
    ]


def write_scene_clips(to: Destination) -> list[Path]:
    return _each(to, "scene", to.analysis.scenes)


def write_shot_clips(to: Destination) -> list[Path]:
    return _each(to, "shot", to.analysis.shots)


def write_chaptered_video(to: Destination) -> list[Path]:
    chapters = [(scene.start, scene.end, scene.title) for scene in to.analysis.scenes]
    target = to.path(f"chaptered{chaptered_suffix(to.footage.recording)}")
    return [copy_with_chapters(to.footage.recording, to.footage.index, chapters, target)]


def _each(to: Destination, kind: str, spans: Sequence[Span]) -> list[Path]:
    names = (playable_name(to.analysis, f"{kind}s/{kind}-{n:04}") for n in range(1, len(spans) + 1))
    return [
        encode(to.footage, [span.frames], to.path(name), CLIP_SIDE)
        for span, name in zip(spans, names, strict=True)
    ]
