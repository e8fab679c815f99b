"""The patient-similarity network as it is drawn: who is in it, who is linked, and where each one sits."""

from dataclasses import dataclass
from functools import cached_property
from textwrap import wrap

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from gravida.arrays import Flags, Floats, Ints
from gravida.assessment.layout import Places, lay_out
from gravida.assessment.likeness import Likeness, equal_likeness, fitted_likeness
from gravida.assessment.neighbourhoods import Neighbourhood, Neighbourhoods, find_neighbourhoods
from gravida.assessment.territories import Territory, draw_map
from gravida.cohorts.cohort import Cohort
from gravida.models.encoding import content_order
from gravida.models.fitting import FittedModel
from gravida.progress import Progress, no_progress, stage
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.variables.variable import Variable

MOST_DRAWN = 1500
LEAST_AFFECTED_SHARE = 0.05
LINKS = 3
LAYOUT_NEIGHBOURS = 10
# In standard deviations: enough to settle ties by lot, and too little to change anything else.
JITTER = 1e-5
# A name on the map: the letters in a line, and the room that a letter and a line take.
LINE_LETTERS = 25
LETTER_WIDTH, LINE_HEIGHT = 6.4, 15


@dataclass(frozen=True, eq=False)
class PatientNetwork:
    cohort: Cohort
    likeness: Likeness
    neighbourhoods: Neighbourhoods
    territories: tuple[Territory, ...]
    """One for each neighbourhood."""
    points: Floats
    """Where each woman of the cohort stands when her likeness is measured."""
    positions: Ints
    """Of the women who are drawn, in the cohort. Each is a node."""
    places: Places
    """By node."""
    links: Ints
    """Pairs of nodes."""
    over_sampled: bool
    """Whether affected women have more than their share of the nodes."""

    @cached_property
    def homes(self) -> Ints:
        """The neighbourhood of each woman of the cohort."""
        return self.neighbourhoods.of(self.cohort.values)

    @cached_property
    def weights(self) -> dict[Variable, float]:
        return self.likeness.by_variable(self.cohort.values)

    def distances(self, values: pd.DataFrame) -> Floats:
        """From one woman to each of the cohort."""
        return cdist(self.likeness.positions(values), self.points)[0]


def network_inputs(analysis: Analysis) -> tuple[Cohort, FittedModel | None]:
    """The women, and the network that has learned their likeness. Neither depends on the chosen model."""
    models = [validated.model for validated in analysis.models.values()]
    return models[0].candidates, next((m for m in models if m.neighbours_share is not None), None)


def patient_network(
    cohort: Cohort, model: FittedModel | None = None, most: int = MOST_DRAWN, progress: Progress = no_progress
) -> PatientNetwork:
    """By the distance that `model` has learned, or else with every predictor counting alike."""
    progress(0)
    rng, order = np.random.default_rng(0), content_order(cohort)
    likeness = fitted_likeness(model) if model else equal_likeness(cohort.take(order))
    neighbourhoods = find_neighbourhoods(cohort, model is not None, order)
    fair_share = round(most * cohort.events / len(cohort))
    affected = max(fair_share, min(cohort.events, round(most * LEAST_AFFECTED_SHARE)))
    sampled = len(cohort) > most
    positions = _sample(cohort, rng.permutation(order), most, affected) if sampled else order
    points = likeness.positions(cohort.values)
    drawn = points[positions] + rng.normal(scale=JITTER, size=(len(positions), points.shape[1]))
    neighbours = _nearest(drawn)
    places, territories = draw_map(
        lay_out(drawn, neighbours, rng, stage(progress, 0.2, 0.7)),
        neighbours,
        neighbourhoods.of(cohort.values.iloc[positions]),
        [one.path for one in neighbourhoods.each],
        [_label_size(one) for one in neighbourhoods.each],
        stage(progress, 0.7, 1),
    )
    links, over_sampled = _pairs(neighbours[:, :LINKS]), sampled and affected > fair_share
    return PatientNetwork(
        cohort, likeness, neighbourhoods, territories, points, positions, places, links, over_sampled
    )


def name_lines(neighbourhood: Neighbourhood) -> list[str]:
    """Its name as the map has room for it."""
    parts = neighbourhood.name
    return [line for part in parts for line in wrap(part, LINE_LETTERS, max_lines=3, placeholder="…")]


def in_first_test(validated: ValidatedModel) -> Flags:
    """For each woman of the cohort: whether she was tested in the first fold, a split by date's only one."""
    tested = np.zeros(len(validated.model.cohort), dtype=bool)
    tested[validated.held_out.rows] = validated.held_out.folds[0] == 0
    return tested


def _label_size(neighbourhood: Neighbourhood) -> complex:
    """With a line for its share affected."""
    lines = name_lines(neighbourhood)
    return complex(LETTER_WIDTH * max([16, *map(len, lines)]) + 10, LINE_HEIGHT * (len(lines) + 1) + 14)


def _sample(cohort: Cohort, shuffled: Ints, size: int, affected: int) -> Ints:
    is_case = cohort.outcome[shuffled] == 1
    return np.append(shuffled[is_case][:affected], shuffled[~is_case][: size - affected])


def _nearest(points: Floats) -> Ints:
    count = min(LAYOUT_NEIGHBOURS, len(points) - 1)
    return NearestNeighbors(n_neighbors=count).fit(points).kneighbors(return_distance=False)


def _pairs(neighbours: Ints) -> Ints:
    """Each link once, as a row of two nodes."""
    own = np.repeat(np.arange(len(neighbours)), neighbours.shape[1])
    return np.unique(np.sort(np.c_[own, neighbours.ravel()], axis=1), axis=0)
