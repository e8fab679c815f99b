"""Adam (Kingma and Ba, ICLR 2015), with their decay rates."""

from typing import Any

import numpy as np


class Adam:
    """The paper has two forms. Its Algorithm 1 adds epsilon after correcting the bias, as PyTorch does.
    Its section 2 adds it before, as Keras and scikit-learn do."""

    def __init__(self, size: int, rate: float, dtype: Any = float, algorithm_1: bool = False) -> None:
        self.rate, self.algorithm_1, self.steps = rate, algorithm_1, 0
        self.mean, self.square = np.zeros((2, size), dtype)

    def step(self, gradient: np.ndarray) -> np.ndarray:
        """What to subtract from the parameters."""
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        correction = (1 - 0.999**self.steps) ** 0.5
        rate = self.rate * correction / (1 - 0.9**self.steps)
        return rate * self.mean / (np.sqrt(self.square) + (1e-8 * correction if self.algorithm_1 else 1e-8))
