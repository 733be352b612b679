"""Footage from a video file. Each track is cached under the code and the weights that make it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np
from propcache import cached_property

from vsum.core.arrays import Array, unit
from vsum.core.cache import FrameCache
from vsum.core.errors import VsumError
from vsum.core.progress import bar
from vsum.core.provenance import code_key
from vsum.core.spans import Shot
from vsum.core.timeline import Frames, merge
from vsum.encoders import ocr
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.specs import Backbone
from vsum.footage import colours
from vsum.footage.moments import find_moments
from vsum.footage.recording import FileFootage, Producers
from vsum.footage.scans import Scanned, scanned
from vsum.footage.screen_text import ScreenText, screen_texts
from vsum.footage.signals import Signals
from vsum.footage.tracks import Moments, Track, needs_of
from vsum.footage.writing import kinds, worth_reading
from vsum.media.frames import read_frames, read_pictures
from vsum.media.images import to_jpeg
from vsum.media.index import Index
from vsum.media.picture import Display
from vsum.media.source import Recording, Video, open_recording

PREVIEW_SIDE = 320
READING_SIDE = 1280
READERS = ("vsum.media.frames", "vsum.media.images", "vsum.media.scan")
"""The code between a frame's number and its picture."""


def open_footage(path: Path, producers: Producers | None = None) -> FileFootage:
    """Reads the header and the first frame, to refuse a bad file, and nothing more."""
    recording = open_recording(path)
    kind = VideoFootage if isinstance(recording, Video) else FileFootage
    return kind(recording, producers or Producers())


