"""Gestation, the due date and age, from a last period, a scan, an embryo transfer or a birth date."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.clinical.visits import Calendar, Visits
from gravida.matching.columns import Matching
from gravida.matching.dates import cited
from gravida.notes import Note, Notes
from gravida.variables.known import MEASURES

EPOCH = date(1970, 1, 1)
TERM_DAYS = 280
DAYS_TO_CONCEPTION = 14
DAYS_A_YEAR = 365.25
LONGEST_CRL = 84
# Sources further apart than this, in days, may hide a slip.
WORTH_A_CHECK = 14
FORMULAS = {
    "robinson": lambda crl: 8.052 * np.sqrt(1.037 * crl) + 23.73,
    "intergrowth": lambda crl: 40.9041 + 3.21585 * np.sqrt(crl) + 0.348956 * crl,
}


@dataclass(frozen=True)
class Dating:
    rule: Literal["scan", "acog"] = "scan"
    """ACOG keeps the period's date unless the scan is too far from it."""
    formula: Literal["robinson", "intergrowth"] = "robinson"


def as_date(day: float) -> date:
    return EPOCH + timedelta(int(day))


def dated(women: Visits, matching: Matching, dating: Dating) -> Visits:
    """A stated gestation or age comes first. A date that gives an impossible one is a fault, and unused."""
    given = {key: dates.days for key, dates in matching.dates.items()}
    faults = {key: dict(dates.faults) for key, dates in matching.dates.items()}
    women = replace(women, values={**women.values, **given}, faults={**women.faults, **faults})

    def refuse(key: str, whom: Flags, why: str) -> None:
        for at in np.flatnonzero(whom).tolist():
            faults[key][at] = f"{cited(matching.known[key], at)} {why}, so it is not used"

    def possible(key: str, days: Floats) -> Floats:
        """`days` of gestation at the visit, by the date `key`."""
        gestation, is_later = MEASURES["gestation"], women[key] > visit
        wrong = is_later | (gestation.impossible(days / 7, "weeks") & ~women.is_unknown(key))
        refuse(key, wrong, f"gives a gestation outside {gestation.low} to {gestation.high} weeks")
        refuse(key, is_later, "is after the day of the visit")
        return np.where(wrong, np.nan, days)

    is_today = women.is_unknown("visit_date") & ~women.is_faulty("visit_date")
    visit = np.where(is_today, (date.today() - EPOCH).days, women["visit_date"])
    same_day = women.is_unknown("scan_date") & ~women.is_faulty("scan_date")
    since_scan, too_long = np.where(same_day, 0, visit - women["scan_date"]), women["crl"] > LONGEST_CRL
    at_scan = np.where(too_long, np.nan, FORMULAS[dating.formula](women["crl"]).round())
    scan = possible("scan_date", at_scan + since_scan)
    period = possible("last_period", visit - women["last_period"])
    embryo = DAYS_TO_CONCEPTION + women["embryo_days"]
    transfer = possible("transfer_date", visit - women["transfer_date"] + embryo)
    # ACOG's Committee Opinion 700 allows 5 days up to 8+6, and 7 from 9+0.
    agrees = np.abs(scan - period) <= np.where(period - since_scan < 63, 5, 7)
    sources = {
        "gestation": (women["gestation"] * 7).round(),
        "transfer": transfer,
        "scan": np.where(agrees & (dating.rule == "acog"), np.nan, scan),
        "period": period,
    }
    known = [~np.isnan(days) for days in sources.values()]
    days = np.select(known, list(sources.values()), np.nan)
    due, (is_stated, *_) = visit + TERM_DAYS - days, known

    age = (due - women["birth_date"]) / DAYS_A_YEAR
    age = _whole_on_her_birthday(age, due, women["birth_date"])
    wrong_age = MEASURES["age"].impossible(age, "years")
    refuse("birth_date", wrong_age, "gives an impossible age")
    for key, dates in matching.dates.items():
        needless = ~women.is_unknown("age") if key == "birth_date" else dates.ambiguous & is_stated
        if key != "visit_date":
            faults[key] = {at: why for at, why in faults[key].items() if not needless[at]}

    apart = np.fmax.reduce([np.abs(other - days) for other in (transfer, scan, period)])
    dated_by = np.select(known, list(sources), "")
    is_borne_out = np.abs(period - days) <= WORTH_A_CHECK
    doubts = {
        Note("dates_disagree", value=str(WORTH_A_CHECK)): apart > WORTH_A_CHECK,
        Note("crl_may_be_cm"): (dated_by == "scan") & (10 * women["crl"] <= LONGEST_CRL) & ~is_borne_out,
        Note("scan_date_unused"): is_stated & (since_scan > 0) & women.is_unknown("crl"),
    }
    notes = {
        Note("crl_too_long", value=str(LONGEST_CRL)): too_long & ~is_stated,
        Note("embryo_age_unknown"): ~women.is_unknown("transfer_date") & np.isnan(embryo) & ~is_stated,
        **doubts,
        Note("age_needs_dates"): women.is_unknown("age") & ~women.is_unknown("birth_date") & np.isnan(due),
        Note("seen_today"): is_today & ~np.isnan(days) & ("visit_date" in given),
    }
    in_doubt = np.any([*doubts.values()], axis=0)
    calendar = Calendar(visit, days, dated_by, Notes.where(len(women), notes), in_doubt)
    # A transfer that cannot be of this pregnancy does not overrule her answer.
    by_ivf = ~women.is_unknown("transfer_date") & ~women.is_faulty("transfer_date")
    values = {
        **women.values,
        "ivf": np.where(by_ivf, 1.0, women["ivf"]),
        "gestation": np.where(is_stated, women["gestation"], days / 7),
        "age": np.where(women.is_unknown("age") & ~wrong_age, age, women["age"]),
    }
    return replace(women, values=values, faults={**women.faults, **faults}, calendar=calendar)


def _whole_on_her_birthday(age: Floats, due: Floats, born: Floats) -> Floats:
    """Leap years can put an age in mean years a day to the wrong side of a guideline's limit."""
    age = age.copy()
    for at in np.flatnonzero(np.abs(age - age.round()) < 2 / DAYS_A_YEAR).tolist():
        then, birth, years = as_date(due[at]), as_date(born[at]), round(age[at])
        has_had_it = (then.month, then.day) >= (birth.month, birth.day)
        age[at] = max(age[at], years) if has_had_it else min(age[at], years - 1 / DAYS_A_YEAR)
    return age
