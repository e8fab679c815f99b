"""The columns by which a scored list leads back to its women."""

import re

import pandas as pd

from gravida.cohorts.reading.headers import is_record_number
from gravida.cohorts.table import Table

_HER_NAME = re.compile(r"name|^patient$", re.IGNORECASE)
_SOMEONE_ELSES = re.compile(
    r"clinic|site|cent(re|er)|midwife|doctor|nurse|staff|baby|father|partner|husband|kin\b", re.IGNORECASE
)


def own_identifier(table: Table) -> dict[str, pd.Series]:
    """The column, as typed, by which a scored list leads back to its women: a record number before a name."""
    numbers = [name for name in table.identifiers if is_record_number(name)]
    hers = [name for name in numbers if not _SOMEONE_ELSES.search(name)]
    return {name: table.cells[name] for name in (hers or numbers or table.identifiers)[:1]}


def who_they_are(table: Table) -> dict[str, pd.Series]:
    """For a list that is read by eye: her number and her names, and her row unless those tell all apart."""
    names = [name for name in table.identifiers if _HER_NAME.search(name) and not _SOMEONE_ELSES.search(name)]
    columns = own_identifier(table) | {name: table.cells[name] for name in names}
    apart = columns and not pd.DataFrame(columns).duplicated().any()
    return columns if apart else {"Row": table.cells.index.to_series(), **columns}
