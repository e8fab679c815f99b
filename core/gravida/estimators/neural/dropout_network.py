"""Alqahtani's network: rectified layers with dropout, trained by Adam."""

import numpy as np
from scipy.special import logit

from gravida.arrays import Floats
from gravida.estimators.base import WeightedClassifier
from gravida.estimators.neural.adam import Adam
from gravida.estimators.neural.early_stopping import EarlyStopping, validation_split
from gravida.estimators.neural.network_stack import Stack, Values, sigmoid, with_constant

VALIDATION_SHARE = 0.15
# A small cohort gets small batches, or its epochs would be too few steps for the patience.
LEAST_BATCHES = 16
LARGEST_BATCH = 256


class DropoutNetwork(WeightedClassifier):
    """Minimises the weighted log-loss, and stops when that of a part set aside no longer falls."""

    hidden: tuple[int, ...] = (50, 25, 15)
    dropout: float = 0.2
    learning_rate: float = 0.001
    epochs: int = 200
    patience: int = 10
    random_state: int = 0

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        rng = np.random.default_rng(self.random_state)
        inputs, target = with_constant(X, np.float32), np.asarray(y, np.float32)[:, None]
        weight = (weights / weights.mean()).astype(np.float32)[:, None]
        split = validation_split(y, [np.arange(len(y))], VALIDATION_SHARE, rng)
        training, validation = split.training[0], split.validation[0]
        batches = max(min(LEAST_BATCHES, len(training)), len(training) // LARGEST_BATCH)

        stack = Stack.random(1, (X.shape[1], *self.hidden, 1), "relu", rng)
        stack.layers[-1][0, -1] = logit(np.average(target, weights=weight))
        ends = np.cumsum([layer.size for layer in stack.layers])
        adam, stopping = Adam(ends[-1], self.learning_rate, np.float32), EarlyStopping(stack, self.patience)
        for _ in range(self.epochs):
            for rows in np.array_split(rng.permutation(training), batches):
                forward = stack.forward(inputs.take(rows, axis=0), self._masks(len(rows), rng))
                slope = (sigmoid(forward.logits) - target[rows]) * weight[rows] / len(rows)
                move = adam.step(np.concatenate(stack.gradients(forward, slope), axis=None))
                for layer, end in zip(stack.layers, ends, strict=True):
                    layer -= move[end - layer.size : end].reshape(layer.shape)
            z = stack.forward(inputs[validation]).logits
            loss = (weight[validation] * (np.logaddexp(0, z) - target[validation] * z)).mean(axis=(1, 2))
            if not stopping.should_continue(np.arange(1), stack, loss).any():
                break
        self.stack_ = stopping.best

    def _decision_function(self, X: Floats) -> Floats:
        return np.asarray(self.stack_.forward(with_constant(X)).logits[0, :, 0], dtype=float)

    def _masks(self, women: int, rng: np.random.Generator) -> list[Values]:
        """Kept units are scaled up, so that scoring needs no mask. Raw bits are the cheapest draws."""
        masks = []
        for units in self.hidden:
            size = women * (units + 1)
            draws = rng.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
            kept = draws.reshape(women, -1) >= round(self.dropout * 2**16)
            masks.append(kept * np.float32(1 / (1 - self.dropout)))
        return masks
