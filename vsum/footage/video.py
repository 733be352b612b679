"""Footage from a video file. Each track is cached under the code and the weights that make it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.cache import FrameCache
from vsum.core.files import input_fingerprint
from vsum.core.progress import bar
from vsum.core.provenance import code_key
from vsum.core.spans import Shot
from vsum.core.timeline import Frames, Timeline, merge
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.semantics import Semantics
from vsum.encoders.specs import Backbone
from vsum.footage import colours
from vsum.footage.moments import find_moments
from vsum.footage.scans import COLOURS, SIGNALS, scanned
from vsum.footage.signals import Signals
from vsum.footage.tracks import Footage, Moments, Track, needs_of
from vsum.media.frames import read_frames, read_pictures
from vsum.media.images import to_jpeg
from vsum.media.index import Index
from vsum.media.picture import Display
from vsum.media.scan import Scan
from vsum.media.source import Video

PREVIEW_SIDE = 320


class VideoFootage(Footage):
    tracks = frozenset({"signals", "colours", "shots", "features", "captions"})

    def __init__(
        self,
        path: Path,
        detector: Callable[[Footage], list[Shot]] | None = None,
        semantics: Semantics | None = None,
    ) -> None:
        """Reads the header and the first frame, to refuse a bad file, and nothing more."""
        self.name, self.video = str(path), Video.open(path)
        self.detector, self.semantics = detector, semantics or Semantics()
        self._caches: dict[tuple[object, ...], FrameCache] = {}

    def has(self, *tracks: Track) -> bool:
        """Those that depend on the backbone are looked up last, because that may fetch it."""
        return all(
            track in self.tracks
            or (track == "likeness" and self.semantics.reads_text)
            or (track == "zero_shot" and self.semantics.extractor.aligned)
            for track in tracks
        )

    @cached_property
    def key(self) -> str:
        return input_fingerprint(self.video.path)

    @cached_property
    def _scan(self) -> Scan:
        both = "colours" in needs_of(self.detector)  # in one pass
        return scanned(self.video, self.key, [SIGNALS, COLOURS] if both else [SIGNALS])

    @property
    def index(self) -> Index:
        return self._scan.index

    @cached_property
    def timeline(self) -> Timeline:  # type: ignore[override]
        return self.index.timeline

    @property
    def damaged(self) -> list[Frames]:
        return merge((frame, frame + 1) for frame in self._scan.damaged.tolist())

    @cached_property
    def signals(self) -> Signals:
        return Signals(self._scan.measurements[SIGNALS.name])

    @cached_property
    def colour_changes(self) -> Array:
        return scanned(self.video, self.key, [SIGNALS, COLOURS]).measurements[COLOURS.name]

    @cached_property
    def shots(self) -> list[Shot]:
        if self.detector is None:
            raise self.lacks("shots")
        return self.detector(self)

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
        return self._cache("previews").get(frames, lambda new: map(to_jpeg, self.pictures(new, size)))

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
            self._cache("previews").add(previews)

        def embed(missing: list[int]) -> Iterator[bytes]:
            return (row.astype(np.float16).tobytes() for row in encoder.run(pictures(missing)))

        stored = self._cache("features", encoder.key).get(frames.tolist(), embed)
        return np.frombuffer(b"".join(stored), np.float16).reshape(len(frames), -1).astype(np.float32)

    def _cache(self, *track: object) -> FrameCache:
        if track not in self._caches:
            self._caches[track] = FrameCache(self.key, code_key(__name__), *track)
        return self._caches[track]
