"""A few of a model's answers beside their pictures, which are read only if the rows are."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from vsum.core.arrays import Array
from vsum.data.corpus import Captioned
from vsum.media.clips import PyAVReader, Sampling
from vsum.media.images import IMAGE_SUFFIXES, read_image

EXAMPLES = 8
PICTURE_SIZE = 160


class Examples(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


def caption_examples(items: Sequence[Captioned], captions: Sequence[str]) -> Examples:
    rows = ((_picture(i), c, i.captions[0]) for i, c in zip(items[:EXAMPLES], captions, strict=False))
    return Examples("captions", ["picture", "caption", "reference"], rows)


def retrieval_examples(items: Sequence[Captioned], owners: Array, scores: Array) -> Examples:
    firsts = np.unique(owners, return_index=True)[1][:EXAMPLES]
    pairs = ((items[owners[query]], items[scores[query].argmax()]) for query in firsts)
    rows = ((own.captions[0], _picture(own), _picture(found), own is found) for own, found in pairs)
    return Examples("retrievals", ["query", "own clip", "best match", "right"], rows)


def _picture(item: Captioned) -> Array | None:
    if item.path.is_dir():  # captions with no images
        return None
    if item.path.suffix.lower() in IMAGE_SUFFIXES:
        return read_image(item.path, PICTURE_SIZE)
    return np.asarray(PyAVReader()(item.path, Sampling(frames=1), PICTURE_SIZE)[0])
