"""Label files, as people and spreadsheets save them."""

import csv
import io
import re
from pathlib import Path

from vsum.core.errors import VsumError, require
from vsum.core.files import read_text


def read_numbers(path: Path) -> list[list[int]]:
    """Rows of whole numbers, split at spaces, tabs, commas or semicolons, below any header."""
    rows: list[list[int]] = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = re.findall(r"""[^\s,;"']+""", line.partition("#")[0])
        whole = [re.fullmatch(r"(\d+)(?:\.0{1,2})?", cell) for cell in cells]
        if cells and all(whole):
            rows.append([int(match[1]) for match in whole if match])
        elif cells and (rows or not re.search(r"[^\W\d]", cells[0])):
            raise VsumError(
                f"{path}, line {number}: expected whole numbers, found {line.strip()[:40]!r}"
            )
    require(rows, f"{path}: no rows of numbers")
    return rows


def read_columns(path: Path, *required: str) -> list[dict[str, str]]:
    """The rows of a CSV file below the header that names the required columns."""
    text = read_text(path)
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        cleaned = ([cell.strip() for cell in row] for row in rows)
        headers = ([cell.lower() for cell in row] for row in cleaned)
        header = next((row for row in headers if set(required) <= set(row)), None)
        if header is None:
            continue
        table = []
        for row in filter(any, cleaned):
            where = f"{path}, line {rows.line_num}"
            require(
                not any(row[len(header) :]), f"{where}: too many columns; quote text with {delimiter!r}"
            )
            table.append(dict(zip(header, row, strict=False)))
            require(
                all(table[-1].get(name) for name in required), f"{where}: needs {', '.join(required)}"
            )
        return table
    raise VsumError(f"{path}: expected a header row with {', '.join(required)}")
