"""The pieces of work in Ma's study. Each is small, so that progress is steady and a cancel is prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from gravida.arrays import Flags
from gravida.estimators.neural.early_stopping import validation_split
from gravida.estimators.neural.focused_network import VALIDATION_SHARE, FocusedNetwork
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import SENSITIVITY_WEIGHT, Confusion
from gravida.metrics.discrimination import average_precision
from gravida.models.catalogue import model_kind
from gravida.models.recipe import Recipe
from gravida.models.training import raw_score, train
from gravida.studies.lupus.women import Women
from gravida.studies.measures import measures
from gravida.studies.study import RawOutputs

COUNTED = ("sensitivity", "specificity", "accuracy", "f1", "mcc")
# The paper's "fine tree" and logistic regression are not held back; ours are, unless told.
UNRESTRAINED: dict[str, dict[str, float]] = {"tree": {"min_samples_leaf": 1}, "logistic": {"penalty": 0.01}}


@dataclass(frozen=True)
class Trial:
    """Networks of one shape that train together."""

    purpose: str
    kind: str
    hidden: int
    steps: tuple[float, ...]
    """One for each network."""
    seed: int


@dataclass(frozen=True, eq=False)
class Finalist:
    """The best network of a trial."""

    merit: float
    chosen_on: RawOutputs
    untouched: RawOutputs
    networks: pd.DataFrame
    """A row for each of the trial's: its setting, and how it did on its validation women, with no shift."""


def try_networks(women: Women, trial: Trial) -> Finalist:
    model: FocusedNetwork = model_kind(trial.kind).build({"hidden": trial.hidden}, trial.seed)
    everyone = [np.arange(len(women.y))] * len(trial.steps)
    trained = model.train(women.X, women.y, everyone, np.array(trial.steps))
    outcome, output = women.y[trained.split.validation], trained.validation_output
    affected, flagged = outcome == 1, output >= 0.5
    counts = Confusion(
        *((f & a).sum(axis=1) * 1.0 for f in (flagged, ~flagged) for a in (affected, ~affected))
    )
    # A network that did not converge can win only where none did.
    merit = counts.weighted_accuracy(SENSITIVITY_WEIGHT) + trained.converged
    best = merit.argmax()
    untouched = expit(trained.log_odds(women.untouched_X, np.array([best]))[0])
    networks = pd.DataFrame(
        {"step": trial.steps, "converged": trained.converged, "sensitivity": counts.sensitivity}
    ).assign(specificity=counts.specificity, purpose=trial.purpose, kind=trial.kind, hidden=trial.hidden)
    return Finalist(
        float(merit[best]),
        RawOutputs(outcome[best], output[best], clusters(women.mothers, trained.split.validation[best])),
        RawOutputs(women.untouched_y, untouched, women.untouched_mothers),
        networks,
    )


def winner(finalists: Sequence[Finalist]) -> Finalist:
    return max(finalists, key=lambda finalist: finalist.merit)


def try_comparator(women: Women, recipe: Recipe) -> dict[str, float]:
    """Trained on as many women as a network is, and judged by its own rule on the untouched."""
    rng = np.random.default_rng(recipe.seed)
    rows = validation_split(women.y, [np.arange(len(women.y))], VALIDATION_SHARE, rng).training[0]
    estimator = train(recipe, UNRESTRAINED.get(recipe.kind, recipe.grid[-1]), women.X[rows], women.y[rows])
    X = women.untouched_X
    score, flagged = raw_score(estimator, X), estimator.predict(X) == 1
    return _measures(RawOutputs(women.untouched_y, score, women.untouched_mothers), flagged)


def measures_at(raw: RawOutputs, shift: float) -> dict[str, float]:
    return _measures(raw, raw.output >= 0.5 - shift)


def _measures(raw: RawOutputs, flagged: Flags) -> dict[str, float]:
    area = average_precision(raw.outcome, raw.output)
    return measures(raw, flagged, *COUNTED) | {"average_precision": area}
