"""A list's dates. The order of day and month is chosen, proven by another cell, or asked: never guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from gravida.arrays import Flags, Floats
from gravida.matching.match import Match
from gravida.reading.questions import Answer, Question
from gravida.wording import in_rows, quoted

EITHER_ORDER = "may have the day or the month first; write the month's name"


@dataclass(frozen=True, eq=False)
class Dates:
    days: Floats
    """Since 1970. NaN where the cell is blank, ambiguous or no date."""
    faults: Mapping[int, str]
    ambiguous: Flags


def read_dates(known: Mapping[str, Match]) -> dict[str, Dates]:
    """By key, for each known variable that is a date."""
    matches = {key: match for key, match in known.items() if match.variable.kind == "date"}
    both = {key: {first: _days(match, first) for first in (True, False)} for key, match in matches.items()}
    proven = {key: _proven_orders(read[True][0], read[False][0]) for key, read in both.items()}
    dates = {}
    for key, match in matches.items():
        chosen = match.table.conventions.day_first
        orders = {chosen} if chosen is not None else proven[key] or set().union(*proven.values())
        (by_day, unread_by_day), (by_month, unread_by_month) = both[key][True], both[key][False]
        if len(orders) == 1:
            (days, unread), ambiguous = both[key][True in orders], np.zeros(len(by_day), bool)
        else:
            ambiguous, unread = (
                ~np.isclose(by_day, by_month, 0, equal_nan=True),
                unread_by_day & unread_by_month,
            )
            days = np.where(ambiguous, np.nan, by_day)
        faults = {at: f"{cited(match, at)} is not a date" for at in sorted(unread)}
        faults |= {at: f"{cited(match, at)} {EITHER_ORDER}" for at in np.flatnonzero(ambiguous).tolist()}
        dates[key] = Dates(days, faults, ambiguous)
    return dates


def cited(match: Match, at: int) -> str:
    """A birth date identifies her, so no message repeats it."""
    return "it" if match.variable.measure == "birth_date" else quoted(match.cells[at].as_py().strip())


def order_question(known: Mapping[str, Match], dates: Mapping[str, Dates]) -> Question | None:
    """Asked only where a woman's gestation or age depends on it."""
    for key, read in dates.items():
        stated, match = known.get("age" if key == "birth_date" else "gestation"), known[key]
        needed = read.ambiguous & (np.isnan(stated.read.values) if stated and stated.is_readable else True)
        if rows := match.table.values.index[needed].tolist():
            message = (
                f"In {quoted(match.header)}, the date in {in_rows(rows)} may have the day or the month "
                "first. Say which, or write the month's name."
            )
            answers = (
                Answer("The day is first", "day_first", True),
                Answer("The month is first", "day_first", False),
            )
            return Question("day_first", match.header, message, tuple(rows), answers)
    return None


def _days(match: Match, day_first: bool) -> tuple[Floats, set[int]]:
    """With the places of the cells that are no date in this order."""
    table = replace(match.table, conventions=replace(match.table.conventions, day_first=day_first))
    column = replace(match, table=table).read
    days = column.values.astype("datetime64[D]")
    # The reader would take 030391 for a spreadsheet's day number, and it may as well be 3 March 1991.
    padded = pc.match_substring_regex(match.cells, r"^\s*0\d{5}\s*$").to_numpy(False)
    unread = {*column.faults, *np.flatnonzero(padded).tolist()}
    return np.where(np.isnat(days) | padded, np.nan, days.astype(float)), unread


def _proven_orders(by_day: Floats, by_month: Floats) -> set[bool]:
    alone = {True: ~np.isnan(by_day) & np.isnan(by_month), False: np.isnan(by_day) & ~np.isnan(by_month)}
    return {day_first for day_first, cells in alone.items() if cells.any()}
