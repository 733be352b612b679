"""DeepSSS's colour measurements: its equations 1, 2 and 4."""

import numpy as np
from PIL import Image

from vsum.core.arrays import Array

DISTANCE, ENTROPY = 0, 1


def histograms(rgb: Array) -> Array:
    """The shares of 256 levels of red, green, blue and intensity."""
    image = Image.fromarray(rgb)
    counts = np.array(image.histogram() + image.convert("L").histogram(), np.float32)
    return counts.reshape(4, 256) / (image.width * image.height)


def bhattacharyya(first: Array, second: Array) -> Array:
    """0 for the same colours and 1 for none in common, as the mean over the three channels."""
    overlap = np.sqrt(first[..., :3, :] * second[..., :3, :]).sum(axis=-1)
    return np.sqrt(np.maximum(1 - overlap, 0)).mean(axis=-1)


def entropy(histogram: Array) -> Array:
    intensity = histogram[..., 3, :]
    return -(intensity * np.log2(np.maximum(intensity, 1e-12))).sum(axis=-1)


def measure(run: Array) -> Array:
    """For each histogram but the first: its distance from the one before, and its entropy."""
    return np.column_stack([bhattacharyya(run[:-1], run[1:]), entropy(run[1:])]).astype(np.float32)
