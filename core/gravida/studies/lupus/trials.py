"""The pieces of work in Ma's study. Each is small, so that progress is steady and a cancel is prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from gravida.arrays import Flags, Floats, Ints
from gravida.estimators.neural.early_stopping import validation_split
from gravida.estimators.neural.focused_network import VALIDATION_SHARE, FocusedNetwork
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import SENSITIVITY_WEIGHT, Confusion, count_flags
from gravida.metrics.discrimination import average_precision
from gravida.models.catalogue import model_kind
from gravida.models.recipe import Recipe
from gravida.models.training import raw_score, train
from gravida.studies.lupus.women import Women
from gravida.studies.measures import auroc_measures, count_measures, flag_measures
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
    merit: float
    chosen_on: RawOutputs
    untouched: RawOutputs


@dataclass(frozen=True, eq=False)
class TrialResult:
    networks: pd.DataFrame
    """A row a network: its setting, and how it did on its own validation women, with no shift."""
    finalist: Finalist


def try_networks(women: Women, trial: Trial) -> TrialResult:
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
    finalist = Finalist(
        float(merit[best]),
        RawOutputs(outcome[best], output[best], clusters(women.mothers, trained.split.validation[best])),
        RawOutputs(women.untouched_y, untouched, women.untouched_mothers),
    )
    return TrialResult(networks, finalist)


def winner(tried: Sequence[TrialResult]) -> Finalist:
    return max((part.finalist for part in tried), key=lambda finalist: finalist.merit)


def try_comparator(women: Women, recipe: Recipe) -> dict[str, float]:
    """Trained on as many women as a network is, and judged by its own rule on the untouched."""
    rng = np.random.default_rng(recipe.seed)
    rows = validation_split(women.y, [np.arange(len(women.y))], VALIDATION_SHARE, rng).training[0]
    estimator = train(recipe, UNRESTRAINED.get(recipe.kind, recipe.grid[-1]), women.X[rows], women.y[rows])
    X = women.untouched_X
    score, flagged = raw_score(estimator, X), estimator.predict(X) == 1
    return measures(women.untouched_y, score, flagged, women.untouched_mothers)


def measures(outcome: Floats, score: Floats, flagged: Flags, mothers: Ints | None) -> dict[str, float]:
    return {
        **auroc_measures(outcome, score, mothers),
        "average_precision": average_precision(outcome, score),
        **count_measures(count_flags(outcome, flagged), *COUNTED),
        **flag_measures(outcome, flagged, mothers),
    }


def measures_at(raw: RawOutputs, shift: float) -> dict[str, float]:
    return measures(raw.outcome, raw.output, raw.output >= 0.5 - shift, raw.mothers)
