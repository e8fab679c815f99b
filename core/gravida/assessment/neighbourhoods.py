"""Groups of similar women, each defined by a few values, and how many in each were affected.

A distance that was learned from outcomes gathers the affected even in noise. So half of the women teach
the distance by which the groups are found, and only the other half are counted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.assessment.conditions import Condition, Question, name_of, plainly, questions_about
from gravida.assessment.likeness import Likeness, equal_likeness, likeness_from
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.far_values import winsorised
from gravida.estimators.fold_assignment import assign_folds
from gravida.metrics.clusters import clusters, design_effect
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import share_affected
from gravida.models.splits import smaller_class

MOST_NEIGHBOURHOODS = 7
# Among the women who are counted, on average.
EVENTS_EACH = 5
LEAST_WOMEN = 20
LEAST_SHARE = 0.02
MOST_NAMED = 3
MOST_ASKED = 25
SAMPLE = 5000
# With fewer women, a share says too little to be quoted.
ENOUGH_COUNTED = 30
SHUFFLES = 9999

Path = tuple[Condition, ...]


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    path: Path
    women: int
    counted: int
    """Those whose outcome is known, and played no part in finding the neighbourhoods."""
    affected: int
    """Of the counted."""
    share: Estimate

    @property
    def name(self) -> list[str]:
        return name_of(self.path)

    @property
    def is_small(self) -> bool:
        return self.counted < ENOUGH_COUNTED


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    each: tuple[Neighbourhood, ...]
    """The most affected first."""
    counted: Flags
    """For each woman of the cohort."""
    p_value: float
    """Of shares that differ this much, were the outcomes shuffled."""

    @property
    def differ(self) -> bool:
        return self.p_value < 0.05

    def of(self, values: pd.DataFrame) -> Ints:
        """Each woman's, as a position in `each`."""
        return np.argmax([_meets(values, one.path) for one in self.each], axis=0)


def find_neighbourhoods(cohort: Cohort, learn: bool, order: Ints) -> Neighbourhoods:
    """Without `learn`, all predictors count alike and everyone is counted. `order` is `content_order`."""
    women = cohort.take(order)
    counted = women.labelled
    if learn and smaller_class(women) >= 2:
        teaching = assign_folds(women.outcome, women.mothers, 2, np.random.default_rng(0)) == 1
        likeness, counted = likeness_from(women, teaching), counted & ~teaching
    else:
        likeness = equal_likeness(women)
    events = min((women.outcome[counted] == outcome).sum() for outcome in (0, 1))
    paths = _divide(women, likeness, int(np.clip(events // EVENTS_EACH, 2, MOST_NEIGHBOURHOODS)))
    each = [_count(women, path, counted) for path in paths]
    each.sort(key=lambda one: -one.affected / max(one.counted, 1))
    effect = design_effect(women.outcome == 1, counted, clusters(women.mothers))
    return Neighbourhoods(tuple(each), counted[np.argsort(order)], _p_value(each, effect))


def _divide(cohort: Cohort, likeness: Likeness, most: int) -> list[Path]:
    """A tree that never sees an outcome: each question leaves the women on either side as alike as it can."""
    values = winsorised(cohort).values
    if len(values) > SAMPLE:
        values = values.sample(SAMPLE, random_state=0)
    points, least = likeness.positions(values), max(LEAST_WOMEN, LEAST_SHARE * len(values))
    weightiest = list(likeness.by_variable(values))[:MOST_ASKED]
    questions = [plainly(q, cohort.choices) for v in weightiest for q in questions_about(v, values)]
    answers = np.array([question.answers(values) for question in questions]).reshape(-1, len(values))

    def best(path: Path) -> tuple[float, Question | None]:
        here = _meets(values, path)
        yes, centred = answers[:, here], points[here] - points[here].mean(axis=0)
        sizes, women = yes.sum(axis=1), here.sum()
        gains = (((yes @ centred) ** 2).sum(axis=1) * women / np.maximum(sizes * (women - sizes), 1)).round(6)
        for at in np.argsort(-gains, kind="stable"):
            is_nameable = len(name_of((*path, (questions[at], True)))) <= MOST_NAMED
            if least <= sizes[at] <= women - least and is_nameable:
                return gains[at], questions[at]
        return 0.0, None

    leaves: dict[Path, tuple[float, Question | None]] = {(): best(())}
    while len(leaves) < most:
        path = max(leaves, key=lambda leaf: leaves[leaf][0])
        if (question := leaves[path][1]) is None:
            break
        del leaves[path]
        for answer in (False, True):
            leaves[*path, (question, answer)] = best((*path, (question, answer)))
    return list(leaves)


def _meets(values: pd.DataFrame, path: Path) -> Flags:
    meets = np.ones(len(values), dtype=bool)
    for question, answer in path:
        meets &= question.answers(values) == answer
    return meets


def _count(cohort: Cohort, path: Path, counted: Flags) -> Neighbourhood:
    here = _meets(cohort.values, path)
    outcome = cohort.outcome[here & counted]
    share = share_affected(outcome, clusters(cohort.mothers, here & counted))
    return Neighbourhood(path, int(here.sum()), len(outcome), int(outcome.sum()), share)


def _p_value(each: Sequence[Neighbourhood], effect: float) -> float:
    """Pearson's statistic against shuffles, since counts are small. `effect` is the design effect."""
    sizes, affected = np.array([(one.counted, one.affected) for one in each if one.counted]).T

    def unevenness(counts: Ints) -> Floats:
        return ((counts - sizes * affected.sum() / sizes.sum()) ** 2 / sizes).sum(axis=-1)

    shuffled = np.random.default_rng(0).multivariate_hypergeometric(sizes, affected.sum(), SHUFFLES)
    return float(1 + (unevenness(shuffled) >= unevenness(affected) / effect - 1e-9).sum()) / (1 + SHUFFLES)
