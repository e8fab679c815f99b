"""One woman on the network, among the women of the whole cohort who are most like her."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from gravida.arrays import Floats, Ints
from gravida.assessment.layout import Places
from gravida.assessment.network import PatientNetwork
from gravida.assessment.scoring import Assessment, score_women
from gravida.assessment.similar import SimilarWomen, nearest_women
from gravida.clinical.predictors import read_women
from gravida.clinical.worst_readings import triage
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.matching.columns import match_columns
from gravida.matching.tables import list_of_one
from gravida.reading.table import Table
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable

# A woman who is not drawn stands this far from the most similar one who is.
BESIDE = 7 + 5j


@dataclass(frozen=True, eq=False)
class Placed:
    values: pd.DataFrame
    """In one row."""
    position: int | None
    """In the cohort, unless she is new."""
    home: int | None
    """Her neighbourhood, unless she is new and lacks a value that defines it."""
    similar: SimilarWomen
    place: complex
    places: Places
    """Of the similar women."""


def look_up(network: PatientNetwork, typed: str) -> Placed:
    """By her number, whether or not she is drawn."""
    cohort, digits = network.cohort, re.fullmatch(r"\D*(\d[\d, ]{0,14})", typed.strip())
    numbers = cohort.values.index.to_numpy()
    found = np.flatnonzero(numbers == (int(re.sub(r"\D", "", digits[1])) if digits else -1))
    if not len(found):
        raise InputError(
            f"No woman in this cohort has that number. Theirs run from {numbers.min():,} to "
            f"{numbers.max():,}, less any who were excluded."
        )
    return _place(network, cohort.values.iloc[found[:1]], int(found[0]))


def typed_woman(answers: Mapping[str, object], cohort: Cohort) -> Table:
    """As the page shows its women: her parity is of earlier births, however the file counted."""
    choices = cohort.choices.for_another_file()
    for name in [name for name in answers if choices.column(name).from_one]:
        choices = choices.with_column(name, from_one=False)
    return list_of_one(answers, choices)


def place_new(
    network: PatientNetwork, validated: ValidatedModel, her: Table
) -> tuple[Assessment, Placed | None]:
    """`her` is a list of one. A woman to whom the model gives no risk is given no place."""
    assessment = score_women(validated, match_columns(her, validated.model.cohort)).first()
    if assessment.risk is None:
        return assessment, None
    # The network may use predictors that this model has dropped.
    matching = match_columns(her, network.cohort)
    values = read_women(matching, triage(matching).as_read, network.cohort.variables).values
    return assessment, _place(network, values.assign(**dict(assessment.values.items())), None)


def asked_of_her(network: PatientNetwork, cohort: Cohort) -> list[Variable]:
    """The predictors of a model's `cohort`, what defines a neighbourhood, and what excluded women."""
    defining = (question.variable for one in network.neighbourhoods.each for question, _ in one.path)
    excluding = (step.variable for step in reversed(cohort.excluded) if step.variable)
    return list({v.name: v for v in (*cohort.variables, *defining, *excluding)}.values())


def _place(network: PatientNetwork, values: pd.DataFrame, position: int | None) -> Placed:
    distances, home = network.distances(values), int(network.neighbourhoods.of(values)[0])
    if position is not None:
        distances[position] = np.inf
    similar = nearest_women(network.cohort, distances)
    place, *places = _places(
        network,
        np.append(-1 if position is None else position, similar.positions),
        np.vstack([network.likeness.positions(values), network.points[similar.positions]]),
        np.append(home, network.homes[similar.positions]),
    )
    defining = [question.variable.name for question, _ in network.neighbourhoods.each[home].path]
    is_known = position is not None or values[defining].notna().to_numpy().all()
    return Placed(values, position, home if is_known else None, similar, place, np.array(places))


def _places(network: PatientNetwork, positions: Ints, points: Floats, homes: Ints) -> list[complex]:
    """A woman who is not drawn stands beside the most similar of her neighbourhood who is still alone."""
    distances = cdist(points, network.points[network.positions])
    far = distances.max() + 1
    distances += far * (homes[:, None] != network.homes[network.positions])
    places = []
    for position, away in zip(positions, distances, strict=True):
        if len(own := np.flatnonzero(network.positions == position)):
            places.append(network.places[own[0]])
        else:
            host = away.argmin()
            places.append(network.places[host] + BESIDE)
            distances[:, host] += far
    return places
