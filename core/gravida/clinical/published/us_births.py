"""Patient networks that were fitted to US births, and ship ready to score.

`scripts/build_ready_made.py` fits them and writes their arrays.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.clinical.alerts import is_late
from gravida.clinical.published.factors import Factor
from gravida.clinical.published.kinds import RealWomen, RiskModel, Risks
from gravida.clinical.visits import Visits
from gravida.estimators.graph.network import Network
from gravida.estimators.risk_map import RiskMap
from gravida.notes import Note, Notes
from gravida.variables.known import MEASURES

ASSETS = files("gravida_assets")
# The name of the cohort that the shipped births make.
BIRTHS = "US births, 2022"
# The codes of the refusals that hold for any model of them.
NO_FIGURE = ("has_it_already", "not_for_her", "reading_in_doubt", "under_alert")
# Each predictor's column in the shipped births.
HEADERS = {
    "age": "Age (years)",
    "height": "Height (cm)",
    "bmi_before": "BMI before pregnancy (kg/m²)",
    "nulliparous": "Nulliparous",
    "twins": "Twins or more",
    "chronic_hypertension": "Chronic hypertension",
    "diabetes": "Diabetes before pregnancy",
}
NEEDED = ("age", "bmi_before")
# Enough that a risk of 1 in 12 shows as several women.
SIMILAR_WOMEN = 100
WORDING = {
    "has_it_already": "She has {variable} already.",
    "under_alert": "Her {variable} alert comes first.",
    "beyond_births": "Her {variable} is beyond that of any of the US births.",
    "reading_in_doubt": "Her {variable} could not be read.",
}


@dataclass(frozen=True, eq=False)
class BirthsNetwork:
    outcome: str
    """Its column in the shipped births."""
    already: str
    """The key of the condition that rules the outcome out. Women who have it were left out."""

    @property
    def keys(self) -> list[str]:
        """Its predictors, in the order of its columns."""
        return sorted((key for key in HEADERS if key != self.already), key=lambda k: HEADERS[k].casefold())

    @property
    def asset(self) -> str:
        return f"models/us_{self.outcome.lower().replace(' ', '_')}.json"

    @cached_property
    def stored(self) -> dict[str, Any]:
        return json.loads(ASSETS.joinpath(self.asset).read_bytes())

    @cached_property
    def network(self) -> Network:
        parts: dict[str, Any] = {name: np.array(part) for name, part in self.stored["network"].items()}
        return Network(**parts)

    @cached_property
    def births(self) -> tuple[Floats, Floats]:
        """The values and the outcomes of the women whom it was fitted to."""
        with ASSETS.joinpath("examples/us_births_2022.csv.gz").open("rb") as file:
            table = pd.read_csv(file, compression="gzip", true_values=["yes"], false_values=["no"])
        table = table[table[self.outcome].notna() & (table[HEADERS[self.already]] != 1)]
        return table[[HEADERS[key] for key in self.keys]].to_numpy(float), table[self.outcome].to_numpy(float)

    @property
    def usual_risk(self) -> float:
        return self.stored["risk_map"]["prevalence"]

    def values(self, women: Visits) -> Floats:
        """Early in pregnancy, today's BMI is near enough to that before it."""
        bmi = np.where(women.is_unknown("bmi_before"), women["bmi"], women["bmi_before"])
        return np.column_stack([bmi if key == "bmi_before" else women[key] for key in self.keys])

    def risk(self, values: Floats) -> Floats:
        needed = values[:, [self.keys.index(key) for key in NEEDED]]
        risk = RiskMap(**self.stored["risk_map"])(self.network.log_odds(self._standardised(values))[:, 0])
        return np.where(np.isnan(needed).any(axis=1), np.nan, risk)

    def most_like(self, woman: Visits) -> RealWomen:
        """By the network's own distance. What she has not said plays no part."""
        (values, outcome), hers = self.births, self.values(woman)
        place = self._standardised(hers)[0] * self.network.likeness
        squares = sum((self._places[at] - place[at]) ** 2 for at in np.flatnonzero(~np.isnan(hers[0])))
        distances = np.sqrt(squares + np.zeros(len(values))).round(9)
        near = np.flatnonzero(distances <= np.partition(distances, SIMILAR_WOMEN)[SIMILAR_WOMEN])
        nearest = near[np.argsort(distances[near], kind="stable")[:SIMILAR_WOMEN]]
        return RealWomen(pd.DataFrame(values[nearest], columns=self.keys), outcome[nearest])

    @cached_property
    def _places(self) -> Floats:
        """Of the births in the network, with a row for each predictor."""
        return (self._standardised(self.births[0]) * self.network.likeness).T.copy()

    def _standardised(self, values: Floats) -> Floats:
        return np.nan_to_num((values - self.stored["centre"]) / self.stored["scale"])


