"""What is known about one video, as tracks over time."""

from vsum.footage.tracks import Footage, Moments, Needs, Track, needs_of

__all__ = ["Footage", "Moments", "Needs", "Track", "needs_of"]
