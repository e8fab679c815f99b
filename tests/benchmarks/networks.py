"""1,000 of Ma's 29-14-2 networks as one stack, against a loop over scikit-learn's MLPClassifier.

Both train for the same epochs, on the same 234 women a network, in batches of 13. The baseline has neither
the varying rate nor squared error, so the networks agree only in how well they rank new women.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from gravida.cohorts.simulated.registry import simulate
from gravida.estimators.neural.focused_network import FocusedNetwork
from gravida.metrics.discrimination import auroc
from gravida.reading.table import read_table
from gravida.studies.lupus.women import papers_cohort, set_apart
from tests.benchmarks.harness import Comparison, seconds

NETWORKS, TIMED, EPOCHS = 1000, 20, 30


def run():
    women = set_apart(papers_cohort(read_table(simulate("lupus", 10_000).women)), 338, seed=0)
    model = FocusedNetwork(epochs=EPOCHS, patience=EPOCHS)

    def stack():
        return model.train(women.X, women.y, [np.arange(338)] * NETWORKS)

    trained = stack()
    X, new = ((part - trained.low) / trained.span for part in (women.X, women.untouched_X))

    def loop():
        settings = {"solver": "sgd", "learning_rate_init": 1, "momentum": 0, "alpha": 0, "batch_size": 13}
        settings |= {"max_iter": EPOCHS, "n_iter_no_change": EPOCHS}
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return [
                MLPClassifier((14,), "logistic", random_state=seed, **settings).fit(X[rows], women.y[rows])
                for seed, rows in enumerate(trained.split.training[:TIMED])
            ]

    scores = (
        trained.log_odds(women.untouched_X, np.arange(TIMED)),
        [n.predict_proba(new)[:, 1] for n in loop()],
    )
    ours, theirs = (np.mean([auroc(women.untouched_y, score) for score in side]) for side in scores)
    return [
        Comparison(
            f"{NETWORKS:,} focused networks, {EPOCHS} epochs",
            f"a loop over MLPClassifier ({TIMED} timed, and scaled)",
            seconds(stack, 3),
            seconds(loop, 3) * NETWORKS / TIMED,
            50,
            f"mean AUROC in new women {ours:.3f} against {theirs:.3f}",
        )
    ]
