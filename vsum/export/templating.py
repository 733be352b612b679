"""The templates of pages and of editors' XML. Whatever goes into them is escaped."""

import base64
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2

from vsum.core.timeline import clock
from vsum.export import TEMPLATES

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["clock"] = clock


def render(template: str, /, **values: object) -> str:
    return "".join(pieces(template, **values))


def pieces(template: str, /, **values: object) -> Iterator[str]:
    return _ENVIRONMENT.get_template(template).generate(values)


def link(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def inline(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
