"""Updating a larger model: its log-odds stand, and a small cohort learns shrunken corrections to them."""

from gravida.arrays import Floats
from gravida.estimators.base import Classifier
from gravida.metrics.logistic import fit_logistic, with_intercept


class OffsetLogistic(Classifier):
    """The last column is the larger model's log-odds. The penalty draws the others' coefficients to 0.

    It draws that column's to `slope`: 1 to trust the larger model, and 0 to take it as one more predictor.
    """

    penalty: float = 1.0
    slope: float = 1.0

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats) -> None:
        fitted = fit_logistic(with_intercept(X), y, offset=self.slope * X[:, -1], penalty=self.penalty)
        self.corrections_ = fitted.coefficients

    def _decision_function(self, X: Floats) -> Floats:
        return self.slope * X[:, -1] + with_intercept(X) @ self.corrections_
