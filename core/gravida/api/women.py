"""Risks for new women."""

from collections.abc import Mapping

import pandas as pd

from gravida.api.tables import Data, read_table
from gravida.assessment import scoring
from gravida.checks import checked
from gravida.clinical import screening
from gravida.reading.table import Table
from gravida.validation.analysis import ValidatedModel


@checked
def assess(validated: ValidatedModel, answers: Mapping[str, object] | pd.Series) -> scoring.Assessment:
    """One woman, from her values as numbers or as typed. A value left out is a gap."""
    return scoring.assess(validated, dict(answers))


@checked
def score(validated: ValidatedModel, women: Data) -> pd.DataFrame:
    """A row a woman. `risk` and `flagged` are missing where no risk is given, and her `note` says why."""
    if not isinstance(women, Table | pd.DataFrame):
        women = read_table(women, choices=validated.model.cohort.choices.for_another_file())
    rows = scoring.score(validated, women)
    return rows.assign(flagged=rows["flagged"].map({"yes": True, "no": False}).astype("boolean"))


@checked
def screen(women: Data) -> pd.DataFrame:
    """Each woman's alerts, and what each published model says of her."""
    return screening.screen(read_table(women))
