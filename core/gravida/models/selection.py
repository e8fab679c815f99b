"""Choosing variables as Lee et al. (2022) do: four rankings, pooled, then backward elimination."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Ints
from gravida.cohorts.cohort import Cohort
from gravida.metrics.discrimination import auroc
from gravida.models.encoding import in_column_order, variable_of_column
from gravida.models.preparation import learn_preparation

POOLED = "Pooled"
EVERY_COUNT_UP_TO = 32


@dataclass(frozen=True, eq=False)
class Selection:
    ranks: pd.DataFrame
    """A row a variable, the best first: its rank by each method, and their geometric mean."""
    curve: pd.Series
    """By the number of variables kept, the graph model's AUROC on the women who ranked them."""

    @property
    def kept(self) -> list[str]:
        return list(self.ranks.index[: self.curve.idxmax()])


def pooled_ranks(cohort: Cohort, seed: int) -> pd.DataFrame:
    from gravida.estimators.preprocessing.ranking import rank_variables

    women = cohort.take(cohort.labelled)
    X = learn_preparation(women)(women.values)
    ranks = pd.DataFrame(
        rank_variables(X, women.outcome, variable_of_column(women.variables), seed),
        index=[variable.name for variable in in_column_order(women.variables)],
    )
    ranks[POOLED] = np.exp(np.log(ranks).mean(axis=1)).round(9)
    return ranks.sort_values(POOLED, kind="stable")


def select_variables(cohort: Cohort, folds: Ints, seed: int) -> Selection:
    from gravida.estimators.graph.classifier import GraphClassifier

    ranks = pooled_ranks(cohort, seed)

    def graph_auroc(count: int) -> float:
        women = cohort.only(ranks.index[:count])
        X = learn_preparation(women)(women.values)
        return auroc(women.outcome, GraphClassifier().out_of_fold_scores(X, women.outcome, folds, [{}])[0])

    counts = elimination_counts(len(ranks))
    return Selection(ranks, pd.Series(map(graph_auroc, counts), index=counts))


def elimination_counts(variables: int) -> list[int]:
    """Each count up to the paper's 32; beyond, about two for each doubling."""
    beyond = np.geomspace(
        EVERY_COUNT_UP_TO, variables, 2 + int(2 * np.log2(max(variables / EVERY_COUNT_UP_TO, 1)))
    )
    return sorted({min(count, variables) for count in (*range(1, EVERY_COUNT_UP_TO), *map(round, beyond))})
