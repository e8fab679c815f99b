"""Reading new women as a model with these variables would, with no model fitted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.clinical import predictors
from gravida.clinical.note_wording import in_words
from gravida.clinical.visits import read_visits
from gravida.cohorts.cohort import Cohort
from gravida.matching.columns import match_columns, require_answers
from gravida.matching.tables import list_of_one
from gravida.reading.choices import ReadingChoices


@dataclass
class Women:
    values: pd.DataFrame
    usable: np.ndarray
    problems: tuple


def cohort_with(variables):
    """Its values span every scale, so that none is in doubt."""
    values = pd.DataFrame({variable.name: [-1e9, 1e9] for variable in variables})
    return Cohort("invented", tuple(variables), values, "outcome", "yes", np.array([0.0, 1.0]))


def read_women(table, variables, ask=True):
    matching = match_columns(table, cohort_with(variables))
    require_answers(matching.model_questions if ask else ())
    women = predictors.read_women(matching, read_visits(matching), variables)
    return Women(women.values, ~women.unreadable.noted, tuple(women.unreadable.worded(in_words)))


def read_woman(answers, variables):
    return read_women(list_of_one(answers, ReadingChoices()), variables, ask=False)
