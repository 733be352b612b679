"""Label files, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from vsum.core.errors import VsumError, require
from vsum.core.files import read_text

_NO_VALUE = re.compile(r"(?i)-?(nan|inf|na|n/a|null|none)")
_FILE_NAME = re.compile(r"(?i)\.(mp4|mov|mkv|webm|avi|m4v)\b")


def read_numbers(path: Path) -> list[list[int]]:
    """Rows of whole numbers, split at spaces, tabs, commas or semicolons, below any header."""
    rows: list[list[int]] = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = re.findall(r"""[^\s,;"']+""", line.replace("#N/A", "NA").partition("#")[0])
        whole = [re.fullmatch(r"(\d+)(?:\.0{1,2})?", cell) for cell in cells]
        if cells and all(whole):
            rows.append([int(match[1]) for match in whole if match])
        elif cells and (rows or not re.search(r"[^\W\d]", cells[0]) or _NO_VALUE.fullmatch(cells[0])):
            times = "; these look like times, and labels count frames" * bool(
                re.search(r"\d[.:]\d", line)
            )
            raise VsumError(
                f"{path}, line {number}: expected whole numbers, found {line.strip()[:40]!r}{times}"
            )
    require(rows, f"{path}: no rows of numbers")
    return rows


def read_columns(path: Path, *required: str) -> list[dict[str, str]]:
    """The rows of a CSV file below the header that names the required columns."""
    text = read_text(path)
    for number, line in enumerate(text.split("\n")):
        for delimiter in ",;\t":
            header = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            if set(required) <= set(header):
                for name in filter(None, header):
                    require(header.count(name) == 1, f"{path}: has two columns called {name}")
                return list(_records(path, text, number, delimiter, required))
    raise VsumError(f"{path}: expected a header row with {', '.join(required)}")


def _records(
    path: Path, text: str, skipped: int, delimiter: str, required: tuple[str, ...]
) -> Iterator[dict[str, str]]:
    body = text.split("\n", skipped)[-1]
    spaced = f"{delimiter} " in body.partition("\n")[0]
    rows = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    header: list[str] = []
    while True:
        where = f"{path}, line {skipped + rows.line_num + 1}"
        try:
            row = next(rows, None)
        except csv.Error as error:
            raise VsumError(
                f"{where}: a quote is not closed; quote the whole cell, and double the quotes in it"
            ) from error
        if row is None:
            return
        cells = [cell.strip() for cell in row]
        if not header:
            header = [cell.lower() for cell in cells]
        elif any(cells):
            require(
                not any(_FILE_NAME.search(cell.partition("\n")[2]) for cell in row),
                f"{where}: a quote is not closed, and takes in the rows below",
            )
            # Text that holds the delimiter spills into the next column, and brings its space along.
            spills = [
                name not in required
                and cell[:1] == " "
                and cell.strip() not in ("", "train", "val", "test")
                for name, cell in zip(header, row, strict=False)
            ]
            longer = len(cells) > len(header) and any(
                cells[len(header) - (header[-1] not in required) :]
            )
            require(
                not longer and not (any(spills) and row[1][:1] != " "),
                f"{where}: too many columns; quote text with {delimiter!r}",
            )
            record = dict(zip(header, cells, strict=False))
            require(all(record.get(name) for name in required), f"{where}: needs {', '.join(required)}")
            yield record
