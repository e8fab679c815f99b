"""Many small neural networks of one shape, held and trained as one array.

Every array's first axis is the network. Inputs and hidden layers end in a constant 1, so that a layer's
last row of weights is its bias and a layer costs one product.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, Self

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


# An activation works in place, and its slope is found from its output.
Activation = Literal["sigmoid", "relu"]
ACTIVATE = {"sigmoid": sigmoid, "relu": lambda z: np.maximum(z, 0, out=z)}
SLOPE = {"sigmoid": lambda output: output * (1 - output), "relu": lambda output: output > 0}


def with_constant(X: Floats, dtype: type = np.float64) -> Values:
    return np.column_stack([X, np.ones(len(X))]).astype(dtype, order="C")


@dataclass(frozen=True, eq=False)
class ForwardPass:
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

    def forward(self, X: Values, masks: Sequence[Values] = ()) -> ForwardPass:
        """`X` is the same women for every network, or some for each. Masks multiply the hidden layers."""
        inputs = [X]
        for depth, layer in enumerate(self.layers[:-1]):
            hidden = np.zeros((len(layer), X.shape[-2], layer.shape[2] + 1), X.dtype)
            np.matmul(inputs[-1], layer, out=hidden[..., :-1])
            ACTIVATE[self.activation](hidden)
            if masks:
                hidden *= masks[depth]
            hidden[..., -1] = 1
            inputs.append(hidden)
        return ForwardPass(inputs, masks, inputs[-1] @ self.layers[-1])

    def gradients(self, forward: ForwardPass, slope: Values) -> list[Values]:
        """A loss's gradient in each layer, from its slope in the logits. Masks suit ReLU only."""
        gradients: list[Values] = []
        for depth in reversed(range(len(self.layers))):
            gradients.append(forward.inputs[depth].mT @ slope)
            if depth:
                slope = slope @ self.layers[depth].mT
                slope *= SLOPE[self.activation](forward.inputs[depth])
                if forward.masks:
                    slope *= forward.masks[depth - 1]
                slope = slope[..., :-1]
        return gradients[::-1]
