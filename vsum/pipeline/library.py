"""Searching an index. It changes nothing, and needs none of the videos."""

import heapq
from collections import defaultdict
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from vsum.core.errors import require
from vsum.core.parallel import together
from vsum.core.spans import Hit
from vsum.encoders.semantics import sentence_model
from vsum.encoders.specs import Compute
from vsum.pipeline.catalogue import Catalogue, Meanings
from vsum.pipeline.indexing import semantics_of
from vsum.search.moments import FITS, Found, Query, distinct, events
from vsum.search.tracks import Seen


class Library:
    """The index that `vsum index` built in a folder. Its vectors are read once, and searched exactly."""

    def __init__(self, folder: str | PathLike[str], compute: Compute | None = None) -> None:
        self._catalogue = Catalogue(Path(folder).expanduser())
        # One sentence is embedded sooner than a GPU starts.
        self._semantics = semantics_of(self._catalogue, compute or Compute("cpu"))
        self._version: object = None
        self._paths: dict[int, str] = {}
        self._seen: dict[int, Seen] = {}
        self._meanings: dict[int, Meanings] = {}

    def search(self, query: str | PathLike[str], count: int = 10) -> list[Hit]:
        """The best hits for a sentence, or for a picture given as a `Path`. None if nothing fits."""
        require(count >= 1, "count must be at least 1")
        asked = Query(query if isinstance(query, str) else Path(query), self._semantics)
        together(lambda: asked.vector, self._refresh)
        found: dict[int, list[Found]] = defaultdict(list)
        leads = {content: asked.lead(seen) for content, seen in self._seen.items()}
        for content in heapq.nlargest(count, leads, key=lambda content: leads[content].max()):
            found[content] += islice(events(self._seen[content], leads[content]), count)
        for content, one in self._in_words(asked, count):
            found[content].append(one)
        ranked = [
            (one, c)
            for c, own in found.items()
            for one in distinct(own)
            if one.score >= FITS and c in self._paths
        ]
        return [
            Hit(
                Path(self._paths[content]),
                round(one.start, 3),
                round(one.end, 3),
                round(one.score, 4),
                one.text,
                self._catalogue.thumbnail(content, (one.start + one.end) / 2),
            )
            for one, content in heapq.nlargest(count, ranked, key=lambda pair: pair[0].score)
        ]

    def _in_words(self, asked: Query, count: int) -> list[tuple[int, Found]]:
        if not asked.words:
            return []
        languages = {sentence_model(m.language): m.language for m in self._meanings.values()}
        vectors = {model: asked.meaning(language) for model, language in languages.items()}
        cosines = {c: m.cosines(vectors[sentence_model(m.language)]) for c, m in self._meanings.items()}
        nearest = [
            self._meanings[content].first_line + int(line)
            for content in heapq.nlargest(count, cosines, key=lambda content: cosines[content].max())
            for line in np.argsort(-cosines[content])[:count]
        ]
        return [
            (
                content,
                asked.in_line(
                    line, float(cosines[content][number - self._meanings[content].first_line])
                ),
            )
            for number, content, line in self._catalogue.lines(nearest, sorted(asked.words))
            if content in cosines
        ]

    def _refresh(self) -> None:
        if self._version != (version := self._catalogue.version()):
            self._version, self._seen = version, {}  # the old ones go first, to halve the memory
            self._paths = {content: path for path, (_, content) in self._catalogue.files().items()}
            self._seen, self._meanings = self._catalogue.seen(), self._catalogue.meanings()