class VideoFootage(FileFootage):
    tracks = frozenset({"signals", "colours", "shots", "features", "captions"})

    def __init__(self, recording: Recording, producers: Producers) -> None:
        super().__init__(recording, producers)
        assert isinstance(recording, Video)
        self.video = recording
        self._caches: dict[tuple[object, ...], FrameCache] = {}

    def has(self, *tracks: Track) -> bool:
        """Those that depend on the backbone are looked up last, because that may fetch it."""
        return all(
            FileFootage.has(self, track)
            or (track == "likeness" and self.semantics.reads_text)
            or (track == "zero_shot" and self.semantics.extractor.aligned)
            for track in tracks
        )

    @cached_property
    def _scan(self) -> Scanned:
        with_colours = "colours" in needs_of(self.producers.detector)
        return scanned(self.video, self.key, with_colours, self.semantics.compute.codec_gpu)

    @cached_property
    def index(self) -> Index:
        return self._scan.index

    @property
    def damaged(self) -> list[Frames]:
        return merge((frame, frame + 1) for frame in self._scan.damaged.tolist())

    @cached_property
    def signals(self) -> Signals:
        return self._scan.signals

    @cached_property
    def colour_changes(self) -> Array:
        return np.asarray(scanned(self.video, self.key, with_colours=True, gpu=None).colour_changes)

    @cached_property
    def shots(self) -> list[Shot]:
        if self.producers.detector is None:
            raise self.lacks("shots")
        return self.producers.detector(self)

    @cached_property
    def moments(self) -> Moments:
        return find_moments(self.timeline, self.signals, self.shots)

    def features(self, frames: Array) -> Array:
        return self.semantics.frames(self.backbone_features(self.semantics.extractor.backbone, frames))

    def captions(self, frames: Array) -> list[str]:
        semantics = self.semantics

        def caption(missing: list[int]) -> Iterator[bytes]:
            features = self.backbone_features(Backbone.of(semantics.caption_model), np.array(missing))
            return map(str.encode, semantics.captions(features))

        stored = self._cache("captions", semantics.caption_key).get(frames.tolist(), caption)
        return [caption.decode() for caption in stored]

    def likeness(self, frames: Array, sentences: Sequence[str]) -> Array:
        if not self.has("likeness"):
            raise self.lacks("likeness")
        return unit(self.features(frames)) @ unit(self.semantics.sentences(sentences)).T

    def recognize(self, frames: Array, phrases: tuple[str, ...]) -> Array:
        if not self.has("zero_shot"):
            raise self.lacks("zero_shot")
        extractor = self.semantics.extractor
        return unit(self.backbone_features(extractor.backbone, frames)) @ extractor.phrases(phrases).T

    def sampled(self, backbone: Backbone | None, seconds: float) -> tuple[Array, Array]:
        if backbone is None:
            raise VsumError("this model learned from a feature file, and cannot score a video")
        count = max(1, round(self.timeline.duration / seconds))
        frames = np.unique(
            self.timeline.frame_at((np.arange(count) + 0.5) * self.timeline.duration / count)
        )
        return frames, self.backbone_features(backbone, frames)

    @cached_property
    def screen_text(self) -> list[ScreenText]:
        def read(missing: list[int]) -> Iterator[bytes]:
            with bar("Reading", len(missing), "frames") as progress:
                for lines in ocr.read_text(self.pictures(missing, self.video.fit(READING_SIDE))):
                    yield msgspec.msgpack.encode(lines)
                    progress.update()

        if not self.producers.reads:
            return []
        chosen, moments = worth_reading(self), self.moments
        stored = self._cache("screen_text", READING_SIDE, code_key(ocr.__name__)).get(
            moments.frames[chosen].tolist(), read
        )
        lines = (msgspec.msgpack.decode(one, type=list[ocr.TextBox]) for one in stored)
        starts, ends = self.timeline.times[moments.spans[chosen]].T.tolist()
        return screen_texts(list(zip(starts, ends, kinds(self)[chosen], lines, strict=True)))

    def histograms(self, frames: Array) -> Array:
        def count(missing: list[int]) -> Iterator[bytes]:
            pictures = self.pictures(missing, (self.video.width, self.video.height))
            return (colours.histograms(picture).tobytes() for picture in pictures)

        stored = self._cache("histograms", code_key(colours.__name__)).get(frames.tolist(), count)
        return np.frombuffer(b"".join(stored), np.float32).reshape(len(frames), 4, -1)

    def pictures(self, frames: Sequence[int], size: tuple[int, int]) -> Iterator[Array]:
        return read_pictures(self.video, self.index, frames, size)

    def previews(self, frames: Sequence[int]) -> list[bytes]:
        """Small JPEGs. Those of embedded frames were made on the way, with no second decoding."""
        size = self.video.fit(PREVIEW_SIDE)
        return self._cache("previews", PREVIEW_SIDE).get(
            frames, lambda new: map(to_jpeg, self.pictures(new, size))
        )

    def backbone_features(self, backbone: Backbone, frames: Array) -> Array:
        encoder = ImageEncoder(backbone, self.semantics.compute)

        def pictures(missing: list[int]) -> Iterator[Array]:
            square = Display(self.video, (backbone.size, backbone.size))
            small, previews = Display(self.video, self.video.fit(PREVIEW_SIDE)), {}
            with bar("Looking", len(missing), "frames") as progress:
                for number, frame in zip(
                    missing, read_frames(self.video, self.index, missing), strict=True
                ):
                    previews[number] = to_jpeg(small.array(frame))
                    yield square.array(frame)
                    progress.update()
            self._cache("previews", PREVIEW_SIDE).add(previews)

        def embed(missing: list[int]) -> Iterator[bytes]:
            return (row.astype(np.float16).tobytes() for row in encoder.run(pictures(missing)))

        stored = self._cache("features", encoder.key).get(frames.tolist(), embed)
        return np.frombuffer(b"".join(stored), np.float16).reshape(len(frames), -1).astype(np.float32)

    def _cache(self, *track: object) -> FrameCache:
        if track not in self._caches:
            self._caches[track] = FrameCache(self.key, code_key(*READERS), *track)
        return self._caches[track]
