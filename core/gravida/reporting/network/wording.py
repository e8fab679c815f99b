"""What the network shows, in sentences and tables."""

from dataclasses import astuple, dataclass
from string import ascii_uppercase

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from gravida.arrays import Floats, Ints
from gravida.assessment.conditions import definition_of, short_name
from gravida.assessment.neighbourhoods import ENOUGH_COUNTED, Neighbourhood
from gravida.assessment.network import LINKS, PatientNetwork, name_lines
from gravida.assessment.placing import Placed
from gravida.assessment.scoring import Assessment
from gravida.assessment.similar import SimilarWomen
from gravida.metrics.estimate import Estimate
from gravida.reporting.wording import UNDEFINED, four_figures, limits, percent, whole_percent
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable

OUTCOMES = ("Affected", "Unaffected", "Lost to follow-up")
FEW_AFFECTED = 100
SMALL = f"With fewer than {ENOUGH_COUNTED} women counted, a share is not quoted."


@dataclass(frozen=True, eq=False)
class Described:
    """A neighbourhood in words."""

    neighbourhood: Neighbourhood
    letter: str
    share: Estimate
    """At any stated prevalence."""

    @property
    def name(self) -> str:
        return ", ".join(self.neighbourhood.name)

    @property
    def definition(self) -> str:
        return "; ".join(definition_of(self.neighbourhood.path))

    @property
    def count(self) -> str:
        return f"{self.neighbourhood.affected:,} of {self.neighbourhood.counted:,}"

    @property
    def rate(self) -> str:
        return self.count if self.neighbourhood.is_small else whole_percent(self.share.value)

    @property
    def interval(self) -> str:
        return limits(self.share, whole_percent) if self.neighbourhood.counted else UNDEFINED

    @property
    def lines(self) -> list[str]:
        """On the map."""
        return [*name_lines(self.neighbourhood), f"{self.letter} · {self.rate} affected"]


def described(network: PatientNetwork, validated: ValidatedModel) -> list[Described]:
    """Sampling by outcome shifts every group's odds alike, so a stated prevalence shifts them back."""
    shift = validated.adjustment.intercept if validated.adjustment and validated.stated_prevalence else 0.0
    return [
        Described(one, letter, Estimate(*expit(logit(astuple(one.share)) + shift).tolist()))
        for one, letter in zip(network.neighbourhoods.each, ascii_uppercase, strict=False)
    ]


def outcome_codes(outcome: Floats) -> Ints:
    """Positions in `OUTCOMES`."""
    return np.select([outcome == 1, outcome == 0], [0, 1], 2)


def network_verdict(network: PatientNetwork, validated: ValidatedModel) -> str:
    each = [one for one in described(network, validated) if one.neighbourhood.counted]
    if len(each) < 2:
        return "These women are too few, or too alike, to form neighbourhoods"
    if not network.neighbourhoods.differ:
        return "The neighbourhoods’ shares of affected women differ no more than by chance"
    highest, lowest = each[0], each[-1]
    if not (highest.neighbourhood.is_small or lowest.neighbourhood.is_small):
        return f"From {lowest.rate} to {highest.rate} are affected, depending on whom a woman resembles"
    surest = max(each, key=lambda one: one.share.low)
    others = [one.neighbourhood for one in each if one is not surest]
    elsewhere = f"{sum(one.affected for one in others):,} of {sum(one.counted for one in others):,}"
    return f"In “{surest.name}”, {surest.count} counted were affected, against {elsewhere} elsewhere"


def describe_counted(network: PatientNetwork, validated: ValidatedModel) -> str:
    counted = f"{network.neighbourhoods.counted.sum():,}"
    whom = (
        f"Shares are of all {counted} women with a known outcome. No outcome helped to find the groups."
        if network.likeness.weights is None
        else f"Half the women helped to find the groups, so the shares are of the other half ({counted})."
    )
    affected = sum(one.affected for one in network.neighbourhoods.each)
    if network.likeness.weights is not None and affected < FEW_AFFECTED:
        whom += f" With just {affected} of them affected, another halving could give other groups."
    stated = validated.stated_prevalence
    return f"{whom} Shares are adjusted to a prevalence of {percent(stated)}." if stated else whom


