"""What the network shows, in sentences and in a table of women."""

import numpy as np
import pandas as pd

from gravida.arrays import Floats, Ints
from gravida.assessment.network import LINKS, PatientNetwork
from gravida.assessment.similar import SimilarWomen
from gravida.models.splits import CentreSplit, CrossValidation, DateSplit
from gravida.reporting.wording import UNDEFINED, four_figures, percent
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable

OUTCOMES = ("Affected", "Unaffected", "Lost to follow-up")
TRIANGLES = {
    CrossValidation: "Cross-validation tests every woman in turn: the triangles are the first fold of the "
    "first repeat.",
    DateSplit: "The triangles are the later women, on whom the model was tested.",
    CentreSplit: "Each centre is tested in turn: the triangles are the women of the first.",
}


def outcome_codes(outcome: Floats) -> Ints:
    """Positions in `OUTCOMES`."""
    return np.select([outcome == 1, outcome == 0], [0, 1], 2)


def network_verdict(network: PatientNetwork) -> str:
    """Whether cases sit together. An over-sampled share is no risk, so it is not quoted."""
    if not (found := network.clustering):
        return "Too few of the women drawn have a known outcome to say whether cases sit together."
    among = "Among the women drawn, an" if len(network.positions) < len(network.cohort) else "An"
    shares = f" ({percent(found.around_affected)} against {percent(found.around_unaffected)})"
    shares = "" if network.over_sampled else shares
    if found.p_value > 0.025:
        how = "not clearly likelier to be affected than"
    elif found.around_affected > 20 * found.around_unaffected:
        how = "over 20 times as likely to be affected as"
    else:
        how = f"{found.around_affected / found.around_unaffected:.1f} times as likely to be affected as"
    return f"{among} affected woman’s neighbours are {how} an unaffected woman’s{shares}."


def describe_drawn(network: PatientNetwork) -> str:
    cohort, drawn = network.cohort, len(network.positions)
    links = f"Only each woman’s {LINKS} strongest links are drawn."
    if drawn == len(cohort):
        return f"All {drawn:,} women are shown. {links}"
    sample = (
        f"A random sample of {drawn:,} of the {len(cohort):,} women is shown, and neighbours are from it."
    )
    if network.over_sampled:
        affected = int((network.outcome == 1).sum())
        sample += (
            f" Affected women are over-sampled, so that they can be seen: {percent(affected / drawn)} "
            f"of those drawn, against {percent(cohort.events / len(cohort))} of the cohort."
        )
    return f"{sample} {links}"


def describe_marks(validated: ValidatedModel, mark_test: bool) -> str:
    test = f" {TRIANGLES[type(validated.split)]} Women lost to follow-up are never tested."
    return (
        "Each risk was estimated without knowing that woman’s outcome, and she is flagged from "
        f"{percent(validated.operating_point.threshold)}.{test if mark_test else ''}"
    )


def describe_similar(similar: SimilarWomen) -> str:
    unknown = f", {similar.unknown} lost to follow-up" if similar.unknown else ""
    return (
        f"Her {len(similar.positions)} most similar women: "
        f"{similar.affected} affected, {similar.unaffected} unaffected{unknown}."
    )


def women_table(validated: ValidatedModel, positions: Ints) -> pd.DataFrame:
    """A column for each of these women, under her row number in the file."""
    women, risk = validated.model.cohort.take(positions), validated.cohort_risk[positions]
    lines = [
        ["Outcome", *(OUTCOMES[code] for code in outcome_codes(women.outcome))],
        ["Risk", *map(percent, risk)],
        ["Flagged", *np.where(risk >= validated.operating_point.threshold, "Yes", "No")],
        *([v.name, *(_written(value, v) for value in women.values[v.name])] for v in women.variables),
    ]
    return pd.DataFrame(lines, columns=[women.numbered_by.capitalize(), *map(str, women.values.index)])


def _written(value: float | str, variable: Variable) -> str:
    if pd.isna(value):
        return UNDEFINED
    if variable.kind == "binary":
        return "Yes" if value else "No"
    return four_figures(float(value)) if variable.kind == "number" else str(value)
