"""How a scored list leads back to its women."""

import re

import numpy as np
import pandas as pd

from gravida.matching.columns import Matching
from gravida.reading.headers import is_record_number
from gravida.reading.table import Table

_HER_NAME = re.compile(r"name|^patient$", re.IGNORECASE)
_SOMEONE_ELSES = re.compile(
    r"clinic|site|cent(re|er)|midwife|doctor|nurse|staff|baby|father|partner|husband|kin\b", re.IGNORECASE
)
# Letters, or a number that is too long to be a measurement.
_LABEL = r"(?s).*[^\W\d]{2}.*|\D*\d{4,}\D*"
# A data frame's first row is counted as a spreadsheet would count it, under its header.
FIRST_ROW = 2


def own_identifier(matching: Matching) -> dict[str, pd.Series]:
    """As typed. A record number comes before a name, and before a number that only counts the rows."""
    table = matching.table
    numbers = [name for name in table.identifiers if is_record_number(name)]
    hers = [name for name in numbers if not _SOMEONE_ELSES.search(name)]
    ranked = sorted(hers or numbers, key=lambda name: _counts_rows(table.cells[name]))
    return {name: table.cells[name] for name in (ranked or table.identifiers or _labels(matching))[:1]}


def identifying_columns(matching: Matching) -> dict[str, pd.Series]:
    """For a list that is read by eye: her number and her names, and her row unless those tell all apart."""
    table = matching.table
    names = [name for name in table.identifiers if _HER_NAME.search(name) and not _SOMEONE_ELSES.search(name)]
    columns = own_identifier(matching) | {name: table.cells[name] for name in names or _labels(matching)}
    apart = columns and not pd.DataFrame(columns).duplicated().any()
    return columns if apart else {"Row": table.cells.index.to_series(), **columns}


def aligned_to_source(results: pd.DataFrame, table: Table, empty_note: str) -> pd.DataFrame:
    """A data frame gets a result for each of its rows, under its own index."""
    if (index := table.untyped.frame_index) is None:
        return results
    words = results.select_dtypes(exclude="number").columns
    blanks = dict.fromkeys(words, "") | {"note": empty_note}
    return results.reindex(np.arange(len(index)) + FIRST_ROW).fillna(blanks).set_axis(index)


def _counts_rows(cells: pd.Series) -> bool:
    numbers = pd.to_numeric(cells.head(100).str.rstrip("."), errors="coerce").dropna()
    return len(numbers) > 0 and numbers.iloc[0] <= 1 and bool((numbers.diff().dropna() == 1).all())


def _labels(matching: Matching) -> list[str]:
    """Whatever their headers: the columns before all that were used, in which each woman differs."""
    table, unused, labels = matching.table, set(matching.unused), []
    for name, cells in table.cells.items():
        if name not in unused and name not in table.identifiers:
            break
        filled = (head := cells.head(1000))[head != ""]
        distinct = len(filled) > 0 and filled.nunique() > 0.8 * len(head)
        if name in unused and distinct and table.variable(name).kind not in ("date", "binary"):
            labels += [name] if filled.str.fullmatch(_LABEL).all() else []
    return labels
