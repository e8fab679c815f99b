"""What each step of a run depends on, for those whose results can also come from disk."""

from gravida.cohorts.cohort import Cohort
from gravida.spec.serialising import content_key
from gravida.spec.spec import Source, Spec

LAYOUT = ("sheet", "header_row", "keep_foot", "visits", "encoding", "hidden_rows")


def file_key(source: Source) -> str:
    """Of the table that is read from the file itself."""
    return content_key("file", source)


def layout_key(source: Source) -> str:
    """Of a table's cells, before its columns are read."""
    return content_key("layout", source.digest, [getattr(source.choices, name) for name in LAYOUT])


def cohort_key(spec: Spec) -> str:
    return content_key("cohort", spec.source, spec.columns)


def scores_key(spec: Spec) -> str:
    return content_key(cohort_key(spec), spec.comparators)


def second_key(spec: Spec, first: Cohort) -> str:
    return content_key(cohort_key(spec), spec.second, sorted(variable.name for variable in first.variables))
