"""What other programs care about in a file: an editor its timecode, and a browser its codecs."""

from dataclasses import dataclass
from pathlib import Path

from vsum.media.source import Recording, main_sound, open_container

BROWSER_SUFFIXES = set(".flac .m4a .m4v .mov .mp3 .mp4 .ogg .opus .wav .webm".split())
BROWSER_CODECS = set("aac av1 flac h264 mp3 opus pcm_s16le vorbis vp8 vp9".split())


@dataclass(frozen=True)
class SourceFacts:
    timecode: str | None
    """Of the first frame. A semicolon marks drop-frame counting."""
    channels: int
    sample_rate: int


def source_facts(path: Path) -> SourceFacts:
    with open_container(path) as container:
        tags = (tags.items() for tags in (*(s.metadata for s in container.streams), container.metadata))
        timecode = next((value for own in tags for key, value in own if key.lower() == "timecode"), None)
        sound = main_sound(container)
        return SourceFacts(
            timecode, sound.channels if sound else 0, sound.sample_rate if sound else 48_000
        )


def plays_in_browsers(recording: Recording) -> bool:
    """In all of them, with no licensed decoder but H.264's, and with the tracks that vsum chose."""
    with open_container(recording.path) as container:
        sound, pictures = main_sound(container), container.streams.video if recording.width else ()
        return (
            recording.path.suffix.lower() in BROWSER_SUFFIXES
            and len(pictures) <= 1
            and all(
                p.codec_context.codec.canonical_name in BROWSER_CODECS
                and p.codec_context.pix_fmt in ("yuv420p", "yuvj420p")
                for p in pictures
            )
            and (sound is None or sound.codec_context.codec.canonical_name in BROWSER_CODECS)
        )
