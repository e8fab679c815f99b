"""Filling a woman's gaps from her other values and from the training women.

No gap is filled from the other women being scored.
"""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import expit

from gravida.arrays import Flags, Floats, Ints
from gravida.estimators.base import Transformer
from gravida.estimators.preprocessing.chained_equations import impute
from gravida.estimators.preprocessing.standardiser import Standardiser
from gravida.metrics.logistic import fit_logistic, with_intercept

# A random sample of this many keeps the time linear in the size of the cohort.
MOST_DONORS = 2000
NEAREST = 5
RIDGE = 1.0
ROWS_AT_ONCE = 2000
SETTLING_ROUNDS = 10
# Matrix products differ in their last digits between one row and many, which must not break a tie.
DECIMALS = 7


class Imputer(Transformer, ABC):
    """A variable's columns are filled together, so a category always gets exactly one level. Each gap is
    filled from what she does have, never from another filled gap."""

    variable_of_column: Ints | None = None
    is_number: Flags | None = None
    """For each variable. By default each column is a number of its own."""
    random_state: int = 0

    def _fit(self, X: Floats) -> None:
        self.standardiser_ = Standardiser(self.variable_of_column).fit(X)
        self.women_ = X[np.random.default_rng(self.random_state).permutation(len(X))]

    def _transform(self, X: Floats) -> Floats:
        """A variable that no training woman had stays a gap."""
        filled, variables = X.copy(), self.standardiser_.variables_
        for variable in np.unique(variables[np.isnan(X).any(axis=0)]):
            columns = variables == variable
            lacking = np.isnan(X[:, columns.argmax()])
            donors = self.women_[np.flatnonzero(~np.isnan(self.women_[:, columns.argmax()]))[:MOST_DONORS]]
            if len(donors):
                others = np.where(columns, 0.0, self.standardiser_._transform(donors))
                is_number = self.is_number is None or self.is_number[variable]
                values = self._estimate(X[lacking], others, donors[:, columns], is_number)
                filled[np.ix_(lacking, columns)] = values if is_number else _likeliest(values)
        return filled

    @abstractmethod
    def _estimate(self, women: Floats, donors: Floats, values: Floats, is_number: bool) -> Floats:
        """The women's value, or each level's chance, from the donors' standardised others and `values`."""


class MeanMatchingImputer(Imputer):
    """Predictive mean matching (Little, J Bus Econ Stat 1988;6:287): the real value of one of the five
    donors whose predicted value is nearest to hers. Her own values seed the draw."""

    def _estimate(self, women: Floats, donors: Floats, values: Floats, is_number: bool) -> Floats:
        known = self.standardiser_._transform(women)
        slopes = _linear_fit(donors, (values - values.mean(axis=0)) / (values.std() or 1.0))[1:]
        count = min(NEAREST, len(donors))
        tree = KDTree((donors @ slopes).round(DECIMALS))
        _, nearest = tree.query((known @ slopes).round(DECIMALS), k=range(1, count + 1))
        draw = pd.util.hash_pandas_object(pd.DataFrame(known.astype(np.float32)), index=False) % count
        return values[nearest[np.arange(len(women)), draw.to_numpy(dtype=int)]]


class NearestNeighbourImputer(Imputer):
    """The mean, or the commonest level, of the five donors most like her in the variables that she has."""

    def _estimate(self, women: Floats, donors: Floats, values: Floats, is_number: bool) -> Floats:
        count, means = min(NEAREST, len(donors)), []
        for some in np.split(women, range(ROWS_AT_ONCE, len(women), ROWS_AT_ONCE)):
            # The squared distance, less her own squares, which are the same for every donor.
            distance = ~np.isnan(some) @ (donors**2).T - 2 * self.standardiser_._transform(some) @ donors.T
            nearest = np.argpartition(distance.round(DECIMALS), count - 1, axis=1)[:, :count]
            means.append(values[nearest].mean(axis=1))
        return np.vstack(means)


class RegressionImputer(Imputer):
    """Linear regression for a number, kept within the donors' range; logistic for each level of the rest."""

    def _estimate(self, women: Floats, donors: Floats, values: Floats, is_number: bool) -> Floats:
        known = with_intercept(self.standardiser_._transform(women))
        if is_number:
            return np.clip(known @ _linear_fit(donors, values), values.min(), values.max())
        fits = [fit_logistic(with_intercept(donors), level, penalty=RIDGE) for level in values.T]
        return expit(known @ np.column_stack([fit.coefficients for fit in fits])).round(DECIMALS)


class ChainedImputer(Transformer):
    """For a woman whose outcome is not known yet: the expected value of each gap, given all that she has.

    Her gaps are predicted from one another in turn until they settle. Unlike in the other imputers, a level
    gets its chance. Nothing is drawn, so she gets the same values every time.
    """

    variable_of_column: Ints | None = None
    random_state: int = 0

    def _fit(self, X: Floats) -> None:
        self.standardiser_ = standardiser = Standardiser(self.variable_of_column).fit(X)
        variables, rng = standardiser.variables_, np.random.default_rng(self.random_state)
        # A large cohort needs no second copy to settle its means and covariances.
        copies = int(np.clip(MOST_DONORS // len(X), 1, 5))
        women = standardiser._transform(
            np.vstack([*impute(X, variables, np.empty((len(X), 0)), copies, rng)])
        )
        self.means_, self.limits_ = women.mean(axis=0), (women.min(axis=0), women.max(axis=0))
        centred = women - self.means_
        # Each variable's regression on all the others can be read from one inverse.
        inverse = np.linalg.inv(centred.T @ centred / copies + RIDGE * np.eye(X.shape[1]))
        self.slopes_ = np.eye(X.shape[1])
        for own in (np.flatnonzero(variables == variable) for variable in np.unique(variables)):
            self.slopes_[:, own] -= np.linalg.solve(inverse[np.ix_(own, own)], inverse[own]).T

    def _transform(self, X: Floats) -> Floats:
        standardiser, rows = self.standardiser_, np.isnan(X).any(axis=1)
        gaps, variables = np.isnan(X[rows]), standardiser.variables_
        state = np.where(gaps, 0.0, standardiser._transform(X[rows]) - self.means_)
        groups = (
            np.flatnonzero(variables == variable) for variable in np.unique(variables[gaps.any(axis=0)])
        )
        for own, lacking in [(own, np.flatnonzero(gaps[:, own[0]])) for own in groups] * SETTLING_ROUNDS:
            state[np.ix_(lacking, own)] = state[lacking] @ self.slopes_[:, own]
        expected = np.clip(state + self.means_, *self.limits_).round(DECIMALS)
        filled = X.copy()
        filled[rows] = np.where(gaps, standardiser.centre_ + standardiser.scale_ * expected, X[rows])
        return filled


IMPUTERS: dict[str, type[Imputer]] = {
    "mean-matching": MeanMatchingImputer,
    "nearest-neighbour": NearestNeighbourImputer,
    "regression": RegressionImputer,
}


def _linear_fit(X: Floats, values: Floats) -> Floats:
    design = with_intercept(X)
    ridge = np.diag(np.append(0.0, np.full(X.shape[1], RIDGE)))
    return np.asarray(np.linalg.solve(design.T @ design + ridge, design.T @ values), dtype=float)


def _likeliest(chances: Floats) -> Floats:
    levels = chances.shape[1]
    return chances.round() if levels == 1 else np.eye(levels)[chances.argmax(axis=1)]
