"""One decision tree whose small leaves claim no certainty."""

import numpy as np
from scipy.special import logit
from sklearn.tree import DecisionTreeClassifier

from gravida.arrays import Floats

PRIOR_WOMEN = 10


class SmoothedTree(DecisionTreeClassifier):
    """scikit-learn's tree and decision rule, with Cestnik's m-estimate (ECAI 1990) for its score.

    Unsmoothed, every leaf with no case would tie at a share of 0, whether it held five women or 500.
    """

    def decision_function(self, X: Floats) -> Floats:
        share, women = self.tree_.value[:, 0, 1], self.tree_.n_node_samples
        smoothed = (women * share + PRIOR_WOMEN * share[0]) / (women + PRIOR_WOMEN)
        return np.asarray(logit(smoothed)[self.apply(X)])
