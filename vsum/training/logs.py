"""Tables, pictures and videos for W&B. Any other logger takes numbers only, and these do nothing."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np


def takes_media(logger: Any) -> bool:
    return hasattr(logger, "log_table")


def log_table(logger: Any, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Arrays in the rows are pictures."""
    if takes_media(logger):
        import wandb

        data = [[wandb.Image(c) if isinstance(c, np.ndarray) else c for c in row] for row in rows]
        logger.log_table(name, columns=list(columns), data=data)


def log_files(logger: Any, paths: Iterable[Path]) -> None:
    """Those of the files that are pictures or videos."""
    for path in paths if takes_media(logger) else ():
        name = f"{path.parent.name}/{path.stem}"
        if path.suffix == ".png":
            logger.log_image(name, [str(path)])
        elif path.suffix == ".mp4":
            logger.log_video(name, [str(path)], format=["mp4"])
