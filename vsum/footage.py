"""What a method may ask about a video. The answers are arrays, worked out when first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from vsum.arrays import Array
from vsum.errors import VsumError
from vsum.signals import Signals
from vsum.spans import Shot
from vsum.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Moments:
    """Stretches over which the picture stays much the same. They tile the video and its shots."""

    spans: Array
    frames: Array
    """The frame that stands for each."""


class Footage:
    """On its own, only a timeline. Subclasses know more, and a method gets an error for the rest."""

    def __init__(self, name: str, timeline: Timeline) -> None:
        self.name, self.timeline = name, timeline

    @cached_property
    def signals(self) -> Signals | None:
        """None where there are features but no pixels."""
        return None

    @cached_property
    def colour_changes(self) -> Array:
        """For each frame, as `vsum.shots.histograms.measure` gives it."""
        raise self.needs_video()

    @cached_property
    def shots(self) -> list[Shot]:
        raise self.needs_video()

    @cached_property
    def moments(self) -> Moments:
        raise self.needs_video()

    def features(self, frames: Array) -> Array:
        """A vector for each of these rising frame numbers."""
        raise self.needs_video()

    def captions(self, frames: Array) -> list[str]:
        raise self.needs_video()

    def histograms(self, frames: Array) -> Array:
        raise self.needs_video()

    def likeness(self, frames: Array, sentences: Sequence[str]) -> Array | None:
        """Cosines between frames and sentences, or None if the features have no text side."""
        return None

    def recognize(self, frames: Array, phrases: tuple[str, ...]) -> Array | None:
        """The same for vsum's own phrases, by the pretrained backbone alone if it can read them."""
        return None

    def needs_video(self) -> VsumError:
        return NeedsVideo(f"{self.name}: this method needs the video itself")


class NeedsVideo(VsumError):
    """The method asked for something that labels and stored vectors cannot give."""
