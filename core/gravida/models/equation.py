"""A regression as an equation in its variables' own units: enough to use it, and no woman's row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.metrics.splines import spline_basis
from gravida.models.encoding import encode
from gravida.variables.variable import Variable


@dataclass(frozen=True)
class Term:
    """What one encoded column adds to the log-odds."""

    mean: float
    """It stands in for a gap."""
    coefficients: tuple[float, ...]
    """That of the value, and then those of its restricted cubic spline."""
    knots: tuple[float, ...] = ()

    def __call__(self, values: Floats) -> Floats:
        return basis(np.where(np.isnan(values), self.mean, values), self.knots) @ self.coefficients


@dataclass(frozen=True)
class Equation:
    variables: tuple[Variable, ...]
    intercept: float
    terms: tuple[Term, ...]
    """In the order of the encoded columns."""

    def log_odds(self, values: pd.DataFrame) -> Floats:
        columns = encode(values, self.variables).T
        return self.intercept + np.sum([t(column) for t, column in zip(self.terms, columns, strict=True)], 0)


def basis(values: Floats, knots: tuple[float, ...]) -> Floats:
    return np.column_stack([values, *(spline_basis(values, np.array(knots)) if knots else ())])
