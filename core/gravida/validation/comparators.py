"""What a model must beat: the guidelines, the competing-risks model, and the user's own columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from gravida.arrays import Floats
from gravida.clinical import competing_risks
from gravida.clinical.guidelines import GUIDELINES, POSITIVE, Guideline
from gravida.clinical.note_wording import in_words
from gravida.clinical.visits import HISTORY, Visits, read_visits
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.table import Table
from gravida.cohorts.wording import quoted
from gravida.errors import InputError
from gravida.matching.columns import match_columns, require_answers
from gravida.validation.analysis import Analysis
from gravida.validation.contenders import Contender, Scale, given_predictions

Direction = Literal["risk", "higher", "lower"]
COMPETING_RISKS = "competing_risks"
PUBLISHED = {
    **{guideline.name: f"{guideline.title.partition(',')[0]} rule" for guideline in GUIDELINES},
    COMPETING_RISKS: "Competing-risks model",
}
LEAST_FACTORS = 2
# The model's own reference woman, for whatever a cohort does not record.
REFERENCE: dict[str, Any] = {
    **dict.fromkeys(set(competing_risks.ALWAYS_NEEDED) & set(HISTORY) | {"smoker"}, 0.0),
    "gestation": 12.0,
    "fetuses": 1.0,
    "height": 164.0,
    "nulliparous": 1.0,
    "previous_preeclampsia": 0.0,
    "previous_delivery_weeks": 40.0,
    "interval": 2.0,
    "diabetes": "none",
}
OF_A_BIRTH = ("previous_preeclampsia", "previous_delivery_weeks", "interval")


@dataclass(frozen=True)
class OwnColumn:
    name: str
    direction: Direction = "risk"
    """A risk from 0 to 1, or a marker for which a higher, or a lower, value is worse. It is never guessed."""


@dataclass(frozen=True)
class Comparators:
    published: tuple[str, ...] = ()
    own: tuple[OwnColumn, ...] = ()
    outcome_is_preterm: bool = False
    """Whether the outcome is the competing-risks model's own. If not, it only ranks."""


@dataclass(frozen=True, eq=False)
class Scores:
    """A comparator's, for every woman of the cohort."""

    name: str
    label: str
    scale: Scale
    values: Floats
    note: str = ""
    usual_obstacle: str = ""
    """Why most of the women who have no value have none."""
    cut_form: str = ""
    factors: tuple[int, int] | None = None
    sign: int = 1


def score_comparators(table: Table, cohort: Cohort, chosen: Comparators) -> tuple[Scores, ...]:
    scores = [_own(table, cohort, column) for column in chosen.own]
    if unknown := set(chosen.published) - set(PUBLISHED):
        raise InputError(f"There is no comparator '{unknown.pop()}'. Choose from {', '.join(PUBLISHED)}.")
    if chosen.published:
        women = _visits(table, cohort)
        asked = _asked_everything(women)
        scores += [_guideline(g, women, asked, cohort) for g in GUIDELINES if g.name in chosen.published]
        if COMPETING_RISKS in chosen.published:
            scores.append(_competing_risks(women, asked, chosen.outcome_is_preterm))
    return tuple(scores)


def as_contenders(
    scores: Sequence[Scores], cohort: Cohort, analysis: Analysis | None = None
) -> tuple[Contender, ...]:
    """On the models' held-out women, if there are models."""
    tested = next(iter(analysis.models.values())).held_out if analysis else None
    rows = tested.rows if tested else np.flatnonzero(cohort.labelled)
    contenders = []
    for score in scores:
        held_out = given_predictions(cohort, score.values, rows, score.label)
        if tested and tested.centres is not None:
            held_out = replace(held_out, centres=tested.centres[np.isin(rows, held_out.rows)])
        note = score.note
        if without := len(rows) - len(held_out.rows):
            why = (
                f" The commonest reason: {score.usual_obstacle[:1].lower()}{score.usual_obstacle[1:]}"
                * bool(score.usual_obstacle)
            )
            lost = f"{without:,} of the {len(rows):,} women have no value, and are not in its figures."
            note = f"{lost}{why} {note}"
        contenders.append(
            Contender(
                score.name,
                score.label,
                score.scale,
                held_out,
                note.strip(),
                score.cut_form,
                score.factors,
                score.sign,
            )
        )
    return tuple(contenders)


def _own(table: Table, cohort: Cohort, column: OwnColumn) -> Scores:
    variable = table.settled(column.name)
    name = variable.name
    if variable.kind not in ("number", "binary") or name == cohort.outcome_name:
        raise InputError(f"{quoted(name)} cannot be evaluated: it must hold numbers, and not be the outcome.")
    values = table.values.loc[cohort.values.index, name].to_numpy(float)
    if column.direction != "risk":
        scale: Scale = "rule" if variable.kind == "binary" else "marker"
        if column.direction == "lower":
            values = 1 - values if scale == "rule" else 0 - values
        sign, side = (-1, "less") if column.direction == "lower" else (1, "more")
        return Scores(
            name,
            name,
            scale,
            values,
            f"A {column.direction} value is taken as worse.",
            cut_form=" ".join(filter(None, ["{value}", variable.unit, "or", side])),
            sign=sign if scale == "marker" else 1,
        )
    values = values / 100 if variable.unit == "%" else values
    if (outside := (values < 0) | (values > 1)).any():
        raise InputError(
            f"{quoted(name)} is not a risk from 0 to 1: row {cohort.values.index[outside][0]} holds "
            f"{values[outside][0]:g}. If it is in per cent, set its unit to %; "
            "if it is a marker, say which way is worse."
        )
    return Scores(name, name, "risk", values)


