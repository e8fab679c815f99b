"""Scoring one woman in a cohort of 1,404, against rebuilding the graph with her in it and inverting."""

import numpy as np
from scipy.spatial.distance import cdist

from gravida.cohorts.examples import EXAMPLES
from gravida.estimators.graph.classifier import read_out
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from tests.benchmarks.harness import Comparison, seconds


def run():
    cohort = EXAMPLES["hypertension"].cohort()
    setting = {"neighbours": None, "width": 1.0, "smoothing": 0.3, "readout": "share"}
    model = fit(cohort, Recipe("graph-published", tuned=setting))
    her = cohort.values.iloc[[0]] + np.array([v.kind == "number" for v in cohort.variables])
    labels = np.vstack([np.column_stack([cohort.outcome == 1, cohort.outcome == 0]), [0, 0]])
    women = [model.preparation(values) for values in (cohort.values, her)]

    def rebuild():
        everyone = np.vstack(women)
        weights = np.exp(-cdist(everyone, everyone) / model.estimator.sigma_**2)
        laplacian = np.diag(weights.sum(axis=1)) - weights
        spread = np.linalg.inv(np.eye(len(everyone)) + model.estimator.mu_ * laplacian)[-1:] @ labels
        return model.risk_map(read_out(spread, "share", cohort.prevalence))

    gap = np.abs(model.predict(her).risk - rebuild()).max()
    ours, baseline = seconds(lambda: model.predict(her), 30), seconds(rebuild)
    work = "One woman's risk among 1,404, by the network as published"
    return [Comparison(work, "rebuild and invert the graph", ours, baseline, 20, f"risks within {gap:.0e}")]
