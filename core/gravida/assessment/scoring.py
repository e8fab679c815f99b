"""A local model's risk, flag, alerts and notes for new women. One woman is a list of one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.assessment.per_model import once_per_model
from gravida.clinical.alerts import alert_notes
from gravida.clinical.checklist import present
from gravida.clinical.dating import Dating
from gravida.clinical.note_wording import in_words
from gravida.clinical.predictors import left_out, read_women, stand_ins
from gravida.clinical.published.registry import GUIDELINES, RISK_MODELS
from gravida.clinical.published.us_births import BIRTHS, NO_FIGURE
from gravida.clinical.screening import alert_codes
from gravida.clinical.visits import Visits
from gravida.clinical.worst_readings import Triage, triage
from gravida.cohorts.cohort import Cohort, Excluded
from gravida.errors import InputError
from gravida.matching.columns import ALERTING, Matching, match_columns, require_answers
from gravida.matching.identity import aligned_to_source, own_identifier
from gravida.matching.tables import as_table, list_of_one
from gravida.notes import Note, Notes
from gravida.reading.table import Table
from gravida.validation.analysis import ValidatedModel
from gravida.variables.known import MEASURES
from gravida.wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Assessment:
    risk: float | None
    flagged: bool | None
    notes: tuple[Note, ...]
    values: pd.DataFrame
    """Her values as they were read, in one row."""

    @property
    def alerts(self) -> tuple[str, ...]:
        return tuple(note.value for note in self.notes if note.code == "alert")

    @property
    def note(self) -> str:
        """Her alerts, why there is no estimate, or what the reader of one must know."""
        return in_words(self.notes)


@dataclass(frozen=True, eq=False)
class Scored:
    triage: Triage
    values: pd.DataFrame
    risk: Floats
    """NaN where none is given."""
    flagged: Flags
    notes: Notes
    """All but her alerts."""

    @property
    def flags_in_words(self) -> np.ndarray:
        return np.select([np.isnan(self.risk), self.flagged], ["", "yes"], "no")

    def first(self) -> Assessment:
        notes, given = (alert_notes(self.triage.worst) + self.notes).of(0), not np.isnan(self.risk[0])
        risk, flagged = (float(self.risk[0]), bool(self.flagged[0])) if given else (None, None)
        return Assessment(risk, flagged, notes, self.values)

    def rows(self) -> pd.DataFrame:
        table, index = self.triage.matching.table, self.values.index
        results = {
            "risk": self.risk,
            "flagged": self.flags_in_words,
            "note": (alert_notes(self.triage.worst) + self.notes).worded(in_words),
            "alerts": alert_codes(self.triage),
        }
        # Where the file's rows were not all women, pasting the results back would misalign them.
        uneven = table.untyped.frame_index is None and (np.diff(index) > 1).any()
        identifier = own_identifier(self.triage.matching) or ({"row": index} if uneven else {})
        rows = pd.DataFrame(identifier | results, index)
        return aligned_to_source(rows, table, in_words([Note("no_values")]))


def assess(validated: ValidatedModel, answers: Mapping[str, object]) -> Assessment:
    """One woman, from her values as numbers or as typed. A value left out is a gap."""
    cohort = validated.model.cohort
    matching = match_columns(list_of_one(answers, cohort.choices.for_another_file()), cohort)
    require_answers(q for q in matching.model_questions if q.code == "measure")
    read, own = matching.used | {suspect.column for suspect in matching.suspects}, matching.own
    unrecognised = [name for name in answers if name not in read]
    absent = [v.name for v in cohort.variables if not (own[v].column or own[v].follows_from)]
    if unrecognised and absent:
        raise InputError(
            f"There is no variable {listed([*map(quoted, unrecognised)])}. "
            f"Still to give: {listed([*map(quoted, absent)])}."
        )
    return score_women(validated, matching).first()


def score(validated: ValidatedModel, women: Table | pd.DataFrame) -> pd.DataFrame:
    """Her identifier, `risk`, `flagged`, `note` and `alerts`.

    A bad row gets its note, and the others are scored. A column that only might hold a vital sign stops
    nothing: it alerts by its worst plausible reading.
    """
    matching = match_columns(as_table(women), validated.model.cohort)
    require_answers(matching.model_questions)
    return score_women(validated, matching).rows()


def score_women(validated: ValidatedModel, matching: Matching, dating: Dating | None = None) -> Scored:
    """The one computation behind `assess`, `score`, the Assess page and the clinic list."""
    cohort, checked = validated.model.cohort, triage(matching, dating)
    women, count = read_women(matching, checked.as_read, cohort.variables), len(matching.table)
    todays = stand_ins(matching, checked.as_read, cohort.variables)
    women = replace(women, values=women.values.assign(**todays))
    prediction, gaps = validated.model.predict(women.values), women.values.isna()
    exclusions = {criterion(step): left_out(matching, checked.as_read, step) for step in cohort.excluded}
    refusal = Notes(count)
    for reasons in (
        *(Notes.where(count, {Note("excluded", name): out}) for name, (out, _) in exclusions.items()),
        _beyond_certificates(cohort, checked.worst),
        women.unreadable,
        Notes.where(count, {Note("too_few_values"): gaps.to_numpy().mean(axis=1) > _most_gaps(validated)}),
        Notes.where(count, {Note("unlike_anyone"): prediction.unlike}),
    ):
        refusal += reasons.only(~refusal.noted)
    given = ~refusal.noted
    beyond = _outside_range(cohort, women.values)
    cautions = {
        **{Note("outside_range", name): whom for name, whom in beyond.items()},
        **{Note("stood_in", name): given & ~np.isnan(hers) for name, hers in todays.items()},
        **{Note("filled_in", name): given & gaps[name].to_numpy() for name in gaps},
        Note("simulated"): given & cohort.simulated,
        **{Note("exclusion_unknown", name): given & unknown for name, (_, unknown) in exclusions.items()},
    }
    # A predictor's own fault is among the reasons for giving no risk.
    weighed = {variable.measure for variable in cohort.variables}
    unread = checked.worst.unreadable(key for key in (*ALERTING, "gestation") if key not in weighed)
    notes = checked.notes + unread + Notes.where(count, {Note("no_risk"): ~given}) + refusal
    return Scored(
        checked,
        women.values,
        np.where(given, prediction.risk, np.nan),
        given & (prediction.risk >= validated.operating_point.threshold),
        notes + Notes.where(count, cautions),
    )


def _beyond_certificates(cohort: Cohort, women: Visits) -> Notes:
    """Any model of the shipped US births is as blind as the ready-made one, and refuses the same women."""
    for model in RISK_MODELS if cohort.name == BIRTHS else ():
        if model.fitted and model.topic == cohort.outcome_title:
            marks = model.not_for(women).marks
            return Notes(len(women), tuple(mark for mark in marks if mark[0].code in NO_FIGURE))
    return Notes(len(women))


def unmodelled_factors(cohort: Cohort, women: Visits) -> Notes:
    """Said only where every predictor is a known variable, since another may hold a factor under any name."""
    seen = {variable.measure for variable in cohort.variables}
    high = [f for g in GUIDELINES if g.moderate for f in g.high if not seen & {*f.needs, ""}]
    factors = present(high, women)
    return Notes.where(len(women), {Note("unweighed", name): has for name, has in factors.items()})


def criterion(step: Excluded) -> str:
    """An exclusion, by its variable's clinical name where it has one."""
    if not (step.variable and step.variable.measure):
        return str(step.quotable)
    named = replace(step.exclusion, column=MEASURES[step.variable.measure].label)
    return f"{named} {step.variable.unit}".strip().removesuffix(" is yes")


def _outside_range(cohort: Cohort, values: pd.DataFrame) -> dict[str, Flags]:
    """Which values lie beyond any that the model learned from."""
    ranges = ((name, values[name].to_numpy(float), *ends) for name, ends in _ranges(cohort).items())
    return {name: (hers < least) | (hers > most) for name, hers, least, most in ranges}


@once_per_model
def _ranges(cohort: Cohort) -> dict[str, tuple[float, float]]:
    names = [variable.name for variable in cohort.variables if variable.kind != "category"]
    seen = cohort.values[names].to_numpy(float)[cohort.labelled].T
    return {name: (np.fmin.reduce(of), np.fmax.reduce(of)) for name, of in zip(names, seen, strict=True)}


@once_per_model
def _most_gaps(validated: ValidatedModel) -> float:
    """Half her values may be missing, or more where validation covered such women, but never all."""
    if validated.model.recipe.imputation == "complete-cases":
        return 0.0
    cohort = validated.model.cohort
    shares = cohort.values.isna().to_numpy().mean(axis=1)
    return min(max(0.5, float(np.quantile(shares, 0.99))), 1 - 0.5 / len(cohort.variables))
