"""What a method may ask about a video. A track is worked out when it is first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from propcache import cached_property  # Python 3.11's own takes one lock for all videos

from vsum.core.arrays import Array
from vsum.core.errors import VsumError
from vsum.core.spans import Shot
from vsum.core.timeline import Timeline
from vsum.core.transcript import Transcript
from vsum.encoders.semantics import Semantics
from vsum.encoders.specs import Backbone
from vsum.footage.screen_text import ScreenText
from vsum.footage.signals import Signals
from vsum.footage.talk import Talk
from vsum.footage.voice import Voice

Track = Literal["signals", "colours", "shots", "features", "captions", "likeness", "zero_shot", "voice"]
Needs = frozenset[Track]


def needs_of(method: object) -> Needs:
    """The tracks that a method cannot do without. It may use others where they are present."""
    return getattr(method, "needs", frozenset())


@dataclass(frozen=True, eq=False)
class Moments:
    """Stretches over which the picture stays much the same. They tile the video and its shots."""

    spans: Array
    frames: Array
    """The frame that stands for each."""

    def per_frame(self, values: Array) -> Array:
        """From a value for each moment to one for each frame."""
        return np.repeat(values, np.diff(self.spans)[:, 0], axis=0)


class Footage:
    """On its own, only a timeline. `has` tells which tracks a subclass adds; the others are errors."""

    tracks: Needs = frozenset()
    semantics = Semantics()
    title: str | None = None
    """What the video is about, in the user's or the publisher's words."""

    def __init__(self, name: str, timeline: Timeline) -> None:
        self.name, self.timeline = name, timeline

    def has(self, *tracks: Track) -> bool:
        return self.tracks.issuperset(tracks)

    @cached_property
    def signals(self) -> Signals:
        raise self.lacks("signals")

    @cached_property
    def colour_changes(self) -> Array:
        """The track "colours": for each frame, as `vsum.footage.colours.measure` gives it."""
        raise self.lacks("colours")

    def histograms(self, frames: Array) -> Array:
        raise self.lacks("colours")

    @cached_property
    def shots(self) -> list[Shot]:
        raise self.lacks("shots")

    @cached_property
    def moments(self) -> Moments:
        raise self.lacks("shots")

    def features(self, frames: Array) -> Array:
        """A vector for each of these frames."""
        raise self.lacks("features")

    def captions(self, frames: Array) -> list[str]:
        raise self.lacks("captions")

    def likeness(self, frames: Array, sentences: Sequence[str]) -> Array:
        """Cosines between frames and sentences."""
        raise self.lacks("likeness")

    def recognize(self, frames: Array, phrases: tuple[str, ...]) -> Array:
        """The track "zero_shot": the same for vsum's own phrases, by the pretrained backbone alone."""
        raise self.lacks("zero_shot")

    def sampled(self, backbone: Backbone | None, seconds: float) -> tuple[Array, Array]:
        """Frames at even steps and their features, for a trained model. None means stored features."""
        raise self.lacks("features")

    @cached_property
    def voice(self) -> Voice:
        raise self.lacks("voice")

    # Words are never lacking: footage that knows of none has none.

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript([])

    @cached_property
    def screen_text(self) -> list[ScreenText]:
        return []

    @cached_property
    def talk(self) -> Talk | None:
        """None where nothing is said."""
        sentences, language = self.transcript.sentences, self.transcript.language or "en"
        embed = partial(self.semantics.meanings, language=language)
        return Talk(sentences, language, self.timeline.duration, embed) if sentences else None

    def lacks(self, track: Track) -> VsumError:
        return VsumError(f"{self.name}: this method needs {track}, which this footage does not give")
