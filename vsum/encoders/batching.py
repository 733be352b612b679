"""One device for many threads."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from vsum.core.arrays import Array
from vsum.core.parallel import in_order
from vsum.encoders.runtime import Network

BATCH = 128


class Batcher:
    """Each batch is what all threads handed in during the one before, so videos share batches."""

    def __init__(self, network: Network) -> None:
        self._network, self._device = network, ThreadPoolExecutor(1)
        self._waiting: deque[tuple[Array, Future[Array]]] = deque()

    def __call__(self, inputs: Iterable[Array]) -> Iterator[Array]:
        """The caller goes on decoding, up to two batches ahead of the device."""
        return in_order(map(self._submit, inputs), 2 * BATCH)

    def _submit(self, one: Array) -> Future[Array]:
        result = Future[Array]()
        self._waiting.append((one, result))
        self._device.submit(self._run)
        return result

    def _run(self) -> None:
        if batch := [self._waiting.popleft() for _ in range(min(len(self._waiting), BATCH))]:
            inputs, results = zip(*batch, strict=True)
            try:
                rows = self._network(_stack(inputs))
            except Exception as error:  # for the threads that wait
                for result in results:
                    result.set_exception(error)
            else:
                for result, row in zip(results, rows, strict=True):
                    result.set_result(row)


def _stack(rows: tuple[Array, ...]) -> Array:
    """Stack pictures, or token lists padded with −1."""
    if rows[0].ndim > 1:
        return np.stack(rows)
    longest = max(map(len, rows))
    return np.stack([np.pad(row, (0, longest - len(row)), constant_values=-1) for row in rows])
