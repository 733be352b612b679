"""A library's index on disk: one SQLite file, which any number of jobs may add to."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vsum.core.arrays import Array
from vsum.core.errors import VsumError, require
from vsum.core.transcript import Line
from vsum.search.tracks import Seen

FORMAT = 1
DATABASE = "index.sqlite"
SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (one INTEGER PRIMARY KEY, json TEXT);
CREATE TABLE IF NOT EXISTS contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, language TEXT);
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT, content INTEGER);
CREATE TABLE IF NOT EXISTS seen (
    content INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    spread REAL, rows BLOB, codes BLOB);
CREATE TABLE IF NOT EXISTS meanings (
    content INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    first_line INTEGER, lines INTEGER, codes BLOB);
CREATE TABLE IF NOT EXISTS thumbnails (
    content INTEGER REFERENCES contents ON DELETE CASCADE, time REAL, jpeg BLOB);
CREATE INDEX IF NOT EXISTS thumbnails_of ON thumbnails (content, time);
CREATE VIRTUAL TABLE IF NOT EXISTS lines USING fts5(
    text, start UNINDEXED, end UNINDEXED, content_id UNINDEXED, tokenize = 'trigram');
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_ROW = np.dtype([("span", "<f8", 2), ("frame", "<i4"), ("scale", "<f4"), ("usual", "<f4")])
_MEANING_SCALE = 300
"""No entry of a MiniLM vector is over 0.4."""


@dataclass(frozen=True, eq=False)
class Content:
    """All that is kept of one video."""

    language: str
    seen: Seen | None
    lines: list[Line]
    meanings: Array
    thumbnails: Sequence[tuple[float, bytes]]


@dataclass(frozen=True, eq=False)
class Meanings:
    language: str
    first_line: int
    codes: Array

    def cosines(self, vector: Array) -> Array:
        return self.codes.astype(np.float32) @ vector / _MEANING_SCALE


@dataclass(frozen=True)
class Catalogue:
    folder: Path

    def create(self, settings: dict[str, Any]) -> None:
        """The first job's settings stand."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._open("rwc") as base:
            base.executescript(SCHEMA)
            base.execute("INSERT OR IGNORE INTO settings VALUES (1, ?)", [json.dumps(settings)])

    def settings(self) -> dict[str, Any] | None:
        """None where there is no index yet."""
        if not (self.folder / DATABASE).is_file():
            return None
        with self._open() as base:
            [version] = base.execute("PRAGMA user_version").fetchone()
            require(version <= FORMAT, f"{self.folder}: an index of format {version} needs a newer vsum")
            row = base.execute("SELECT json FROM settings").fetchone() if version else None
        return json.loads(row[0]) if row else None

    def version(self) -> object:
        """Changes with each write."""
        stat = (self.folder / DATABASE).stat()
        return stat.st_mtime_ns, stat.st_size

    def files(self) -> dict[str, tuple[str, int]]:
        """Each path's stamp and content."""
        with self._open() as base:
            return {
                os.fsdecode(p): (stamp, c)
                for p, stamp, c in base.execute("SELECT * FROM files ORDER BY path")
            }

    def link(self, path: str, stamp: str, key: str) -> bool:
        """Point a path at content that is already here. Returns whether it is."""
        with self._open() as base:
            query = "INSERT OR REPLACE INTO files SELECT ?, ?, id FROM contents WHERE key = ?"
            return base.execute(query, [os.fsencode(path), stamp, key]).rowcount > 0

    def add(self, path: str, stamp: str, key: str, content: Content) -> None:
        """In one transaction, so a kill loses only this video."""
        with self._open() as base:
            added = base.execute(
                "INSERT OR IGNORE INTO contents VALUES (NULL, ?, ?)", [key, content.language]
            )
            if added.rowcount:
                _insert(base, added.lastrowid, content)
            query = "INSERT OR REPLACE INTO files SELECT ?, ?, id FROM contents WHERE key = ?"
            base.execute(query, [os.fsencode(path), stamp, key])

    def forget(self, paths: Sequence[str]) -> None:
        """These, and any content that no path has any more."""
        with self._open() as base:
            base.executemany("DELETE FROM files WHERE path = ?", ([os.fsencode(path)] for path in paths))
            unused = "NOT IN (SELECT content FROM files)"
            spans = base.execute(
                f"SELECT first_line, lines FROM meanings WHERE content {unused}"
            ).fetchall()
            base.executemany("DELETE FROM lines WHERE rowid >= ?1 AND rowid < ?1 + ?2", spans)
            base.execute(f"DELETE FROM contents WHERE id {unused}")

    def seen(self) -> dict[int, Seen]:
        with self._open() as base:
            return {content: _seen(*parts) for content, *parts in base.execute("SELECT * FROM seen")}

    def meanings(self) -> dict[int, Meanings]:
        query = (
            "SELECT id, language, first_line, lines, codes FROM meanings JOIN contents ON id = content"
        )
        with self._open() as base:
            return {
                content: Meanings(language, first, np.frombuffer(codes, np.int8).reshape(lines, -1))
                for content, language, first, lines, codes in base.execute(query)
            }

    def lines(self, numbers: Sequence[int], words: Sequence[str]) -> list[tuple[int, int, Line]]:
        """Each with its number and content: these lines, and those that hold these words best."""
        select = "SELECT rowid, content_id, start, end, text FROM lines WHERE"
        # Quoted, so that nothing in a word is the query language's.
        long = " OR ".join('"' + word.replace('"', '""') + '"' for word in words if len(word) > 2)
        with self._open() as base:
            rows = {row for number in numbers for row in base.execute(f"{select} rowid = ?", [number])}
            if long:
                rows.update(base.execute(f"{select} lines MATCH ? ORDER BY rank LIMIT 500", [long]))
            elif words:  # too short for the index of trigrams
                rows.update(base.execute(f"{select} instr(lower(text), ?) LIMIT 5000", [words[0]]))
        return [(number, content, Line(*line)) for number, content, *line in sorted(rows)]

    def thumbnail(self, content: int, time: float) -> bytes | None:
        query = "SELECT jpeg FROM thumbnails WHERE content = ? ORDER BY abs(time - ?) LIMIT 1"
        with self._open() as base:
            return next((jpeg for [jpeg] in base.execute(query, [content, time])), None)

    @contextmanager
    def _open(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        """SQLite opens a file that may not be written for reading alone."""
        address = f"{(self.folder / DATABASE).absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, timeout=600, uri=True)) as base, base:
                base.execute("PRAGMA foreign_keys = ON")
                yield base
        except sqlite3.Error as error:
            raise VsumError(f"{self.folder / DATABASE}: {error}") from error


def _insert(base: sqlite3.Connection, number: int | None, content: Content) -> None:
    if seen := content.seen:
        rows = np.empty(len(seen.frames), _ROW)
        rows["span"], rows["frame"], rows["scale"], rows["usual"] = (
            seen.spans,
            seen.frames,
            seen.scales,
            seen.usual,
        )
        base.execute(
            "INSERT INTO seen VALUES (?, ?, ?, ?)",
            [number, seen.spread, rows.tobytes(), seen.codes.tobytes()],
        )
    if content.lines:
        first = next(
            (last + 1 for [last] in base.execute("SELECT rowid FROM lines ORDER BY rowid DESC")), 1
        )
        codes = np.round(content.meanings * _MEANING_SCALE).clip(-127, 127).astype(np.int8)
        base.execute(
            "INSERT INTO meanings VALUES (?, ?, ?, ?)", [number, first, len(codes), codes.tobytes()]
        )
        base.executemany(
            "INSERT INTO lines (rowid, text, start, end, content_id) VALUES (?, ?, ?, ?, ?)",
            (
                (row, line.text, line.start, line.end, number)
                for row, line in enumerate(content.lines, first)
            ),
        )
    base.executemany(
        "INSERT INTO thumbnails VALUES (?, ?, ?)", ((number, *one) for one in content.thumbnails)
    )


def _seen(spread: float, packed: bytes, codes: bytes) -> Seen:
    rows = np.frombuffer(packed, _ROW)
    vectors = np.frombuffer(codes, np.int8).reshape(len(rows), -1)
    return Seen(rows["span"], rows["frame"], vectors, rows["scale"], rows["usual"], spread)
