"""What was read of a list's file. It imports no model, so that `gravida screen` starts quickly."""

from datetime import date

from gravida.arrays import Flags
from gravida.clinical.dating import as_date
from gravida.clinical.published.us_gestational_hypertension import HISTORY
from gravida.clinical.screening import absent_measures
from gravida.clinical.worst_readings import Triage
from gravida.matching.columns import Matching
from gravida.matching.identity import identifying_columns
from gravida.reporting.wording import headed_lists
from gravida.wording import listed, quoted

MOST_NAMED = 6


def describe_checks(checked: Triage, women: Flags | None = None) -> str:
    """No alert means nothing for a vital sign that was not read."""
    readings = {name: read if women is None else read[women] for name, read in checked.checked.items()}
    done = [name if r.all() else f"{name} (in {r.sum():,})" for name, r in readings.items() if r.any()]
    undone = [name for name, read in readings.items() if not read.any()]
    return " ".join(headed_lists({"Checked": done, "Not checked": undone}, ", "))


def describe_assumed(checked: Triage) -> str:
    """What holds for every woman because of a column that the file lacks."""
    absent, women = set(absent_measures(checked.matching).values()), checked.worst
    visits = women.values["visit_date"]
    said = {
        "The file has no visit date, so today's is used.": (
            "visit_date" not in checked.matching.known and not women.is_unknown("gestation").all()
        ),
        "Gestations and plans are as on each woman's visit date, which is not always today.": any(
            as_date(day) != date.today() for day in {*visits[visits >= 0]}
        ),
        "Other autoimmune disease was not asked about, and counts as absent.": "other_autoimmune" in absent,
        "A US birth-certificate risk holds only if she has none of the diseases that the file omits.": (
            bool(absent & {*HISTORY, "previous_gdm", "diabetes", "chronic_hypertension"})
        ),
    }
    return " ".join(sentence for sentence, holds in said.items() if holds)


def describe_unused(matching: Matching, most: int = MOST_NAMED) -> str:
    named = identifying_columns(matching)
    unused = [quoted(name) for name in matching.unused if name not in named]
    return f"Not used: {listed(unused, most)}." if unused else ""
