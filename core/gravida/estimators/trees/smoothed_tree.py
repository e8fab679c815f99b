"""One decision tree whose small leaves claim no certainty."""

from scipy.special import logit
from sklearn.tree import DecisionTreeClassifier

from gravida.arrays import Floats
from gravida.estimators.base import WeightedClassifier

PRIOR_WOMEN = 10


class SmoothedTree(WeightedClassifier):
    """scikit-learn's tree and decision rule, with Cestnik's m-estimate (ECAI 1990) for its score.

    Unsmoothed, every leaf with no case would tie at a share of 0, whether it held five women or 500.
    """

    max_leaf_nodes: int | None = None
    min_samples_leaf: float = 1
    random_state: int | None = None

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        self.estimator_ = DecisionTreeClassifier(**self.get_params()).fit(X, y, weights)

    def _decision_function(self, X: Floats) -> Floats:
        share, women = self.estimator_.tree_.value[:, 0, 1], self.estimator_.tree_.n_node_samples
        smoothed = (women * share + PRIOR_WOMEN * share[0]) / (women + PRIOR_WOMEN)
        return logit(smoothed)[self.estimator_.apply(X)]

    def _predict(self, X: Floats) -> Floats:
        return self.estimator_.predict(X)
