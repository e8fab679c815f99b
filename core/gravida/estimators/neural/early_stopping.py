"""Ending a network's training when it no longer improves on women who are set aside."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags, Floats, Ints
from gravida.estimators.neural.network_stack import Stack, Values


class EarlyStopping:
    """Keeps each network as it was when its error, on women who do not train it, was lowest."""

    def __init__(self, stack: Stack, patience: int, tolerance: float = 1e-4) -> None:
        self.patience, self.tolerance = patience, tolerance
        self.best = stack.take(np.arange(len(stack)))
        self.error = np.full(len(stack), np.inf)
        self._waited = np.zeros(len(stack), dtype=np.int64)

    def should_continue(self, networks: Ints, stack: Stack, error: Values) -> Flags:
        """After an epoch of these networks, which of them may still improve."""
        lowest = self.error[networks]
        self._waited[networks] = np.where(error < lowest - self.tolerance, 0, self._waited[networks] + 1)
        better = error < lowest
        self.error[networks[better]] = error[better]
        for kept, layer in zip(self.best.layers, stack.layers, strict=True):
            kept[networks[better]] = layer[better]
        return self._waited[networks] < self.patience


@dataclass(frozen=True, eq=False)
class ValidationSplit:
    """For each network, the rows that train it and the rows that stop its training."""

    training: Ints
    validation: Ints


def validation_split(
    y: Floats, pools: Sequence[Ints], share: float, rng: np.random.Generator
) -> ValidationSplit:
    """A stratified random division of each network's pool. Longer pools leave out a few unaffected."""
    size = min(map(len, pools))
    rows = np.array([pool[np.argsort(rng.random(len(pool)) - y[pool])[:size]] for pool in pools])
    validation = np.zeros(size, dtype=bool)
    count = max(round(share * size), 1)
    validation[((np.arange(count) + 0.5) * size / count).astype(int)] = True
    return ValidationSplit(rng.permuted(rows[:, ~validation], axis=1), rows[:, validation])
