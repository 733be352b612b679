"""A user's corrections, edits.json. They are in seconds, so they outlive a new analysis."""

from pathlib import Path
from typing import Annotated

import msgspec

from vsum.core.errors import VsumError, require
from vsum.core.files import read_json

EDITS = "edits.json"
Seconds = Annotated[float, msgspec.Meta(ge=0)]


class Title(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    at: Seconds
    title: Annotated[str, msgspec.Meta(pattern=r"\S")]


class Edits(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A mistyped key is refused, because passing over it would drop an edit without a word."""

    titles: list[Title] = msgspec.field(default_factory=list)
    splits: list[Seconds] = msgspec.field(default_factory=list)
    joins: list[Seconds] = msgspec.field(default_factory=list)
    keep: list[tuple[Seconds, Seconds]] = msgspec.field(default_factory=list)
    drop: list[tuple[Seconds, Seconds]] = msgspec.field(default_factory=list)

    @classmethod
    def of(cls, stored: object, name: object = EDITS) -> "Edits":
        try:
            edits = msgspec.convert(stored, cls)
        except msgspec.ValidationError as error:
            raise VsumError(f"{name}: {error}") from error
        for key, spans in (("keep", edits.keep), ("drop", edits.drop)):
            for start, end in spans:
                require(start < end, f"{name}: {key} [{start:g}, {end:g}] must end after it starts")
        for a, b in edits.keep:
            for c, d in edits.drop:
                require(b <= c or d <= a, f"{name}: keep [{a:g}, {b:g}] overlaps drop [{c:g}, {d:g}]")
        return edits

    @classmethod
    def beside(cls, folder: Path) -> "Edits | None":
        path = folder / EDITS
        return cls.of(read_json(path), path) if path.exists() else None
