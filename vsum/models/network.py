"""What every trainable network shares."""

import inspect
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from vsum.arrays import Array


class Network(nn.Module):
    """Takes plain keyword arguments and remembers them, so that a checkpoint can build it again."""

    settings: dict[str, Any]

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
