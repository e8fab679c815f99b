"""The one matching of a file's columns, for a clinic list, one woman or a second cohort."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.matching.dates import Dates, order_question, read_dates
from gravida.matching.doubts import doubt_about, likeness, which_unit
from gravida.matching.match import Match, field
from gravida.matching.vital_signs import ENOUGH_TO_JUDGE, VITAL_SIGNS, Suspect, suspects
from gravida.reading.columns.derived import pressure_halves
from gravida.reading.headers import read_header
from gravida.reading.notation import find_name
from gravida.reading.questions import Answer, OpenQuestion, Question
from gravida.reading.table import Table
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable
from gravida.wording import listed, quoted

ALERTING = tuple(key for keys in VITAL_SIGNS.values() for key in keys)
# By a variable's kind, those of the columns that may hold it.
MAY_HOLD = {
    "number": ("number", "binary", "category"),
    "binary": ("binary", "category", "number"),
    "category": ("category", "binary", "number"),
    "date": ("date",),
}
# In a clinic list, any one of these may stand in for a missing gestation or age.
DATED_BY = {"gestation": ("crl", "last_period", "transfer_date"), "age": ("birth_date",)}


@dataclass(frozen=True, eq=False)
class Matching:
    table: Table
    known: Mapping[str, Match]
    """By key, the known variables that have a column."""
    further: tuple[Match, ...]
    """Further readings of a vital sign."""
    own: Mapping[Variable, Match]
    """What a fitted model needs, with a column or without."""

    @property
    def used(self) -> set[str]:
        matches = [m for m in (*self.known.values(), *self.further, *self.own.values()) if m.column]
        items = (self.table.choices.sums.get(match.header, ()) for match in matches)
        origins = (self.table.origins(match.source_name) for match in matches)
        return {match.header for match in matches}.union(*items, *origins)

    @property
    def unused(self) -> list[str]:
        used = {*self.used, *self.table.identifiers}
        return [name for name in self.table.cells if name not in used]

    @cached_property
    def dates(self) -> dict[str, Dates]:
        return read_dates(self.known)

    @cached_property
    def suspects(self) -> tuple[Suspect, ...]:
        """The columns that could raise an alert, and that nobody has yet confirmed or ruled out."""
        table, vital = self.table, {key: self.known[key] for key in ALERTING if key in self.known}
        taken = {match.column for match in (*self.known.values(), *self.further)}
        free = [name for name in table.columns if name not in taken and _may_hold_readings(table, name)]
        learned = {
            match.column: match.learned
            for match in self.own.values()
            if match.column and match.learned is not None and match.variable.kind == "number"
        }
        return (
            *(Suspect(m.column, key, m.question) for key, m in vital.items() if m.column and m.question),
            *suspects(table, free, {key: match.source_name for key, match in vital.items()}, learned),
        )

    @cached_property
    def model_questions(self) -> tuple[Question, ...]:
        """Those on which a fitted model's risks depend."""
        return _distinct([*about_the_file(self.table), *map(doubt_about, self.own.values())])

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """With those on which the alerts depend, and, where there is no model, the guidelines."""
        known = (match for key, match in self.known.items() if key in ALERTING or not self.own)
        is_dated = not self.own or any(m.follows_from and v.measure in DATED_BY for v, m in self.own.items())
        order = order_question(self.known, self.dates) if is_dated else None
        return _distinct(
            [*self.model_questions, *map(doubt_about, known), *(s.question for s in self.suspects), order]
        )


def require_answers(questions: Iterable[Question | None]) -> None:
    if asked := _distinct(questions):
        raise OpenQuestion(*asked)


