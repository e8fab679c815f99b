"""From a data frame, a path or an open file, to a table and a cohort."""

from collections.abc import Collection, Iterable
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeAlias, runtime_checkable

import pandas as pd

from gravida.checks import checked, require_type
from gravida.cohorts import building
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import Exclusion
from gravida.cohorts.simulated import registry
from gravida.errors import InputError
from gravida.progress import Progress, no_progress
from gravida.reading import table
from gravida.reading.choices import ReadingChoices
from gravida.reading.table import Table

__version__ = version("gravida")
simulate = checked(registry.simulate)
AS_FOUND = ReadingChoices()


@runtime_checkable
class OpenFile(Protocol):
    def read(self) -> bytes | str: ...


File: TypeAlias = str | PathLike | bytes | OpenFile
Data: TypeAlias = Table | pd.DataFrame | File


@checked
def read_table(
    source: Data,
    name: str = "",
    choices: ReadingChoices = AS_FOUND,
    progress: Progress = no_progress,
    dictionary: pd.DataFrame | File | None = None,
) -> Table:
    """Reads CSV or TSV (also gzipped or zipped), xlsx, xls, ods, SPSS, Stata, Parquet or a data frame.

    `dictionary` is the data dictionary of a REDCap export. What it settles is kept in the table's choices.
    """
    if isinstance(source, Table):
        return source if choices == AS_FOUND else source.read_with(choices)
    name = name or table.file_name(getattr(source, "name", None) if isinstance(source, OpenFile) else source)
    described = None if dictionary is None else content_of(dictionary)
    return table.read_table(content_of(source), name, choices, progress, described)


@checked
def make_cohort(
    table: Data,
    outcome: str,
    predictors: Collection[str] | None,
    event: str | float | None = None,
    date: str | None = None,
    mother: str | None = None,
    centre: str | None = None,
    exclusions: Iterable[Exclusion] = (),
) -> Cohort:
    """`date` names a column of dates or years; `mother` one that is equal for one mother's pregnancies.

    With no `mother`, repeated women are found from the values; `mother="none"` says that there are none.
    """
    require_type(left_out := list(exclusions), list[Exclusion], "In make_cohort, `exclusions`")
    names = None if predictors is None else as_list(predictors)
    affected = None if event is None else str(event)
    return building.make_cohort(read_table(table), outcome, names, affected, date, mother, centre, left_out)


def as_list(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def content_of(source: pd.DataFrame | File) -> pd.DataFrame | Path | bytes:
    if isinstance(source, pd.DataFrame | bytes):
        return source
    if isinstance(source, str | PathLike):
        return Path(source)
    try:
        content = source.read()
    except (OSError, ValueError) as error:
        raise InputError(f"The file could not be read ({type(error).__name__}). Open it with 'rb'.") from None
    return content.encode() if isinstance(content, str) else content
