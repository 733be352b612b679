"""A key for the code that makes something, so that no version number has to be raised by hand."""

import re
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from vsum.core.files import digest

PLUMBING = {f"vsum.core.{name}" for name in "errors files memory parallel progress provenance".split()}
"""These move values without changing them."""
LIBRARIES = set(
    "av ctranslate2 faster_whisper onnxruntime py3langid pysubs2 rapidocr timm tokenizers torch "
    "transformers wordfreq".split()
)
"""Those whose upgrade can change a result."""
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


@cache
def code_key(*modules: str) -> str:
    """Of these modules' source, all that they import from their own packages, and their libraries."""
    packages = {"vsum", *(module.partition(".")[0] for module in modules)}
    sources: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in sources and name not in PLUMBING:
            sources[name], imported = _read(name)
            waiting += [other for other in imported if other.partition(".")[0] in packages]
            for library in LIBRARIES.intersection(other.partition(".")[0] for other in imported):
                sources[library] = _version(library)
    return digest(sorted(item for item in sources.items() if item[1]))


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """A digest of the source and the names it imports, without importing it. Empty for a non-module."""
    package, *parts = module.split(".")
    top = Path(getattr(sys.modules.get(package), "__file__", None) or "")
    place = top.parent.joinpath(*parts)
    files = (place.with_name(f"{place.name}.py"), place / "__init__.py") if parts else (top,)
    path = next(filter(Path.is_file, files), None)
    if path is None or (module == "vsum"):  # the root only forwards names
        return "", []
    source, imported = path.read_text(encoding="utf-8"), []
    for origin, names, plain in _IMPORT.findall(source):
        if dots := len(origin) - len(origin.lstrip(".")):
            above = [package, *parts][: len(parts) + 1 + (path.stem == "__init__") - dots]
            origin = ".".join(filter(None, [*above, origin[dots:]]))
        imported += [plain or origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
    return digest(source), imported


_version = cache(version)