def _visits(table: Table, cohort: Cohort) -> Visits:
    matching = match_columns(table)
    require_answers(
        [*(q for q in table.questions if not q.column), *(m.question for m in matching.known.values())]
    )
    women = read_visits(matching).take(table.values.index.get_indexer(cohort.values.index))
    # An outcome that shares its name with a risk factor must not be read as that factor.
    outcome = table.variable(cohort.outcome_name).measure
    return women.without(outcome) if outcome else women


def _asked_everything(women: Visits) -> Visits:
    """A first pregnancy settles all that is asked of earlier ones, and would hide that the file lacks it."""
    others = np.flatnonzero(women["nulliparous"] != 1)
    return women.take(others) if len(others) else women


def _guideline(guideline: Guideline, women: Visits, asked: Visits, cohort: Cohort) -> Scores:
    label = PUBLISHED[guideline.name]
    known = [factor for factor in guideline.factors if not np.isnan(factor.present(asked)).all()]
    needs = (key for f in guideline.factors if f not in known or len(f.needs) > 1 for key in f.needs)
    lacking = dict.fromkeys(competing_risks.question(key) for key in needs if asked.is_unknown(key).all())
    if len(known) < min(LEAST_FACTORS, len(guideline.moderate) + 1):
        raise InputError(
            f"The {label} needs known variables that this cohort lacks: {'; '.join(lacking)}. "
            "If it has them under other names, confirm which they are."
        )
    note = f"A rule for {guideline.outcome.lower()}. An unknown answer counts as no."
    if lacking:
        note += f" No column was matched to these answers, so they count for nobody: {'; '.join(lacking)}."
    excluded_by = {step.variable.measure for step in cohort.excluded if step.variable and step.women}
    if gone := [f.label for f in known if excluded_by & {*f.needs} and not (f.present(women) == 1).any()]:
        note += f" Your exclusions removed the women whom it would flag for: {'; '.join(gone)}."
    flags = 1.0 * (guideline.verdicts(women) == POSITIVE)
    return Scores(
        guideline.name, label, "rule", flags, note, factors=(len(known) - len(gone), len(guideline.factors))
    )


def _competing_risks(women: Visits, asked: Visits, outcome_is_preterm: bool) -> Scores:
    label, filled = PUBLISHED[COMPETING_RISKS], replace(women, faults={}).supposing(REFERENCE)
    bmi = filled.supposing({"bmi": filled["bmi_before"]})["bmi"]
    for weight in (filled["weight_before"], bmi * (filled["height"] / 100) ** 2):
        filled = filled.supposing({"weight": weight})
    filled = filled.without("ethnicity", filled.is_level("ethnicity", "other") == 1)
    filled = filled.supposing({"ethnicity": np.where(filled["black"] == 1, "black", "white")})
    # A PlGF concentration means nothing without its analyser.
    unusable_plgf = women.is_unknown("plgf_analyser") & ~women.is_unknown("plgf")
    filled = filled.without("plgf", unusable_plgf)
    preterm = competing_risks.preterm_risks(filled)
    risk = preterm.risk
    if np.isnan(risk).all():
        raise InputError(
            f"The {label.lower()} needs age, and weight or BMI, as known variables, at 11+0 to 14+1 weeks."
        )
    assumed = [
        f"{MEASURES[key].label}: {_said(key, value)}"
        for key, value in sorted(REFERENCE.items())
        if asked.is_unknown(key).all() and not (key in OF_A_BIRTH and (filled["nulliparous"] == 1).all())
    ]
    if women.is_unknown("ethnicity").all():
        assumed.append("Ethnicity: white" + ", unless Black" * bool((women["black"] == 1).any()))
    if women.is_unknown("weight").all():
        assumed.append("Weight: from before pregnancy, or from BMI")
    if unusable_plgf.any():
        assumed.append("PlGF: unused, for want of its analyser")
    note = "It predicts preterm pre-eclampsia" + ("." if outcome_is_preterm else ", so here it only ranks.")
    if assumed:
        note += f" No column was matched to these, so they are assumed: {'; '.join(assumed)}."
    note += " A gap, or an ethnicity outside its five, is filled as for the model's reference woman."
    unread = {MEASURES[key].label: int(women.is_faulty(key).sum()) for key in women.faults}
    if unreadable := [f"{name}, in {count:,} women" for name, count in unread.items() if count]:
        note += f" Unreadable, and taken as gaps: {'; '.join(unreadable)}."
    refusals = Counter(preterm.notes.worded(in_words)[np.isnan(risk)]).most_common(1)
    why = refusals[0][0] if refusals else ""
    scale: Scale = "risk" if outcome_is_preterm else "marker"
    return Scores(COMPETING_RISKS, label, scale, risk, note, why, "its own risk of {risk}")


def _said(key: str, value: float | str) -> str:
    if isinstance(value, str):
        return value
    return (
        ("no", "yes")[int(value)]
        if MEASURES[key].kind == "binary"
        else f"{value:g} {MEASURES[key].unit}".strip()
    )
