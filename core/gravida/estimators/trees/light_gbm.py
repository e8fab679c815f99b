"""LightGBM's classifier, with a quicker way to try its settings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from lightgbm import Dataset, LGBMClassifier, train

from gravida.arrays import Floats

# Its scikit-learn interface keeps these for itself.
NOT_THE_BOOSTERS = ("n_estimators", "importance_type", "class_weight")


class LightGbm(LGBMClassifier):
    def scores_by_setting(
        self, X: Floats, y: Floats, new: Floats, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """The new women's log-odds from a fit with each setting, a row for each. They share their bins."""
        given = {k: v for k, v in self.get_params().items() if v is not None and k not in NOT_THE_BOOSTERS}
        options = given | {"objective": "binary"}
        binned = Dataset(X, y, params=options)
        boosters = (train(options | dict(setting), binned, self.n_estimators) for setting in grid)
        return np.array([booster.predict(new, raw_score=True, num_threads=1) for booster in boosters])
