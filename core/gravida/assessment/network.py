"""The patient-similarity network as it is drawn: who is in it, who is linked, and where each one sits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from gravida.arrays import Flags, Floats, Ints
from gravida.assessment.layout import Places, lay_out, lay_out_around
from gravida.assessment.similar import NEIGHBOURS, SimilarWomen, similar_women
from gravida.cohorts.cohort import Cohort
from gravida.estimators.preprocessing.standardiser import Standardiser
from gravida.models.encoding import content_order, encode, variable_of_column
from gravida.models.fitting import FittedModel
from gravida.progress import Progress, no_progress
from gravida.validation.analysis import ValidatedModel

MOST_DRAWN = 2500
LEAST_AFFECTED_SHARE = 0.05
LINKS = 3
LAYOUT_NEIGHBOURS = 10
# In standard deviations: enough to settle ties by lot, and too little to change anything else.
JITTER = 1e-5
SHUFFLES = 399


@dataclass(frozen=True)
class Clustering:
    """The share affected among the neighbours whose outcome is known."""

    around_affected: float
    around_unaffected: float
    p_value: float
    """One-sided, from shuffling the outcomes."""


@dataclass(frozen=True, eq=False)
class PatientNetwork:
    """Arrays have a row for each node: a woman who is drawn."""

    cohort: Cohort
    positions: Ints
    """In the cohort."""
    points: Floats
    neighbours: Ints
    """Each node's nearest nodes, the nearest first."""
    places: Places
    over_sampled: bool
    """Whether affected women have more than their share of the nodes."""

    @property
    def outcome(self) -> Floats:
        return self.cohort.outcome[self.positions]

    @property
    def row_numbers(self) -> Ints:
        return self.cohort.values.index.to_numpy()[self.positions]

    @property
    def names(self) -> list[str]:
        return [f"{self.cohort.numbered_by.capitalize()} {number}" for number in self.row_numbers]

    @property
    def links(self) -> Ints:
        return _pairs(self.neighbours[:, :LINKS])

    def similar_to(self, node: int) -> SimilarWomen:
        near = self.neighbours[node]
        distances = np.linalg.norm(self.points[near] - self.points[node], axis=1)
        return SimilarWomen(self.positions[near], distances, self.outcome[near])

    @cached_property
    def clustering(self) -> Clustering | None:
        """None for a sample that caught no unaffected woman, as when nearly all outcomes are unknown."""
        if not (self.outcome == 0).any():
            return None
        known = ~np.isnan(self.outcome)
        neighbours, affected = _nearest(self.points[known]), self.outcome[known] == 1
        rng = np.random.default_rng(0)
        observed, *by_chance = (
            labels[neighbours[labels]].mean()
            for labels in (affected, *(rng.permutation(affected) for _ in range(SHUFFLES)))
        )
        p_value = (1 + (np.array(by_chance) >= observed).sum()) / (1 + SHUFFLES)
        return Clustering(float(observed), float(affected[neighbours[~affected]].mean()), float(p_value))


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The women most like a new woman, who sits at 0."""

    similar: SimilarWomen
    places: Places
    links: Ints
    """Among them: from each to the one most like her."""


def patient_network(
    cohort: Cohort, most: int = MOST_DRAWN, progress: Progress = no_progress
) -> PatientNetwork:
    """In the graph model's space. It depends on neither the chosen model nor the order of the rows."""
    rng, order = np.random.default_rng(0), content_order(cohort)
    encoded = encode(cohort.values, cohort.variables)
    preparation = Standardiser(variable_of_column(cohort.variables)).fit(encoded[order])
    fair_share = round(most * cohort.events / len(cohort))
    affected = max(fair_share, min(cohort.events, round(most * LEAST_AFFECTED_SHARE)))
    sampled = len(cohort) > most
    positions = _sample(cohort, rng.permutation(order), most, affected) if sampled else order
    points = preparation.transform(encoded[positions])
    points += rng.normal(scale=JITTER, size=points.shape)
    neighbours = _nearest(points)
    places = lay_out(points, neighbours[:, :LAYOUT_NEIGHBOURS], rng, progress)
    return PatientNetwork(cohort, positions, points, neighbours, places, sampled and affected > fair_share)


def surroundings(model: FittedModel, values: pd.DataFrame) -> Surroundings:
    similar = similar_women(model, values)
    offsets = model.positions(model.cohort.values.iloc[similar.positions]) - model.positions(values)
    return Surroundings(similar, lay_out_around(offsets), _pairs(_nearest(offsets)[:, :1]))


def in_first_test(validated: ValidatedModel) -> Flags:
    """For each woman of the cohort: whether she was tested in the first fold, a split by date's only one."""
    tested = np.zeros(len(validated.model.cohort), dtype=bool)
    tested[validated.held_out.rows] = validated.held_out.folds[0] == 0
    return tested


def _sample(cohort: Cohort, shuffled: Ints, size: int, affected: int) -> Ints:
    is_case = cohort.outcome[shuffled] == 1
    return np.append(shuffled[is_case][:affected], shuffled[~is_case][: size - affected])


def _nearest(points: Floats) -> Ints:
    count = min(NEIGHBOURS, len(points) - 1)
    return NearestNeighbors(n_neighbors=count).fit(points).kneighbors(return_distance=False)


def _pairs(neighbours: Ints) -> Ints:
    """Each link once, as a row of two nodes."""
    own = np.repeat(np.arange(len(neighbours)), neighbours.shape[1])
    return np.unique(np.sort(np.c_[own, neighbours.ravel()], axis=1), axis=0)
