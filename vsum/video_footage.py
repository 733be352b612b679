"""Footage from a video file. Each answer is worked out once, and kept in the feature cache."""

import io
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import av
import numpy as np
from PIL import Image

from vsum import signals
from vsum.arrays import Array, unit
from vsum.encoders.cache import remember
from vsum.encoders.frozen import ImageEncoder
from vsum.encoders.specs import Backbone
from vsum.files import input_fingerprint
from vsum.footage import Footage, Moments
from vsum.progress import bar
from vsum.semantics import Semantics
from vsum.shots import ShotDetector, histograms
from vsum.shots.keyframes import find_moments
from vsum.spans import Shot
from vsum.thumbnails import Thumbnails
from vsum.timeline import Frames, merge
from vsum.video.frames import read_frames, read_pictures
from vsum.video.index import Index
from vsum.video.picture import Display
from vsum.video.sampling import Sampler
from vsum.video.scan import Probe, scan
from vsum.video.source import Video

PREVIEW_SIDE = 320


def _measure_signals(rows: Array) -> Array:
    return signals.measure(Thumbnails.from_rows(rows))


def _histograms(sampler: Sampler, frame: av.VideoFrame) -> Array:
    return histograms.histograms(sampler.rgb(frame))


SIGNALS = Probe("signals", Sampler.thumbnail, _measure_signals, signals.HISTORY, draft=True)
COLOUR_CHANGES = Probe("colour_changes", _histograms, histograms.measure, history=1)


class VideoFootage(Footage):
    def __init__(self, path: Path, detector: ShotDetector, semantics: Semantics) -> None:
        self.video, self.detector, self.semantics = Video.open(path), detector, semantics
        self.key = input_fingerprint(path)
        probes = [SIGNALS, COLOUR_CHANGES] if detector.reads_colour_changes else [SIGNALS]
        self._scan = remember(
            (self.key, *(probe.name for probe in probes)), lambda: self._run_scan(probes)
        )
        self.index = Index(self._scan["stamps"], self._scan["keyframes"], *self._scan["clock"].tolist())
        self._features: dict[tuple[Backbone, bytes], Array] = {}
        self._embedded: dict[bytes, Array] = {}
        self._previews: dict[int, bytes] = {}
        super().__init__(str(path), self.index.timeline)

    def _run_scan(self, probes: list[Probe]) -> dict[str, Array]:
        found = scan(self.video, probes)
        index = found.index
        clock = np.array([index.tick, index.last_seconds])
        return found.measurements | {
            "stamps": index.stamps,
            "keyframes": index.keyframes,
            "clock": clock,
            "damaged": found.damaged,
        }

    @property
    def damaged(self) -> list[Frames]:
        return merge((frame, frame + 1) for frame in self._scan["damaged"].tolist())

    @cached_property
    def signals(self) -> signals.Signals:
        return signals.Signals(self._scan[SIGNALS.name])

    @cached_property
    def colour_changes(self) -> Array:
        return self._scan[COLOUR_CHANGES.name]

    @cached_property
    def shots(self) -> list[Shot]:
        return self.detector(self)

    @cached_property
    def moments(self) -> Moments:
        return find_moments(self.timeline, self.signals, self.shots)

    def features(self, frames: Array) -> Array:
        if (key := frames.tobytes()) not in self._embedded:
            raw = self._backbone_features(self.semantics.extractor.backbone, frames)
            self._embedded[key] = self.semantics.frames(raw)
        return self._embedded[key]

    def captions(self, frames: Array) -> list[str]:
        semantics = self.semantics

        def caption() -> dict[str, Array]:
            features = self._backbone_features(semantics.caption_model.backbone, frames)
            return {"captions": np.array(semantics.captions(features))}

        key = (self.key, "captions", semantics.caption_key, frames.tolist())
        return remember(key, caption)["captions"].tolist()

    def likeness(self, frames: Array, sentences: Sequence[str]) -> Array | None:
        if not self.semantics.reads_text:
            return None
        return unit(self.features(frames)) @ unit(self.semantics.sentences(sentences)).T

    def recognize(self, frames: Array, phrases: tuple[str, ...]) -> Array | None:
        extractor = self.semantics.extractor
        if not extractor.aligned:
            return None
        return unit(self._backbone_features(extractor.backbone, frames)) @ extractor.phrases(phrases).T

    def histograms(self, frames: Array) -> Array:
        def count() -> dict[str, Array]:
            pictures = self.pictures(frames.tolist(), (self.video.width, self.video.height))
            return {"histograms": np.stack([histograms.histograms(picture) for picture in pictures])}

        return remember((self.key, "histograms", frames.tolist()), count)["histograms"]

    def pictures(self, frames: Sequence[int], size: tuple[int, int]) -> Iterator[Array]:
        return read_pictures(self.video, self.index, frames, size)

    def previews(self, frames: Sequence[int]) -> list[bytes]:
        """Small JPEGs. Those of embedded frames were made on the way, with no second decoding."""
        if missing := sorted(set(frames) - self._previews.keys()):

            def render() -> dict[str, Array]:
                return _pack([_jpeg(p) for p in self.pictures(missing, self.video.fit(PREVIEW_SIDE))])

            self._keep_previews(missing, remember((self.key, "previews", missing), render))
        return [self._previews[frame] for frame in frames]

    def _backbone_features(self, backbone: Backbone, frames: Array) -> Array:
        encoder, numbers = ImageEncoder(backbone, self.semantics.compute), frames.tolist()

        def embed() -> dict[str, Array]:
            square = Display(self.video, (backbone.size, backbone.size))
            small, jpegs = Display(self.video, self.video.fit(PREVIEW_SIDE)), []

            def pictures() -> Iterator[Array]:
                with bar("Looking", len(numbers), "frames") as progress:
                    for frame in read_frames(self.video, self.index, numbers):
                        jpegs.append(_jpeg(small.array(frame)))
                        yield square.array(frame)
                        progress.update()

            return {"features": encoder(pictures()).astype(np.float16)} | _pack(jpegs)

        if (key := (backbone, frames.tobytes())) not in self._features:
            stored = remember((self.key, encoder.key, numbers), embed)
            self._features[key] = stored["features"].astype(np.float32)
            self._keep_previews(numbers, stored)
        return self._features[key]

    def _keep_previews(self, frames: Sequence[int], packed: dict[str, Array]) -> None:
        jpegs = np.split(packed["jpegs"], packed["ends"][:-1])
        self._previews.update(zip(frames, (jpeg.tobytes() for jpeg in jpegs), strict=True))


def _jpeg(picture: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "JPEG", quality=72)
    return buffer.getvalue()


def _pack(jpegs: list[bytes]) -> dict[str, Array]:
    return {
        "jpegs": np.frombuffer(b"".join(jpegs), np.uint8),
        "ends": np.cumsum([len(j) for j in jpegs]),
    }
