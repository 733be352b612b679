"""From a recording to its transcript: its subtitles if it has any, and else what Whisper hears."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from propcache import cached_property

from vsum.core.arrays import Array, moving_mean, runs
from vsum.core.cache import remember, remember_arrays
from vsum.core.errors import VsumError
from vsum.core.files import digest
from vsum.core.parallel import ahead, batched
from vsum.core.progress import bar, warn
from vsum.core.provenance import code_key
from vsum.core.transcript import Line, Transcript, sentences_in, sentences_of
from vsum.encoders.specs import Compute
from vsum.encoders.voice import RATE, STEP, hops, voice_activity
from vsum.encoders.whisper import CONVERTER, WINDOW, Speech, detect_language, transcribe, whisper_device
from vsum.footage.voice import Voice
from vsum.media.index import Index
from vsum.media.sound import read_sound
from vsum.media.source import Recording
from vsum.media.subtitles import embedded, read_subtitles, sidecars

MARGIN = 0.35
"""Seconds that Whisper hears before and after the voice."""


def subtitled(cues: Sequence[Line], duration: float = np.inf) -> Transcript:
    """Cues outside the recording are left out, as where a film's subtitles lie beside an excerpt."""

    def identify() -> str:
        import py3langid

        return str(py3langid.classify(sample)[0])

    inside = [replace(c, start=max(c.start, 0)) for c in cues if c.end > 0 and c.start < duration]
    sentences = [
        replace(s, end=min(s.end, duration)) for s in sentences_in(inside) if s.start < duration
    ]
    sample = " ".join(cue.text for cue in cues[:: 1 + len(cues) // 200])
    language = remember((code_key(__name__), sample), str, identify) if sentences else None
    return Transcript(sentences, language)


@dataclass(frozen=True, eq=False)
class Hearing:
    recording: Recording
    index: Index
    key: str
    speech: Speech
    compute: Compute
    subtitles: Path | None = None
    """The user's choice, in place of any that are found."""

    @cached_property
    def voice(self) -> Voice:
        key = (self.key, code_key(__name__), "voice")
        return Voice(
            remember_arrays(key, lambda: {"rows": voice_activity(ahead(self._sound(), 4))})["rows"]
        )

    @cached_property
    def transcript(self) -> Transcript:
        duration = self.index.timeline.duration
        if self.subtitles:
            return subtitled(read_subtitles(self.subtitles), duration)
        found = [t for cues in self._found_subtitles() if (t := subtitled(cues, duration)).sentences]
        choice = len({transcript.language for transcript in found}) > 1
        if self.speech.language or (choice and self._windows):
            found = [transcript for transcript in found if transcript.language == self._language]
        if found:  # of several in one language, the shorter ones hold only signs or foreign lines
            return max(found, key=lambda transcript: len(transcript.sentences))
        if not self._windows:
            return Transcript([])
        model = self.speech.whisper(self._language)
        key = (
            self.key,
            code_key(__name__, CONVERTER),
            digest(model, self._language),
            self._device == "cpu",
        )
        return remember(key, Transcript, self._transcribe)

    @property
    def _device(self) -> str:
        return whisper_device(self.compute.chosen_device)

    def _found_subtitles(self) -> Iterator[list[Line]]:
        for path in sidecars(self.recording.path):
            try:
                yield read_subtitles(path)
            except VsumError as error:
                warn(f"{error}; going on without it")
        origin = self.index.origin
        for cues in embedded(self.recording.path):
            yield [Line(cue.start - origin, cue.end - origin, cue.text) for cue in cues]

    @cached_property
    def _language(self) -> str:
        def detect() -> str:
            # The middle first, because an opening may be a jingle or a greeting in another language.
            count = len(self._windows)
            places = dict.fromkeys([count // 2, count // 4, 3 * count // 4])
            return detect_language(
                model, self._device, (next(self._heard([self._windows[p]])) for p in places)
            )

        if self.speech.language:
            return self.speech.language
        model = self.speech.whisper("en")
        return remember((self.key, code_key(__name__, CONVERTER), model), str, detect)

    @cached_property
    def _windows(self) -> list[Array]:
        """The steps that Whisper hears together. Silence is left out, and each ends in a pause."""
        if not self.recording.has_audio:
            return []
        kept = np.flatnonzero(moving_mean(self.voice.speaking, round(MARGIN / STEP)) > 0)
        talk, longest, edges = moving_mean(self.voice.rows[kept, 0], 8), int(WINDOW / STEP), [0]
        while len(kept) - edges[-1] > longest:
            earliest = edges[-1] + 2 * longest // 3
            edges.append(earliest + int(talk[earliest : edges[-1] + longest].argmin()))
        return [kept[a:b] for a, b in pairwise([*edges, len(kept)]) if a < b]

    def _transcribe(self) -> Transcript:
        heard = transcribe(
            self.speech.whisper(self._language), self._device, self._language, self._heard(self._windows)
        )
        words: list[Line] = []
        with bar("Listening", round(sum(map(len, self._windows)) * STEP), "s") as progress:
            for steps, found in zip(self._windows, heard, strict=True):
                words += (self._placed(word, steps) for word in found)
                progress.update(round(len(steps) * STEP))
        sentences = sentences_of(words)
        return Transcript(sentences, self._language if sentences else None)

    def _placed(self, word: Line, steps: Array) -> Line:
        """On the recording's clock, and without the pauses that Whisper counts to a word."""
        first = min(int(word.start / STEP), len(steps) - 1)
        own = steps[first : max(round(word.end / STEP), first + 1)]
        start, end = max(runs(self.voice.speaking[own]), key=lambda r: r[1] - r[0], default=(0, 1))
        ends = min((own[end - 1] + 1) * STEP, self.index.timeline.duration)
        return Line(float(min(own[start] * STEP, ends)), float(ends), word.text)

    def _heard(self, windows: list[Array]) -> Iterator[Array]:
        clips, owners = [], []
        for number, steps in enumerate(windows):
            for part in np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1):
                clips.append((part[0] * STEP, (part[-1] + 1) * STEP))
                owners.append(number)
        blocks = read_sound(self.recording, self.index, clips, RATE, "mono")
        for _, window in groupby(blocks, key=lambda block: owners[block[0]]):
            yield np.concatenate([samples[0] for _, samples in window])

    def _sound(self) -> Iterator[Array]:
        blocks = read_sound(
            self.recording, self.index, [(0, self.index.timeline.duration)], RATE, "mono"
        )
        return hops(np.concatenate([b[0] for _, b in some]) for some in batched(blocks, 10))
