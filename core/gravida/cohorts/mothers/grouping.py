"""Which rows are one woman's: by the column that was named, or else from the values."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from gravida.arrays import Floats, Ints
from gravida.cohorts.leaks import is_running_number
from gravida.cohorts.mothers.copies import copied_rows
from gravida.cohorts.mothers.identifier import find_mother_column, identifier_codes
from gravida.cohorts.mothers.near_copies import alike_rows, find_likeness
from gravida.metrics.clusters import clusters
from gravida.reading.table import Table
from gravida.wording import listed, quoted

MOST_MEASUREMENTS = 24
LEAST_VALUES = 10
SAMPLED_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Link:
    """One reason to take rows for the same woman's."""

    codes: Ints
    """For each row of the table; -1 where it says nothing."""
    sign: str
    """What such rows do, to follow "rows that"."""
    column: str = ""


@dataclass(frozen=True, eq=False)
class Mothers:
    codes: Ints | None = None
    sign: str = ""


# A page makes a cohort anew for every choice, from the same table.
_LINKS: WeakKeyDictionary[Table, list[Link]] = WeakKeyDictionary()


def named_mothers(table: Table, name: str, values: pd.DataFrame, outcome: Floats) -> Mothers:
    """Codes in the order of the identifiers. A row with none gets a code of its own."""
    name = table.variable(name).name
    codes = identifier_codes(table.cells.get(name, table.values[name]))
    unknown = np.flatnonzero(codes < 0)
    order = np.lexsort((outcome[unknown], _row_hashes(values.iloc[unknown])))
    codes[unknown[order]] = codes.max() + 1 + np.arange(len(unknown))
    return Mothers(codes)


def found_mothers(table: Table, values: pd.DataFrame, outcome: Floats, centre: str = "") -> Mothers:
    """For the rows of `values`. The whole table is evidence, its excluded rows and unused columns too."""
    rows = table.values.index.get_indexer(values.index)
    links = [link for link in _known_links(table) if not (centre and link.column == centre)]
    links = [link for link in links if _joins_any(link.codes[rows])]
    if not links:
        return Mothers()
    women = _connected_rows([link.codes for link in links])[rows]
    # Numbered by their values, so that the order of the rows changes nothing.
    content = pd.Series(_row_hashes(values.assign(**{" outcome": outcome}))).groupby(women).sum()
    ranks = np.argsort(np.argsort(content.to_numpy(), kind="stable"))
    codes = ranks[content.index.get_indexer(pd.Index(women))]
    return Mothers(codes, ", or ".join(link.sign for link in links))


def linking_columns(table: Table) -> set[str]:
    """Those that were found to be equal for one woman's rows."""
    return {link.column for link in _known_links(table) if link.column}


def _known_links(table: Table) -> list[Link]:
    if table not in _LINKS:
        _LINKS[table] = _links(table)
    return _LINKS[table]


def _links(table: Table) -> list[Link]:
    copies = copied_rows(table)
    links = [Link(copies, "are exact copies")]
    every = _measurements(table)
    # Without the copies, which would make any column look like an identifier.
    rows = np.flatnonzero(~pd.Index(copies).duplicated())
    rows = rows[np.argsort(_row_hashes(every)[rows])]
    evidence = every.iloc[rows]
    numbers = [name for name in every if table.variable(name).kind == "number"]
    name, codes = "", np.full(len(table), -1)
    if found := find_mother_column(table, evidence[numbers], rows):
        name, codes = found
        links.insert(0, Link(codes, f"share a value of {quoted(name)}", name))
    if (codes < 0).any() and (likeness := find_likeness(evidence.drop(columns=name, errors="ignore"))):
        names, alike = listed([quoted(name) for name in likeness.tolerances]), alike_rows(every, likeness)
        alike = _for_the_unnamed(alike, codes) if name else alike
        links.insert(-1, Link(alike, f"are alike beyond chance in {names}"))
    return [link for link in links if _joins_any(link.codes)]


def _for_the_unnamed(alike: Ints, named: Ints) -> Ints:
    """The groups that hold a row with no identifier. Women who have one show how often chance joins two."""
    unnamed = named < 0
    by_chance = (pd.Series(named[~unnamed]).groupby(alike[~unnamed]).transform("nunique") > 1).mean()
    joined = (np.bincount(alike)[alike[unnamed]] > 1).mean()
    beyond_chance = joined > by_chance + 3 * np.sqrt(max(by_chance, 0.05) / unnamed.sum())
    return np.where(np.isin(alike, alike[unnamed]) & beyond_chance, alike, -1)


def is_varied(column: pd.Series) -> bool:
    sample = column.iloc[:: len(column) // SAMPLED_ROWS + 1]
    counts = sample.value_counts()
    known = int(counts.sum())
    return len(counts) >= LEAST_VALUES and counts.iloc[0] < known / 3 and known > len(sample) / 2


def _measurements(table: Table) -> pd.DataFrame:
    """The first columns that tell women well apart, with dates as days."""
    found: dict[str, pd.Series] = {}
    for variable in table.variables:
        if variable.kind not in ("number", "date") or len(found) == MOST_MEASUREMENTS:
            continue
        column = table.values[variable.name]
        if is_varied(column) and not is_running_number(variable, column):
            is_date = variable.kind == "date"
            found[variable.name] = (column - column.min()) / pd.Timedelta(days=1) if is_date else column
    return pd.DataFrame(found, table.values.index)


def _row_hashes(values: pd.DataFrame) -> np.ndarray:
    if not values.shape[1]:
        return np.zeros(len(values), np.uint64)
    return pd.util.hash_pandas_object(values, index=False).to_numpy()


def _joins_any(codes: Ints) -> bool:
    return clusters(codes[codes >= 0]) is not None


def _connected_rows(links: list[Ints]) -> Ints:
    """Rows that any chain of links joins."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = pd.Series(np.arange(len(links[0])))
    firsts = np.concatenate([rows.groupby(c).transform("min").where(c >= 0, rows) for c in links])
    edges = coo_array((np.ones(len(firsts)), (np.tile(rows, len(links)), firsts)), (len(rows), len(rows)))
    return np.asarray(connected_components(edges, directed=False)[1], np.int64)
