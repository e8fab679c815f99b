"""The matching as a table that the user can correct: variable, her column, unit and levels."""

from collections.abc import Iterable

from gravida.matching.columns import ALERTING, Matching, candidates
from gravida.matching.match import Match, field, header_of
from gravida.matching.values import scale_for
from gravida.reading.questions import Answer
from gravida.variables.known import MEASURES

MOST_LEVELS = 12


def rows(matching: Matching, known: Iterable[str]) -> list[Match]:
    """A model's own variables, then these known ones with a column or without, then further readings."""
    own, wanted = list(matching.own.values()), set(known)
    shown = {(match.variable.measure, match.column) for match in own}
    others = [
        matching.known.get(key) or Match(matching.table, field(key), "known")
        for key in MEASURES
        if key in wanted
    ]
    further = matching.further if wanted & set(ALERTING) else ()
    return [*own, *(m for m in others if (m.variable.measure, m.column) not in shown), *further]


def label(match: Match) -> str:
    if match.role == "further":
        return f"A further {MEASURES[match.variable.measure].in_sentence}"
    return MEASURES[match.variable.measure].label if match.role == "known" else match.variable.name


def shown_column(match: Match) -> str | None:
    """A known variable takes both halves of 120/80 at once."""
    return match.header if match.column and _is_known(match) else match.column


def possible_columns(match: Match) -> list[str]:
    names = candidates(match.table, match.variable)
    if _is_known(match):
        names = [header_of(match.table, name) for name in names]
    return list(dict.fromkeys(filter(None, [shown_column(match), *names])))


def choose_column(match: Match, column: str | None) -> list[Answer]:
    """The one that it had is let go."""
    variable, before = match.variable, shown_column(match)
    setting, value = ("measure", variable.measure) if _is_known(match) else ("stands_for", variable.name)
    released = [Answer("", setting, "", before)] if before else []
    chosen = match.table.choices.column(column or "")
    said = chosen.measure or chosen.also
    if column and not _is_known(match) and said and variable.measure not in ("", said):
        released.append(Answer("", "measure", "", column))
    if column and match.role == "further":
        return [*released, Answer("", "also", value, column)]
    return [*released, Answer("", setting, value, column)] if column else released


def possible_units(match: Match) -> list[str]:
    """Only where the unit to convert to is known."""
    wanted = match.column and (match.variable.unit or match.choices.model_unit)
    measure = scale_for(match.variable, match.header, wanted) if wanted else None
    return list(measure.units) if measure else []


def choose_unit(match: Match, unit: str) -> list[Answer]:
    return [Answer("", "unit", unit, match.source_name)]


def levels(match: Match) -> dict[str, str]:
    """Its commonest texts, each with the level that it is read as, or ""."""
    if not match.is_readable or match.variable.kind in ("number", "date") or match.role == "outcome":
        return {}
    return match.levels["level"].head(MOST_LEVELS).to_dict()


def choose_level(match: Match, text: str, level: str) -> list[Answer]:
    return [Answer("", "replacements", ((text, level),), match.source_name)]


def _is_known(match: Match) -> bool:
    return match.role in ("known", "further")
