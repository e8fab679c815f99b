"""What the clinic form asks, and what it says back about each box."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gravida.assessment.from_visit import extra_variables, measures_needed, usual_values
from gravida.cohorts.cohort import Cohort
from gravida.matching.match import field
from gravida.variables.known import BOXES, MEASURES, Box, level_label, on_form
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order

OWN = "own:"
DIABETES_TYPE = "diabetes_type"
# "Nothing else applies" leaves this one, which her ethnicity did not settle, to the clinician.
NEVER_ASSUMED = "high_diabetes_ethnicity"


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    unit: str = ""
    example: str = ""
    help: str = ""
    options: tuple[tuple[str, str], ...] = ()
    """Each answer with its label. Without any, it is a box for text."""
    otherwise: str = ""
    """What "Nothing else applies" puts in it, if it is blank."""


def form_fields(cohorts: Sequence[Cohort], units: Mapping[str, str]) -> dict[str, list[Field]]:
    """By section. `cohorts` are those of the local models, which may ask for more."""
    fields = {box.section: [_known(key, units) for key in on_form(box.section)] for box in BOXES.values()}
    types = tuple((level, level_label(level)) for level in field("diabetes").levels[1:-1])
    needed = {key for cohort in cohorts for key in measures_needed(cohort)} - {*BOXES, "diastolic"}
    own = {v.name: _own(v, cohort) for cohort in reversed(cohorts) for v in extra_variables(cohort)}
    return {
        **{str(section): found for section, found in fields.items()},
        "diabetes": [Field(DIABETES_TYPE, "Type of diabetes", options=types)],
        "local": [*(_known(key, units) for key in MEASURES if key in needed), *own.values()],
    }


def _known(key: str, units: Mapping[str, str]) -> Field:
    measure, box = MEASURES[key], BOXES.get(key, Box("her"))
    is_chip = box.section in ("history", "previous_pregnancy")
    options = () if measure.kind in ("number", "date") else _options(field(key))
    otherwise = "1" if key == "fetuses" else "no" if is_chip and key != NEVER_ASSUMED else ""
    unit = "" if key in ("age", "gestation", "systolic") else units.get(key, measure.unit)
    return Field(key, box.label or measure.label, unit, box.example, box.help, options, otherwise)


def _own(variable: Variable, cohort: Cohort) -> Field:
    name, title = variable.name, cohort.choices.title(variable.name)
    if variable.kind != "number":
        levels = in_natural_order(variable.levels) or ("no", "yes")
        options = tuple((level, cohort.choices.level_title(name, level)) for level in levels)
        return Field(OWN + name, title, options=options)
    unit = "" if variable.unit else "Use the unit of the model's own file."
    return Field(OWN + name, title, example=usual_values(cohort, variable), help=unit)


def _options(variable: Variable) -> tuple[tuple[str, str], ...]:
    return tuple((level, level_label(level)) for level in variable.levels or ("no", "yes"))
