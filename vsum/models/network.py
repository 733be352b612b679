"""What every trainable network shares."""

import inspect
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from vsum.core.arrays import Array
from vsum.models.checkpoint import stable_name


class Network(nn.Module):
    """Takes plain keyword arguments and remembers them, so that a checkpoint can build it again."""

    settings: dict[str, Any]
    known: ClassVar[dict[str, type["Network"]]] = {}
    """Every subclass that has been imported, by its stable name."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Network.known[stable_name(f"{cls.__module__}.{cls.__name__}")] = cls

    def __new__(cls, *positional: Any, **arguments: Any) -> Self:
        network = super().__new__(cls)
        bound = inspect.signature(cls.__init__).bind_partial(network, *positional, **arguments)
        bound.apply_defaults()  # a default that changes later must not change a stored model
        network.__dict__["settings"] = dict(list(bound.arguments.items())[1:])
        return network

    def tensor(self, values: Array) -> Tensor:
        return torch.from_numpy(np.array(values, np.float32)).to(next(self.parameters()).device)


def standard(vectors: Tensor) -> Tensor:
    """Scaled to entries of about unit size, whatever the encoder's own scale."""
    return nn.functional.normalize(vectors.float(), dim=-1) * vectors.shape[-1] ** 0.5
