"""Ma's network, which takes a longer step after a batch with more affected women.

Ma et al., BMC Medical Informatics and Decision Making 2021;21:127.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from gravida.arrays import Flags, Floats, Ints
from gravida.estimators.base import Classifier
from gravida.estimators.neural.early_stopping import EarlyStopping, ValidationSplit, validation_split
from gravida.estimators.neural.network_stack import Stack, Values, sigmoid, with_constant

BASE_RATE = 1.0
VALIDATION_SHARE = 104 / 338


def gradient_step(stack: Stack, X: Values, y: Values, steps: Values) -> None:
    """One step of each network on its own batch, down the mean of half the two outputs' squared errors."""
    forward = stack.forward(X)
    output = sigmoid(_log_odds(forward.logits))
    # The paper's equation 2. With batches of one woman it is its equation 4, the per-sample rate.
    rate = BASE_RATE + np.einsum("nb->n", y) * steps
    slope = (output - y) * (output * (1 - output)) * (2 / y.shape[1] * rate)[:, None]
    both = np.empty_like(forward.logits)
    both[..., 0], both[..., 1] = slope, -slope
    for layer, move in zip(stack.layers, stack.gradients(forward, both), strict=True):
        layer -= move


def _log_odds(logits: Values) -> Values:
    """The two outputs sum to 1, so the first is the sigmoid of the difference between their logits."""
    return logits[..., 0] - logits[..., 1]


def _output(stack: Stack, inputs: Values, rows: Ints) -> Values:
    return sigmoid(_log_odds(stack.forward(inputs.take(rows, axis=0)).logits))


@dataclass(frozen=True, eq=False)
class Networks:
    """Trained networks, each with its own start and its own division of the women."""

    stack: Stack
    low: Floats
    span: Floats
    split: ValidationSplit
    validation_output: Floats
    """Each network's outputs for its own validation women."""
    converged: Flags
    """Whether it did better, on its validation women, than giving everyone the same output."""

    def log_odds(self, X: Floats, networks: Ints) -> Floats:
        """A row for each of these networks."""
        inputs = with_constant((X - self.low) / self.span)
        return np.array(
            [_log_odds(self.stack.take(one).forward(inputs).logits)[0] for one in networks[:, None]]
        )


class FocusedNetwork(Classifier):
    """Scores by the mean log-odds of several networks, since one alone varies too much to calibrate.

    The paper scales inputs from 0 to 1. With a rare outcome the error then falls so slowly at first that
    early stopping ends the training, so `centred` gives them mean 0 and variance 1 instead.
    """

    hidden: int = 14
    batch: int = 13
    step: float = 0.2
    networks: int = 8
    epochs: int = 200
    patience: int = 15
    random_state: int = 0
    centred: bool = False

    def _fit(self, X: Floats, y: Floats) -> None:
        self.networks_ = self.train(X, y, [np.arange(len(y))] * self.networks)

    def _decision_function(self, X: Floats) -> Floats:
        return self.networks_.log_odds(X, np.arange(self.networks)).mean(axis=0)

    def out_of_fold_scores(
        self, X: Floats, y: Floats, folds: Ints, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """A row for each setting. All the folds' networks train in one stack."""
        scores = np.empty((len(grid), len(y)))
        for row, setting in zip(scores, grid, strict=True):
            model = clone(self).set_params(**setting)
            without = np.repeat(np.unique(folds), model.networks)
            trained = model.train(X, y, [np.flatnonzero(folds != fold) for fold in without])
            for fold in np.unique(folds):
                held = folds == fold
                row[held] = trained.log_odds(X[held], np.flatnonzero(without == fold)).mean(axis=0)
        return scores

    def train(self, X: Floats, y: Floats, pools: Sequence[Ints], steps: Floats | None = None) -> Networks:
        """A network for each pool of rows, with its own step if `steps` are given."""
        rng = np.random.default_rng(self.random_state)
        low, span = (X.mean(axis=0), X.std(axis=0)) if self.centred else (X.min(axis=0), np.ptp(X, axis=0))
        span[np.ptp(X, axis=0) == 0] = 1
        inputs, target = with_constant((X - low) / span, np.float32), np.asarray(y, np.float32)
        own_steps = np.full(len(pools), self.step if steps is None else steps, np.float32)
        split = validation_split(y, pools, VALIDATION_SHARE, rng)
        stack = Stack.random(len(pools), (X.shape[1], self.hidden, 2), "sigmoid", rng)

        stopping, active = EarlyStopping(stack, self.patience), np.arange(len(pools))
        for _ in range(self.epochs):
            order = rng.permutation(split.training[active], axis=1)
            step = own_steps[active]
            for start in range(0, order.shape[1], self.batch):
                rows = order[:, start : start + self.batch]
                gradient_step(stack, inputs.take(rows, axis=0), target.take(rows), step)
            validation = split.validation[active]
            error = ((_output(stack, inputs, validation) - target.take(validation)) ** 2).mean(axis=1)
            going = stopping.should_continue(active, stack, error)
            if not going.any():
                break
            active, stack = active[going], stack.take(going)
        converged = stopping.error < target[split.validation].var(axis=1)
        output = _output(stopping.best, inputs, split.validation).astype(float)
        return Networks(stopping.best, low, span, split, output, converged)
