"""Many small neural networks of one shape, held and trained as one array.

Every array's first axis is the network. Inputs and hidden layers end in a constant 1, so that a layer's
last row of weights is its bias and a layer costs one product.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gravida.arrays import Flags, Floats, Ints

Values = NDArray[np.floating]
"""Single precision in training, for speed; double in scoring, so that a batch changes nobody's score."""


def sigmoid(z: Values) -> Values:
    """In place, by way of tanh, which is several times faster than `expit` and cannot overflow."""
    z *= 0.5
    np.tanh(z, out=z)
    z *= 0.5
    z += 0.5
    return z


@dataclass(frozen=True)
class Activation:
    apply: Callable[[Values], Values]
    """In place."""
    slope: Callable[[Values], np.ndarray]
    """From the unit's output."""


def _sigmoid_slope(output: Values) -> Values:
    return output * (1 - output)


def _rectify(z: Values) -> Values:
    return np.maximum(z, 0, out=z)


def _rectified_slope(output: Values) -> Flags:
    return output > 0


SIGMOID = Activation(sigmoid, _sigmoid_slope)
RECTIFIER = Activation(_rectify, _rectified_slope)


def with_constant(X: Floats, dtype: type = np.float64) -> Values:
    return np.column_stack([X, np.ones(len(X))]).astype(dtype, order="C")


@dataclass(frozen=True, eq=False)
class Pass:
    inputs: list[Values]
    """What each layer was given."""
    masks: Sequence[Values]
    logits: Values


@dataclass(frozen=True, eq=False)
class Stack:
    layers: list[Values]
    """Each is networks x (inputs + 1) x outputs. Training changes them in place."""
    activation: Activation

    @classmethod
    def random(
        cls, networks: int, sizes: Sequence[int], activation: Activation, rng: np.random.Generator
    ) -> Self:
        """Glorot and Bengio's uniform start (AISTATS 2010)."""
        layers = [
            np.sqrt(6 / (inputs + outputs)) * rng.uniform(-1, 1, (networks, inputs + 1, outputs))
            for inputs, outputs in pairwise(sizes)
        ]
        return cls([layer.astype(np.float32) for layer in layers], activation)

    def __len__(self) -> int:
        return len(self.layers[0])

    def take(self, networks: Ints | Flags) -> Self:
        return replace(self, layers=[layer[networks] for layer in self.layers])

    def forward(self, X: Values, masks: Sequence[Values] = ()) -> Pass:
        """`X` is the same women for every network, or some for each. Masks multiply the hidden layers."""
        inputs = [X]
        for depth, layer in enumerate(self.layers[:-1]):
            hidden = np.zeros((len(layer), X.shape[-2], layer.shape[2] + 1), X.dtype)
            np.matmul(inputs[-1], layer, out=hidden[..., :-1])
            self.activation.apply(hidden)
            if masks:
                hidden *= masks[depth]
            hidden[..., -1] = 1
            inputs.append(hidden)
        return Pass(inputs, masks, inputs[-1] @ self.layers[-1])

    def gradients(self, done: Pass, slope: Values) -> list[Values]:
        """A loss's gradient in each layer, from its slope in the logits. Masks suit rectifiers only."""
        gradients: list[Values] = []
        for depth in reversed(range(len(self.layers))):
            gradients.append(done.inputs[depth].mT @ slope)
            if depth:
                slope = slope @ self.layers[depth].mT
                slope *= self.activation.slope(done.inputs[depth])
                if done.masks:
                    slope *= done.masks[depth - 1]
                slope = slope[..., :-1]
        return gradients[::-1]


class EarlyStopping:
    """Keeps each network as it was when its error, on women who do not train it, was lowest."""

    def __init__(self, stack: Stack, patience: int, tolerance: float = 1e-4) -> None:
        self.patience, self.tolerance = patience, tolerance
        self.best = stack.take(np.arange(len(stack)))
        self.error = np.full(len(stack), np.inf)
        self._waited = np.zeros(len(stack), dtype=np.int64)

    def goes_on(self, networks: Ints, stack: Stack, error: Values) -> Flags:
        """After an epoch of these networks, which of them may still improve."""
        lowest = self.error[networks]
        self._waited[networks] = np.where(error < lowest - self.tolerance, 0, self._waited[networks] + 1)
        better = error < lowest
        self.error[networks[better]] = error[better]
        for kept, layer in zip(self.best.layers, stack.layers, strict=True):
            kept[networks[better]] = layer[better]
        return self._waited[networks] < self.patience


@dataclass(frozen=True, eq=False)
class Division:
    """For each network, the rows that train it and the rows that stop its training."""

    training: Ints
    stopping: Ints


def divide(y: Floats, pools: Sequence[Ints], share: float, rng: np.random.Generator) -> Division:
    """A stratified random division of each network's pool. Longer pools leave out a few unaffected."""
    size = min(map(len, pools))
    rows = np.array([pool[np.argsort(rng.random(len(pool)) - y[pool])[:size]] for pool in pools])
    stopping = np.zeros(size, dtype=bool)
    count = max(round(share * size), 1)
    stopping[((np.arange(count) + 0.5) * size / count).astype(int)] = True
    return Division(rng.permuted(rows[:, ~stopping], axis=1), rows[:, stopping])
