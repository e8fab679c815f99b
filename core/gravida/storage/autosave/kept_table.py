"""A file's table as it is kept: every cell as typed, but for those that could say who a woman is."""

import io
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gravida.cohorts.mothers.grouping import linking_columns
from gravida.cohorts.mothers.identifier import RECORD_NUMBER, identifier_codes
from gravida.reading.columns.derived import pressure_halves
from gravida.reading.formats.grid import TEXT, Declared, Grid
from gravida.reading.formats.layout import Layout
from gravida.reading.notation import find_name
from gravida.reading.questions import Change, Question
from gravida.reading.table import Table, Untyped
from gravida.spec.serialising import from_json
from gravida.storage.saved.archive import Archive

LONG_NUMBER = 1e6
MOSTLY_DISTINCT = 0.5
COMMON_NOTE = 5
NOTE, WORD = "a note that was not kept", re.compile(r"[^\W\d_]{3}")


def to_withhold(table: Table, mothers: Collection[str], measured: Collection[str] = ()) -> dict[str, bool]:
    """The headers, each with whether it is an identifier.

    `mothers` are the columns ever named as hers. The results need the values of the `measured` ones.
    """
    hers = {find_name(name, table.cells) for name in mothers} | linking_columns(table)
    needed = {find_name(name, table.cells) for name in measured}
    return {
        header: header in table.identifiers
        for header in table.cells
        if _is_free_text(table, header)
        or (header not in needed and (header in hers or _is_long_number(table, header)))
    }


def stray_notes(table: Table) -> dict[str, list[str]]:
    """By header, the rare words among numbers, dates or answers. Such a note may name somebody."""
    notes: dict[str, list[str]] = {}
    for header in table.cells:
        for name in {header, *pressure_halves(header)} & table.columns.keys():
            asked = [row for q in table.columns[name].questions if q.code == "stray_text" for row in q.rows]
            if asked or table.choices.column(name).stray_text:
                rows = asked or table.values.index[table.values[name].isna()]
                counts = table.cells.loc[rows, header].value_counts()
                rare = counts.index[counts < COMMON_NOTE]
                if found := sorted(text for text in rare if WORD.search(text) and text != NOTE):
                    notes[header] = sorted({*found, *notes.get(header, ())})
    return notes


def store_table(untyped: Untyped, withheld: Mapping[str, bool], notes: Mapping[str, list[str]]) -> Archive:
    layout, grid = untyped.layout, untyped.grid
    cells = {name: _numbered(column) if name in withheld else column for name, column in layout.cells.items()}
    for name, texts in notes.items():
        is_note = pc.is_in(cells[name], pa.array(texts, TEXT))
        cells[name] = pc.if_else(is_note, pa.scalar(NOTE, TEXT), cells[name])
    pq.write_table(pa.table(cells), written := io.BytesIO())
    described = {
        "withheld": withheld,
        "units": layout.units,
        "changes": [asdict(change) for change in layout.changes],
        "questions": [asdict(question) for question in layout.questions if question.column not in withheld],
        "declared": {name: asdict(d) for name, d in layout.declared.items() if name not in withheld},
        "grid": {name: getattr(grid, name) for name in ("delimiter", "named", "encoding")},
    }
    return Archive(described, {"rows": layout.rows, "cells": np.frombuffer(written.getvalue(), np.uint8)})


def restore_table(archive: Archive) -> Untyped:
    described, stored = archive.manifest, pq.read_table(pa.BufferReader(archive.arrays["cells"]))
    layout = Layout(
        {header: stored[header].combine_chunks().cast(TEXT) for header in stored.column_names},
        archive.arrays["rows"],
        described["units"],
        from_json(tuple[Change, ...], described["changes"]),
        from_json(tuple[Question, ...], described["questions"]),
        from_json(dict[str, Declared], described["declared"]),
    )
    return Untyped("", layout, Grid([], **described["grid"]), withheld=described["withheld"])


def _is_free_text(table: Table, header: str) -> bool:
    """Identifiers are read as text too."""
    return table.variable(header).kind == "text" and pressure_halves(header)[0] not in table.columns


def _is_long_number(table: Table, header: str) -> bool:
    """A hospital number under a header that the reader does not know."""
    variable = table.variable(header)
    if variable.kind != "number" or variable.unit or (values := table.values[header].dropna()).empty:
        return False
    is_long = values.median() >= LONG_NUMBER and not (values % 1).any()
    return bool(is_long and values.nunique() > MOSTLY_DISTINCT * len(values))


def _numbered(cells: pa.Array) -> pa.Array:
    """Each text gives way to its rank. Which rows are one woman's is then found as it was in the file."""
    codes = identifier_codes(pd.Series(pd.array(cells, "str")))
    ranks = pc.utf8_lpad(pa.array(codes).cast(TEXT), 7, "0")
    like_a_number = pc.match_substring_regex(pc.utf8_trim_whitespace(cells), f"^(?:{RECORD_NUMBER})$")
    marks = pc.if_else(like_a_number, pa.scalar("", TEXT), pa.scalar(" withheld", TEXT))
    return pc.if_else(
        codes < 0, pa.scalar("", TEXT), pc.binary_join_element_wise(ranks, marks, pa.scalar("", TEXT))
    )
