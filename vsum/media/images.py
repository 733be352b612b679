"""Still pictures."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vsum.core.arrays import Array
from vsum.core.errors import VsumError

IMAGE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"})


def read_image(path: Path, size: int) -> Array:
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image)
    except (OSError, Image.DecompressionBombError) as error:
        raise VsumError(f"{path}: not a readable image") from error
    if upright.mode == "I;16":  # converting would clip it, not scale it
        upright = upright.point(lambda level: level / 257)
    return np.asarray(upright.convert("RGB").resize((size, size), Image.Resampling.BICUBIC))


def to_jpeg(picture: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "JPEG", quality=72)
    return buffer.getvalue()


def smaller(jpeg: bytes, side: int) -> bytes:
    image = Image.open(io.BytesIO(jpeg))
    image.thumbnail((side, side))
    return to_jpeg(np.asarray(image))