def match_columns(table: Table, cohort: Cohort | None = None, outcome: str | None = None) -> Matching:
    """`cohort` is the one that a model was fitted on, and `outcome` is needed to test that model."""
    if cohort is None:
        return Matching(table, *_known(table, {}), {})
    table = table.read_with(table.choices.over(cohort.choices))
    wanted = [Match(table, step.variable, "exclusion") for step in cohort.excluded if step.variable]
    wanted += [Match(table, v, "predictor", learned=cohort.values[v.name]) for v in cohort.variables]
    wanted += [Match(table, Variable(outcome, "category"), "outcome")] if outcome else []
    names = [match.variable.name for match in wanted]
    own = {match.variable: _asking_among_namesakes(_by_name(match), names) for match in wanted}
    claims = Counter(variable.measure for variable in cohort.variables)
    alone = {v: match for v, match in own.items() if v.measure and claims[v.measure] <= 1}
    said = {v.measure: m.column for v, m in alone.items() if m.column and m.choices.stands_for}
    known, further = _known(table, said)
    own |= {v: _by_measure(match, known, not outcome) for v, match in alone.items() if not match.column}
    return Matching(table, known, further, _ask_for_missing_columns(table, own))


def _may_hold_readings(table: Table, name: str) -> bool:
    """Numbers, or words with numbers among them, that were not said to be something else."""
    column, chosen = table.columns[name], table.choices.column(name).measure
    likely = chosen or getattr(read_header(name).measure, "key", "")
    if chosen == "" or column.cells is None or name in table.identifiers or likely not in ("", *ALERTING):
        return False
    if column.variable.kind not in ("category", "text"):
        return column.variable.kind == "number"
    # A column that was split speaks through its halves.
    return pressure_halves(name)[0] not in table.columns and _has_digits(table.cells[name])


def _has_digits(cells: pd.Series) -> bool:
    """Of any script."""
    return bool(pc.any(pc.match_substring_regex(pa.array(cells), r"\p{Nd}")).as_py())


def candidates(table: Table, variable: Variable, taken: Collection[str] = ()) -> list[str]:
    """The columns that could hold it, the likeliest first."""
    kinds = MAY_HOLD[variable.kind]
    fitting = [v for v in table.variables if v.kind in kinds and v.name not in taken]
    fitting.sort(key=lambda v: (variable.kind == "number" != v.kind, -likeness(v.name, variable.name)))
    return [v.name for v in fitting if table.columns[v.name].cells is not None]


def _distinct(questions: Iterable[Question | None]) -> tuple[Question, ...]:
    distinct: dict[str, Question] = {}
    for question in filter(None, questions):
        distinct.setdefault(question.message, question)
    return tuple(distinct.values())


def about_the_file(table: Table) -> list[Question]:
    questions = [question for question in table.questions if not question.column]
    if sheets := table.alike_sheets:
        message = f"The sheets {listed([*map(quoted, sheets)])} each hold a list. Choose one at a time."
        questions.append(Question("sheet", "", message, (), tuple(Answer(s, "sheet", s) for s in sheets)))
    return questions


def _known(table: Table, said: Mapping[str, str]) -> tuple[dict[str, Match], tuple[Match, ...]]:
    """`said` has the columns that were said to hold a model's variables, by their measures."""
    confirmed, suggested, repeats = defaultdict(list), defaultdict(list), defaultdict(list)
    for name, column in table.columns.items():
        chosen, likely = table.choices.column(name), read_header(name).measure
        is_split = name in table.cells and pressure_halves(name)[0] in table.columns
        if column.cells is None or is_split or chosen.measure == "":
            continue
        if chosen.measure:
            confirmed[chosen.measure].append(name)
        elif chosen.also:
            if chosen.also not in ALERTING:
                raise InputError(f"{quoted(name)} can be a further reading only of: {', '.join(ALERTING)}.")
            repeats[chosen.also].append(name)
        elif key := column.variable.measure or (
            likely and _could_hold(table, name, likely.key) and likely.key
        ):
            suggested[key].append(name)
    known, further = {}, []
    for key in MEASURES:
        alike = suggested[key]
        stated = [name for name in alike if table.variable(name).measure]
        named = find_name(field(key).name, alike) if alike else None
        likeliest = named or next((n[0] for n in (stated, alike) if len(n) == 1), None)
        if chosen_name := next(iter(confirmed[key]), said.get(key, likeliest)):
            known[key] = _with_question(Match(table, field(key), "known", chosen_name))
        if key in ALERTING:
            further += [
                Match(table, field(key), "further", name) for name in (*confirmed[key][1:], *repeats[key])
            ]
    return known, tuple(map(_with_question, further))


