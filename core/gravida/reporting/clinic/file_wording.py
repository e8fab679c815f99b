"""What was read of a list's file. It imports no model, so that `gravida screen` starts quickly."""

from gravida.arrays import Flags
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


def describe_unused(matching: Matching, most: int = MOST_NAMED) -> str:
    named = identifying_columns(matching)
    unused = [quoted(name) for name in matching.unused if name not in named]
    return f"Not used: {listed(unused, most)}." if unused else ""
