"""Gestations and dates, written so that no day can be taken for a month."""

from math import isnan

from gravida.clinical.dating import TERM_DAYS, as_date
from gravida.clinical.visits import Visits

DATED_BY = {
    "gestation": "as entered",
    "transfer": "by IVF transfer",
    "scan": "by scan",
    "period": "by last period",
}


def weeks_and_days(days: float) -> str:
    return "" if isnan(days) else "{}+{}".format(*divmod(round(days), 7))


def long_date(day: float) -> str:
    return "" if isnan(day) else f"{(then := as_date(day)).day} {then:%B %Y}"


def short_date(day: float) -> str:
    return "" if isnan(day) else f"{(then := as_date(day)).day} {then:%b}"


def between(first: float, last: float) -> str:
    return "" if isnan(first) else f"{short_date(first)} to {short_date(last)}"


def describe_dating(woman: Visits) -> str:
    """Such as "12+4 today, by scan. Due 13 July 2027." """
    calendar = woman.calendar
    if calendar is None or isnan(calendar.days[0]):
        return ""
    due = long_date(calendar.day_of(TERM_DAYS)[0])
    return f"{weeks_and_days(calendar.days[0])} today, {DATED_BY[calendar.dated_by[0]]}. Due {due}."