def _could_hold(table: Table, name: str, key: str) -> bool:
    """Not an interval in bands, nor a weight that can only be the baby's. A few rows prove neither."""
    column = table.columns[name]
    if MEASURES[key].kind == "date":
        return column.variable.kind != "binary"
    if key == "previous_pregnancy":
        # A list may hold free text under that header.
        return column.variable.kind == "binary"
    judged = key in ("interval", "weight") and len(table) >= ENOUGH_TO_JUDGE and not read_header(name).unit
    return column.suggestion is not None or not judged


def _with_question(match: Match) -> Match:
    suggestion = match.source.suggestion
    from_one = suggestion if suggestion and suggestion.code == "from_one" and match.variable.measure else None
    return replace(match, question=from_one or which_unit(match))


def _by_name(match: Match) -> Match:
    """The column that was said to stand for it, or else the one of the same name."""
    table, name = match.table, match.variable.name
    for header, chosen in table.choices.columns.items():
        if chosen.stands_for == name and (found := find_name(header, table.columns)):
            return _with_question(replace(match, column=found))
    found = find_name(name, table.columns)
    if not found or table.choices.column(found).stands_for is not None:
        return match
    column = table.columns[found]
    if column.cells is None and found not in table.choices.sums:
        # The table's own BMI waits on questions that a new woman's "150 lb" does not raise.
        return match
    named = _with_question(replace(match, column=found))
    # Under the model's own header, bare numbers are in the model's own unit.
    question = named.question if named.question and named.question.code == "from_one" else None
    return replace(named, question=next((q for q in column.questions if q.code == "sum"), question))


def _asking_among_namesakes(match: Match, needed: Collection[str]) -> Match:
    """The reader numbers a repeated header, and nothing says that the first is the model's."""
    name, second = match.variable.name, find_name(f"{match.column} (2)", match.table.columns)
    if not (match.column and second) or match.choices.stands_for or find_name(second, needed):
        return match
    message = f"Several columns are headed {quoted(match.column)}. Say which one the model is to use."
    alike = [header for header in match.table.columns if header.startswith(f"{match.column} (")]
    answers = tuple(Answer(header, "stands_for", name, header) for header in (match.column, *alike))
    return replace(match, question=Question("column", name, message, (), answers))


def _by_measure(match: Match, known: Mapping[str, Match], in_clinic: bool) -> Match:
    key = match.variable.measure
    if key in known and known[key].choices.stands_for is None:
        return replace(match, column=known[key].column, question=known[key].question)
    dated_by = tuple(source for source in DATED_BY.get(key, ()) if in_clinic and source in known)
    if parts := MEASURES[key].sources_among(known) or dated_by:
        question = next(filter(None, (doubt_about(known[part]) for part in parts)), None)
        return replace(match, follows_from=parts, question=question)
    return match


def _ask_for_missing_columns(table: Table, own: dict[Variable, Match]) -> dict[Variable, Match]:
    """An exclusion may go unchecked, and each woman's note then says so."""
    taken = [match.column for match in own.values() if match.column]
    for variable, match in own.items():
        if match.column or match.follows_from or match.role == "exclusion":
            continue
        answers = [
            Answer(name, "stands_for", variable.name, name) for name in candidates(table, variable, taken)
        ]
        way_out = "Say which column holds it, or add it" if answers else "Rename a column, or add it"
        message = f"{table.lacks(variable.name)} {way_out} to the file. A cell may be blank."
        own[variable] = replace(
            match, question=Question("column", variable.name, message, (), tuple(answers))
        )
    return own