def ready_made(
    fitted: BirthsNetwork,
    *,
    headers: str,
    high_risk: Sequence[Factor],
    alert: Callable[[Visits], Flags],
    reading: str,
    readings: tuple[str, ...],
    weaker: Sequence[Factor],
) -> RiskModel:
    """Birth certificates lack `high_risk`, `weaker` and today's `reading`, which is the measures `readings`.

    So a factor of `high_risk`, or the `alert`, means no figure. A `weaker` factor brings a caution.
    """
    outcome, already = fitted.outcome.lower(), MEASURES[fitted.already]
    factors = (*high_risk, *weaker)
    reads = (*HEADERS, "bmi", *readings, *(key for factor in factors for key in factor.needs))
    named = partial(_named, value=outcome)

    def not_for(women: Visits) -> Notes:
        values, count = fitted.values(women), len(women)
        labels = [MEASURES[key.removesuffix("_before")] for key in fitted.keys]
        beyond = ((values < fitted.stored["least"]) | (values > fitted.stored["most"])).T
        lacking = np.isnan(values.T) & np.isin(fitted.keys, NEEDED)[:, None]
        unread = (
            *fitted.keys,
            "bmi",
            "weight",
            "parity",
            "fetuses",
            *(k for f in high_risk for k in f.needs),
        )
        refusal = Notes(count)
        for reasons in (
            Notes.where(count, {Note("has_it_already", already.in_sentence): women[already.key] == 1}),
            named("not_for_her", {factor.label: factor.present(women) == 1 for factor in high_risk}),
            Notes.where(count, {Note("reading_in_doubt", reading): women.is_faulty(*readings)}),
            Notes.where(count, {Note("under_alert", reading): alert(women)}),
            # Only in clinic, since a cohort's gestation may be that at the birth.
            Notes.where(count, {Note("outside_gestation"): is_late(women) & (women.calendar is not None)}),
            Notes.where(count, {Note("not_all_read"): women.is_faulty(already.key, *unread)}),
            Notes.where(count, {Note("needs", m.question): w for m, w in zip(labels, lacking, strict=True)}),
            named("beyond_births", {m.in_sentence: whom for m, whom in zip(labels, beyond, strict=True)}),
        ):
            refusal += reasons.only(~refusal.noted)
        return refusal

    def equations(women: Visits) -> Risks:
        values = fitted.values(women)
        unasked = {factor.label: np.isnan(factor.present(women)) for factor in high_risk}
        gaps = {MEASURES[key].label: gap for key, gap in zip(fitted.keys, np.isnan(values.T), strict=True)}
        notes = (
            named("likely_higher", {factor.label: factor.present(women) == 1 for factor in weaker})
            + named("holds_without", {already.label: women.is_unknown(already.key), **unasked})
            + named("counted_as_usual", gaps)
        )
        return Risks(fitted.risk(values), notes)

    return RiskModel(
        name=f"us-{outcome.replace(' ', '-')}",
        source=f"US birth-certificate risk of {outcome}: a patient network of births in 2022",
        outcome=outcome,
        outcome_headers=headers,
        topic=fitted.outcome,
        column=f"{outcome.replace(' ', '_')}_risk",
        reads=reads,
        least_needed="age, and BMI or height and weight, as known variables",
        not_for=not_for,
        equations=equations,
        fitted=fitted,
        short_name="US birth-certificate risk",
        usual_risk=lambda: fitted.usual_risk,
        wording=WORDING,
    )


def _named(code: str, flags: Mapping[str, Flags], value: str) -> Notes:
    women = len(next(iter(flags.values())))
    return Notes.where(women, {Note(code, label, value): whom for label, whom in flags.items()})
