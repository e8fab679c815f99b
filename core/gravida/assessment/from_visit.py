"""What the clinic form must ask for a local model."""

from collections import Counter
from collections.abc import Sequence

from gravida.cohorts.cohort import Cohort
from gravida.matching.usual_span import usual_span
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable


def from_the_form(variables: Sequence[Variable]) -> list[Variable]:
    """Not a category, whose levels are the cohort's own, nor one of two columns that claim one measure."""
    claims = Counter(variable.measure for variable in variables)
    return [
        variable
        for variable in variables
        if variable.measure
        and claims[variable.measure] == 1
        and variable.kind == ("binary" if variable.measure == "diabetes" else MEASURES[variable.measure].kind)
        and variable.kind != "category"
    ]


def extra_variables(cohort: Cohort) -> list[Variable]:
    """The predictors that the form has no box for, and likewise the columns by which women were excluded."""
    groups = ((group, set(from_the_form(group))) for group in _asked_of(cohort))
    return list({v.name: v for group, known in groups for v in group if v not in known}.values())


def _asked_of(cohort: Cohort) -> list[Sequence[Variable]]:
    """The predictors together, and each exclusion's column alone, since several may share one."""
    # A later exclusion by the same category no longer knows the levels that went before it.
    return [cohort.variables, *([step.variable] for step in reversed(cohort.excluded) if step.variable)]


def measures_needed(cohort: Cohort) -> list[str]:
    """What the form must ask for this model: a height and a weight in place of its BMI."""
    known = (variable for group in _asked_of(cohort) for variable in from_the_form(group))
    return list(dict.fromkeys(key for variable in known for key in MEASURES[variable.measure].asked_as))


def usual_values(cohort: Cohort, variable: Variable) -> str:
    """A hint of a number's scale: a header such as "wt" names no unit."""
    if variable.kind != "number" or variable.name not in cohort.values:
        return ""
    return f"mostly {usual_span(cohort.values[variable.name])}"
