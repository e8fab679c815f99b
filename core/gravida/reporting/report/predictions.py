"""The one file of a report that is patient data: each tested woman's outcome and risks."""

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.reading.csv_export import to_csv
from gravida.spec.results import Results
from gravida.validation.external import ExternalValidation

BEFORE = "{}_before_recalibration"


def predictions_csv(results: Results) -> str:
    """A row for each held-out woman in each repeat, then one for each woman of a second cohort."""
    frame = _held_out(results)
    if results.external:
        second = _second(results, results.external).rename(columns={"number": frame.columns[0]})
        frame = pd.concat([frame.assign(cohort="first"), second.assign(cohort="second")])
    frame = frame.astype({"repeat": "Int64", "fold": "Int64"})
    return to_csv(frame.assign(simulated="yes") if results.cohort.simulated else frame)


def _held_out(results: Results) -> pd.DataFrame:
    cohort, chosen, tested = results.cohort, results.chosen, results.chosen.held_out
    repeats, name = len(tested.risk), chosen.model.recipe.name
    columns: dict[str, np.ndarray] = {
        cohort.numbered_by.replace(" ", "_"): np.tile(cohort.values.index[tested.rows], repeats),
        "repeat": np.repeat(np.arange(1, repeats + 1), len(tested.rows)),
        "fold": tested.folds.ravel() + 1,
        "outcome": np.tile(tested.outcome.astype(int), repeats),
        **{
            screener.name: screener.held_out.risk.ravel() for screener in results.screeners if screener.fitted
        },
    }
    if results.is_recalibrated:
        # The report's threshold is for the recalibrated risks.
        columns |= {name: tested.risk.ravel(), BEFORE.format(name): columns[name]}
    for scores in results.scores:
        header = f"{scores.name} (comparator)" if scores.name in (*columns, "cohort") else scores.name
        columns[header] = np.tile(scores.sign * scores.values[tested.rows] + 0.0, repeats)
    return pd.DataFrame(columns)


def _second(results: Results, external: ExternalValidation) -> pd.DataFrame:
    tested, chosen = external.screener.held_out, results.chosen
    name = chosen.model.recipe.name
    risks: dict[str, Floats] = {name: tested.risk[0]}
    if results.is_recalibrated and chosen.adjustment:
        risks = {name: chosen.adjustment(external.unadjusted_risk), BEFORE.format(name): tested.risk[0]}
    women = {"number": external.cohort.values.index[tested.rows], "outcome": tested.outcome.astype(int)}
    return pd.DataFrame(women | risks)
