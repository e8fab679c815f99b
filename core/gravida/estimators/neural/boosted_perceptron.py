"""Small multilayer perceptrons, boosted."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from gravida.arrays import Flags, Floats
from gravida.estimators.base import WeightedClassifier
from gravida.estimators.fold_assignment import assign_folds
from gravida.estimators.neural.adam import Adam
from gravida.metrics.logistic import log_loss, with_intercept

PATIENCE = 10
LEARNING_RATE = 0.03


@dataclass(frozen=True, eq=False)
class Perceptron:
    """One hidden layer of tanh units. It reads a design whose first column is 1."""

    units: int
    parameters: Floats
    """The output's bias, the output's weights, then the hidden layer's."""

    def hidden(self, design: Floats) -> Floats:
        return np.tanh(design @ self.parameters[self.units + 1 :].reshape(-1, self.units))

    def output(self, hidden: Floats) -> Floats:
        return hidden @ self.parameters[1 : self.units + 1] + self.parameters[0]

    def log_odds(self, design: Floats) -> Floats:
        return self.output(self.hidden(design))

    def gradient(self, design: Floats, y: Floats, weights: Floats) -> Floats:
        """Of the weighted log loss."""
        hidden = self.hidden(design)
        error = weights * (expit(self.output(hidden)) - y)
        inner = design.T @ (error[:, None] * (1 - hidden**2)) * self.parameters[1 : self.units + 1]
        return np.concatenate([[error.sum()], error @ hidden, inner.ravel()])


class BoostedPerceptron(WeightedClassifier):
    """Real AdaBoost (Friedman, Hastie and Tibshirani, Annals of Statistics 2000;28:337): the components'
    log-odds add up, and each attends most to the women whom those before it got wrong.

    Each learns from the same 70% of women, and keeps the epoch that did best on the other 30%.
    """

    components: int = 10
    epochs: int = 250
    random_state: int = 0

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        self.centre_, self.scale_ = X.mean(axis=0), np.sqrt(X.var(axis=0).mean()) or 1.0
        design, rng = self._design(X), np.random.default_rng(self.random_state)
        validation = assign_folds(y, None, 10, rng) % 3 == 1
        self.perceptrons_ = []
        for _ in range(self.components):
            weights = weights / weights.sum()
            self.perceptrons_.append(self._train(design, y, weights, validation, rng))
            weights = weights * np.exp((0.5 - y) * self.perceptrons_[-1].log_odds(design))

    def _decision_function(self, X: Floats) -> Floats:
        design = self._design(X)
        return np.sum([perceptron.log_odds(design) for perceptron in self.perceptrons_], axis=0)

    def _design(self, X: Floats) -> Floats:
        return with_intercept((X - self.centre_) / self.scale_)

    def _train(
        self, design: Floats, y: Floats, weights: Floats, validation: Flags, rng: np.random.Generator
    ) -> Perceptron:
        """By Adam on all the women at once, from a start that gives everyone the same odds."""
        inputs = design.shape[1]
        units = max(3, round(np.sqrt(inputs)))
        hidden = rng.normal(0, 0.5 / np.sqrt(inputs), inputs * units)
        best = current = Perceptron(units, np.hstack([logit(weights @ y), np.zeros(units), hidden]))
        training = design[~validation], y[~validation], weights[~validation]
        design, y, weights = design[validation], y[validation], weights[validation]
        least_loss, best_epoch = log_loss(y, best.log_odds(design), weights), 0
        adam = Adam(len(current.parameters), LEARNING_RATE, algorithm_1=True)
        for epoch in range(1, self.epochs + 1):
            current = Perceptron(units, current.parameters - adam.step(current.gradient(*training)))
            # A gain of under one part in ten thousand is not worth waiting for.
            if (loss := log_loss(y, current.log_odds(design), weights)) < least_loss * (1 - 1e-4):
                best, least_loss, best_epoch = current, loss, epoch
            elif epoch - best_epoch >= PATIENCE:
                break
        return best
