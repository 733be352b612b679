"""Footage from a file: what a video and a recording with no picture have in common."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from propcache import cached_property

from vsum.core.files import input_fingerprint
from vsum.core.spans import Shot
from vsum.core.timeline import Frames, Timeline
from vsum.core.transcript import Transcript
from vsum.encoders.semantics import Semantics
from vsum.encoders.whisper import Speech
from vsum.footage.hearing import Hearing
from vsum.footage.tracks import Footage, Track
from vsum.footage.voice import Voice
from vsum.media.index import Index, sound_index
from vsum.media.source import Audio, Recording


@dataclass(frozen=True)
class Producers:
    """What makes a file's tracks."""

    detector: Callable[[Footage], list[Shot]] | None = None
    semantics: Semantics = field(default_factory=Semantics)
    speech: Speech | None = None
    subtitles: Path | None = None
    reads: bool = False


class FileFootage(Footage):
    """With no picture it is one shot, of even frames that show nothing."""

    def __init__(self, recording: Recording, producers: Producers) -> None:
        self.name, self.recording = str(recording.path), recording
        self.producers, self.semantics = producers, producers.semantics

    def has(self, *tracks: Track) -> bool:
        hears = self.recording.has_audio and self.producers.speech is not None
        return all(track in self.tracks or (track == "voice" and hears) for track in tracks)

    @cached_property
    def key(self) -> str:
        return input_fingerprint(self.recording.path)

    @cached_property
    def index(self) -> Index:
        assert isinstance(self.recording, Audio)
        return sound_index(self.recording)

    @cached_property
    def timeline(self) -> Timeline:  # type: ignore[override]
        return self.index.timeline

    @property
    def damaged(self) -> list[Frames]:
        return []

    @cached_property
    def shots(self) -> list[Shot]:
        return [Shot.of(self.timeline, (0, self.timeline.frames), keyframe=0)]

    @cached_property
    def _hearing(self) -> Hearing | None:
        speech, subtitles = self.producers.speech, self.producers.subtitles
        if speech is None and subtitles is None:
            return None
        return Hearing(
            self.recording, self.index, self.key, speech or Speech(), self.semantics.compute, subtitles
        )

    @cached_property
    def voice(self) -> Voice:
        if self._hearing is None or not self.has("voice"):
            raise self.lacks("voice")
        return self._hearing.voice

    @cached_property
    def transcript(self) -> Transcript:
        return self._hearing.transcript if self._hearing else Transcript([])
