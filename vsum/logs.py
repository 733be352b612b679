"""Tables, pictures and videos for W&B. Any other logger takes numbers only, and these do nothing."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vsum.arrays import Array
from vsum.data.corpus import Captioned
from vsum.data.folders import IMAGE_SUFFIXES
from vsum.encoders.features import read_image
from vsum.video.clips import PyAVReader, Sampling

EXAMPLES = 8
PICTURE_SIZE = 160


def takes_media(logger: Any) -> bool:
    return hasattr(logger, "log_table")


def log_table(logger: Any, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    if takes_media(logger):
        logger.log_table(name, columns=list(columns), data=[list(row) for row in rows])


def log_files(logger: Any, paths: Iterable[Path]) -> None:
    """Those of the files that are pictures or videos."""
    for path in paths if takes_media(logger) else ():
        name = f"{path.parent.name}/{path.stem}"
        if path.suffix == ".png":
            logger.log_image(name, [str(path)])
        elif path.suffix == ".mp4":
            logger.log_video(name, [str(path)], format=["mp4"])


def log_captions(logger: Any, items: Sequence[Captioned], captions: Sequence[str]) -> None:
    rows = ((_picture(i), c, i.captions[0]) for i, c in zip(items[:EXAMPLES], captions, strict=False))
    log_table(logger, "captions", ["picture", "caption", "reference"], rows)


def log_retrievals(logger: Any, items: Sequence[Captioned], owners: Array, scores: Array) -> None:
    firsts = np.unique(owners, return_index=True)[1][:EXAMPLES]
    pairs = ((items[owners[query]], items[scores[query].argmax()]) for query in firsts)
    rows = ((own.captions[0], _picture(own), _picture(found), own is found) for own, found in pairs)
    log_table(logger, "retrievals", ["query", "own clip", "best match", "right"], rows)


def _picture(item: Captioned) -> Any:
    import wandb

    if item.path.is_dir():  # captions with no images
        return None
    if item.path.suffix.lower() in IMAGE_SUFFIXES:
        return wandb.Image(read_image(item.path, PICTURE_SIZE))
    return wandb.Image(PyAVReader()(item.path, Sampling(frames=1), PICTURE_SIZE)[0])
