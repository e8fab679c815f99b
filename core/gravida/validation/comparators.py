"""What a model must beat: the published models, and the user's own columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gravida.arrays import Floats
from gravida.clinical.note_wording import in_words
from gravida.clinical.published.kinds import POSITIVE, Guideline, RiskModel
from gravida.clinical.published.registry import GUIDELINES, MODELS, RISK_MODELS
from gravida.clinical.visits import Visits, read_visits
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.matching.columns import match_columns, require_answers
from gravida.models.start import learned_from
from gravida.reading.headers import header_words
from gravida.reading.table import Table
from gravida.validation.analysis import Analysis
from gravida.validation.screeners import Scale, Screener, given_predictions
from gravida.variables.known import MEASURES
from gravida.wording import quoted

Direction = Literal["risk", "higher", "lower"]
PUBLISHED = {name: model.label for name, model in MODELS.items()}
# Those whose own outcome `Comparators.outcome_is_preterm` speaks of.
OF_PRETERM = {model.name for model in RISK_MODELS if model.outcome == "preterm pre-eclampsia"}
LEAST_FACTORS = 2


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
    """Whether the outcome is preterm pre-eclampsia. A model of another outcome only ranks."""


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
        scores += [_guideline(g, women, cohort) for g in GUIDELINES if g.name in chosen.published]
        scores += [_risk_model(m, women, chosen, cohort) for m in RISK_MODELS if m.name in chosen.published]
    return tuple(scores)


def as_screeners(
    scores: Sequence[Scores], cohort: Cohort, analysis: Analysis | None = None
) -> tuple[Screener, ...]:
    """On the models' held-out women, if there are models."""
    tested = next(iter(analysis.models.values())).held_out if analysis else None
    rows = tested.rows if tested else np.flatnonzero(cohort.labelled)
    screeners = []
    for score in scores:
        held_out = given_predictions(cohort, score.values, rows, score.label)
        if tested and tested.centres is not None:
            held_out = replace(held_out, centres=tested.centres[np.isin(rows, held_out.rows)])
        note, obstacle = score.note, score.usual_obstacle
        if without := len(rows) - len(held_out.rows):
            why = f" The commonest reason: {obstacle[0].lower()}{obstacle[1:]}" if obstacle else ""
            lost = f"{without:,} of the {len(rows):,} women have no value, and are not in its figures."
            note = f"{lost}{why} {note}"
        about = (note.strip(), score.cut_form, score.factors, score.sign)
        screeners.append(Screener(score.name, score.label, score.scale, held_out, *about))
    return tuple(screeners)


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
    # Neither the outcome, nor a column that defines it, may be read as a risk factor of the same name.
    for measure in {table.variable(name).measure for name in table.origins(cohort.outcome_name)} - {""}:
        women = women.without(measure)
    return women


def _guideline(guideline: Guideline, women: Visits, cohort: Cohort) -> Scores:
    label, asked = guideline.label, women.asked_everything()
    known = [factor for factor in guideline.factors if not np.isnan(factor.present(asked)).all()]
    needs = (key for f in guideline.factors if f not in known or len(f.needs) > 1 for key in f.needs)
    lacking = dict.fromkeys(MEASURES[key].question for key in needs if asked.is_unknown(key).all())
    if len(known) < min(LEAST_FACTORS, len(guideline.moderate) + 1):
        raise InputError(
            f"The {label} needs known variables that this cohort lacks: {'; '.join(lacking)}. "
            "If it has them under other names, confirm which they are."
        )
    note = f"A rule for {guideline.outcome}. An unknown answer counts as no."
    if lacking:
        note += f" No column was matched to these answers, so they count for nobody: {'; '.join(lacking)}."
    excluded_by = {step.variable.measure for step in cohort.excluded if step.variable and step.women}
    if gone := [f.label for f in known if excluded_by & {*f.needs} and not (f.present(women) == 1).any()]:
        note += f" Your exclusions removed the women whom it would flag for: {'; '.join(gone)}."
    flags = (guideline.verdicts(women) == POSITIVE).astype(float)
    return Scores(
        guideline.name, label, "rule", flags, note, factors=(len(known) - len(gone), len(guideline.factors))
    )


def _risk_model(model: RiskModel, women: Visits, chosen: Comparators, cohort: Cohort) -> Scores:
    filled, assumed = model.fill_gaps(replace(women, faults={}))
    is_named = re.search(model.outcome_headers or "$^", header_words(cohort.outcome_title))
    risks, own_outcome = (
        model.risks(filled),
        is_named or (chosen.outcome_is_preterm and model.name in OF_PRETERM),
    )
    if (none := np.isnan(risks.risk)).all():
        raise InputError(f"{model.label}: it needs {model.least_needed}.")
    note = f"It predicts {model.outcome}{'' if own_outcome else ', so here it only ranks'}.{assumed}"
    if learned_from(model, women, cohort.outcome):
        note += " It was fitted to these same women, so its figures flatter it."
    unread = {MEASURES[key].label: int(women.is_faulty(key).sum()) for key in women.faults}
    if unreadable := [f"{name}, in {count:,} women" for name, count in unread.items() if count]:
        note += f" Unreadable, and taken as gaps: {'; '.join(unreadable)}."
    refusals = Counter(risks.notes.worded(in_words)[none]).most_common(1)
    why = refusals[0][0] if refusals else ""
    scale: Scale = "risk" if own_outcome else "marker"
    return Scores(model.name, model.label, scale, risks.risk, note, why, "its own risk of {risk}")