def describe_likeness(network: PatientNetwork) -> str:
    if network.likeness.weights is None:
        return (
            "Every predictor counts alike, because no fitted model has learned a distance. "
            "Fit the patient network to learn which ones matter."
        )
    return "The patient network learned these weights from the outcomes."


def describe_drawn(network: PatientNetwork) -> str:
    cohort, drawn = network.cohort, len(network.positions)
    linked = f"each linked to the {LINKS} most like her"
    if drawn == len(cohort):
        return f"All {drawn:,} women are shown, {linked}."
    sample = f"A random {drawn:,} of the {len(cohort):,} women are shown, {linked}."
    if network.over_sampled:
        affected = int((cohort.outcome[network.positions] == 1).sum())
        sample += (
            f" Affected women are over-sampled, so that they can be seen: {percent(affected / drawn)} "
            f"of those drawn, against {percent(cohort.events / len(cohort))} of the cohort."
        )
    return sample


def describe_map(network: PatientNetwork) -> str:
    reading = "Similar women sit together, and may be alike across a border."
    if network.likeness.weights is None:
        return reading
    return f"{reading} Affected women can seem to cluster by chance, so judge by the shares."


def describe_similar(similar: SimilarWomen) -> str:
    unknown = f", {similar.unknown} lost to follow-up" if similar.unknown else ""
    return (
        f"Her {len(similar.positions)} most similar women: "
        f"{similar.affected} affected, {similar.unaffected} unaffected{unknown}."
    )


def describe_home(placed: Placed, each: list[Described]) -> str:
    if placed.home is None:
        return "Her neighbourhood is not known, because a value that defines it is missing."
    home = each[placed.home]
    return f"Neighbourhood {home.letter}: {home.name}. Affected: {home.rate} ({home.interval})."


def describe_risk(risk: float, validated: ValidatedModel) -> str:
    threshold = validated.operating_point.threshold
    flag = "flagged" if risk >= threshold else "not flagged"
    return f"Risk {_risk(risk, threshold)}, {flag} (the threshold is {percent(threshold)})"


def women_table(validated: ValidatedModel, positions: Ints) -> pd.DataFrame:
    """A column for each of these women, under her row number in the file."""
    women, risk = validated.model.cohort.take(positions), validated.cohort_risk[positions]
    threshold = validated.operating_point.threshold
    lines = [
        ["Outcome", *(OUTCOMES[code] for code in outcome_codes(women.outcome))],
        ["Risk", *(_risk(hers, threshold) for hers in risk)],
        ["Flagged", *np.where(risk >= threshold, "Yes", "No")],
        *([v.name, *(_written(value, v) for value in women.values[v.name])] for v in women.variables),
    ]
    return pd.DataFrame(lines, columns=[women.numbered_by.capitalize(), *map(str, women.values.index)])


def beside_similar(validated: ValidatedModel, placed: Placed, new: Assessment | None = None) -> pd.DataFrame:
    """Her column, and then one for each similar woman, the nearest first."""
    if placed.position is not None:
        return women_table(validated, np.append(placed.position, placed.similar.positions))
    assert new is not None
    assert new.risk is not None
    table = women_table(validated, placed.similar.positions)
    hers = [_written(placed.values[v.name].iloc[0], v) for v in validated.model.cohort.variables]
    risk = _risk(new.risk, validated.operating_point.threshold)
    table.insert(1, "New", [UNDEFINED, risk, "Yes" if new.flagged else "No", *hers])
    return table


def named_weights(network: PatientNetwork) -> list[tuple[str, float]]:
    """Empty where nothing was learned."""
    learned = network.weights if network.likeness.weights is not None else {}
    return [
        (short_name(variable, list(network.cohort.values)), weight) for variable, weight in learned.items()
    ]


def _risk(risk: float, threshold: float) -> str:
    """Rounding must not show a woman who is not flagged as having reached the threshold."""
    seems_there = risk < threshold and percent(risk) == percent(threshold)
    return f"just under {percent(risk)}" if seems_there and percent(risk)[0].isdigit() else percent(risk)


def _written(value: float | str, variable: Variable) -> str:
    if pd.isna(value):
        return UNDEFINED
    if variable.kind == "binary":
        return "Yes" if value else "No"
    return four_figures(float(value)) if variable.kind == "number" else str(value)
