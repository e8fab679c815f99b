"""The one reader: a file as a hospital keeps it, typed, with an account of every change and every doubt."""

import difflib
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.arrays import Flags
from gravida.errors import InputError
from gravida.progress import Progress, no_progress
from gravida.reading.choices import ReadingChoices
from gravida.reading.columns.column import Column, as_strings, read_column, text_column
from gravida.reading.columns.definitions import Definer
from gravida.reading.columns.derived import (
    check_pressures,
    derive_columns,
    move_diastolic_halves,
    split_pressures,
    with_halves,
)
from gravida.reading.columns.numbers import Conventions
from gravida.reading.columns.sums import derive_sums
from gravida.reading.formats.grid import Declared, Grid
from gravida.reading.formats.layout import Layout, find_table
from gravida.reading.formats.sources import read_grid
from gravida.reading.headers import looks_like_identifier
from gravida.reading.notation import amount_of, find_name, folded
from gravida.reading.questions import Answer, Change, OpenQuestion, Question
from gravida.reading.redcap.dictionary import read_dictionary
from gravida.reading.redcap.forms import settle_unfilled_forms
from gravida.variables.variable import Variable
from gravida.wording import in_rows, listed, quoted


@dataclass(frozen=True, eq=False)
class Untyped:
    """A table as it was found in its file, before any column is read."""

    name: str
    layout: Layout
    grid: Grid
    """Without its cells."""
    frame_index: pd.Index | None = None
    """A data frame's own."""
    withheld: Mapping[str, bool] | None = None
    """In a kept copy: the columns whose cells were replaced, each with whether it is an identifier."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    values: pd.DataFrame
    """Indexed by the row's number as a spreadsheet shows it. A cell that cannot be read yet is a gap."""
    cells: pd.DataFrame
    """The file's own columns, exactly as typed."""
    choices: ReadingChoices
    changes: tuple[Change, ...]
    questions: tuple[Question, ...]
    suggestions: tuple[Question, ...]
    """Columns that may be known measures. A suggestion blocks nothing, and does nothing until confirmed."""
    identifiers: tuple[str, ...]
    sheets: tuple[str, ...]
    alike_sheets: tuple[str, ...]
    """Where no sheet was chosen and others have this one's headers: this one, and those."""
    columns: Mapping[str, Column]
    conventions: Conventions
    untyped: Untyped

    def __repr__(self) -> str:
        size = f"{len(self):,} rows, {len(self.variables):,} columns"
        return f"<{self.name}: {size}, {len(self.questions)} open questions>"

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The file's columns, and those made from them: the halves of 120/80, BMI, sums and definitions."""
        return tuple(column.variable for column in self.columns.values())

    @cached_property
    def simulated(self) -> bool:
        name = find_name("simulated", self.columns)
        return bool(name and self.variable(name).kind == "binary" and (self.values[name] == 1).all())

    def variable(self, name: str) -> Variable:
        if found := find_name(name, self.columns):
            return self.columns[found].variable
        raise InputError(self.lacks(name))

    def lacks(self, name: str) -> str:
        """Says so, and names the nearest columns."""
        if defined := find_name(name, self.choices.definitions):
            definition = self.choices.definitions[defined]
            found = self._definer.find_sources(definition, self.columns)
            lacking = [quoted(c.column) for c, at in zip(definition.conditions, found, strict=True) if not at]
            return f"{quoted(name)} is yes where {definition}, and the file has no column {listed(lacking)}."
        names = {folded(other): other for other in self.columns}
        close = [quoted(names[key]) for key in difflib.get_close_matches(folded(name), names)]
        hint = (
            f"Did you mean {listed(close)}?" if close else f"It has {listed([*map(quoted, self.cells)], 20)}."
        )
        return f"The file has no column {quoted(name)}. {hint}"

    def settled(self, name: str) -> Variable:
        """A column that is about to be used. Raises the first question that stands in its way."""
        variable = self.variable(name)
        of_file = [question for question in self.questions if not question.column]
        if questions := [*of_file, *self.columns[variable.name].questions]:
            raise OpenQuestion(questions[0])
        return variable

    @cached_property
    def possible_codes(self) -> tuple[Question, ...]:
        """About numbers that may be codes for categories. That matters only where they are to predict."""
        found = (column.possible_codes for column in self.columns.values())
        return () if self.simulated else tuple(codes.question for codes in found if codes)

    def settled_predictor(self, name: str) -> Variable:
        """As `settled`. It also asks about numbers that are likely to be codes."""
        variable = self.settled(name)
        codes = self.columns[variable.name].possible_codes
        if codes and codes.likely and codes.question in self.possible_codes:
            raise OpenQuestion(codes.question)
        return variable

    def read_with(self, choices: ReadingChoices) -> "Table":
        """The same cells, with other choices for their columns."""
        return self if choices == self.choices else read_columns(self.untyped, choices)

    def take(self, kept: Flags) -> "Table":
        """Only these women, without the categories and the questions that concern only the others."""
        values = self.values[kept]

        def still_open(questions: tuple[Question, ...]) -> tuple[Question, ...]:
            return tuple(q for q in questions if not (q.column and q.rows) or values.index.isin(q.rows).any())

        columns = {}
        for name, column in self.columns.items():
            variable = column.variable
            if variable.kind == "category":
                values[name] = values[name].cat.remove_unused_categories()
                variable = replace(variable, levels=tuple(values[name].cat.categories))
            columns[name] = column.take(kept, variable, still_open(column.questions))
        questions = still_open(self.questions)
        return replace(self, values=values, cells=self.cells[kept], questions=questions, columns=columns)

    def with_sums(self, sums: Mapping[str, Sequence[str]]) -> "Table":
        """This table with a column more for each of these sums of its columns."""
        if not sums:
            return self
        choices = replace(self.choices, sums={**self.choices.sums, **{n: tuple(sums[n]) for n in sums}})
        return replace(self._with_columns(derive_sums(self.columns, sums)), choices=choices)

    def origins(self, name: str) -> set[str]:
        """This column, and all those from which it is defined."""
        column = self.columns[self.variable(name).name]
        return {column.variable.name}.union(*(self.origins(source.name) for source in column.made_from))

    @property
    def choices_for_a_model(self) -> ReadingChoices:
        """With what each definition's columns are here, so that it means the same for a new woman."""
        definitions = {
            name: replace(definition, sources=definition.sources or sources)
            for name, definition in self.choices.definitions.items()
            if (found := find_name(name, self.columns)) and (sources := self.columns[found].made_from)
        }
        return replace(self.choices, definitions=definitions)

    @property
    def _definer(self) -> Definer:
        return Definer(self.choices, self.values.index.to_numpy(), self.conventions)

    def _with_columns(self, made: Mapping[str, Column]) -> "Table":
        if not made:
            return self
        values = pd.DataFrame({name: column.values for name, column in made.items()}, self.values.index)
        own = (q for column in made.values() for q in column.questions if q.code in ("sum", "definition"))
        return replace(
            self,
            values=pd.concat([self.values.drop(columns=list(made), errors="ignore"), values], axis=1),
            changes=(*self.changes, *(change for column in made.values() for change in column.changes)),
            questions=(*self.questions, *own),
            columns={**self.columns, **made},
        )


def read_table(
    source: str | Path | bytes | pd.DataFrame,
    name: str = "",
    choices: ReadingChoices = ReadingChoices(),  # noqa: B008 (it is frozen)
    progress: Progress = no_progress,
    dictionary: str | Path | bytes | pd.DataFrame | None = None,
) -> Table:
    if dictionary is not None:
        choices = replace(choices, dictionary=read_dictionary(dictionary, encoding=choices.encoding))
    grid = read_grid(source, choices.sheet, choices.encoding)
    progress(0.3)
    untyped = Untyped(
        name or file_name(source),
        find_table(grid, choices),
        replace(grid, columns=[]),
        source.index if isinstance(source, pd.DataFrame) else None,
    )
    return read_columns(untyped, choices, progress)


def file_name(source: object) -> str:
    """A file's name need not be valid text, and this one goes into reports."""
    return Path(source).name.encode(errors="replace").decode() if isinstance(source, str | Path) else "Table"


def read_columns(untyped: Untyped, choices: ReadingChoices, progress: Progress = no_progress) -> Table:
    grid, as_typed, named = untyped.grid, untyped.layout, choices.columns.keys() - choices.optional
    if choices.dictionary and choices.dictionary.name not in choices.optional:
        choices.dictionary.check(as_typed.cells)
    layout = move_diastolic_halves(settle_unfilled_forms(as_typed, choices))
    conventions = _conventions(layout.cells, grid, choices)
    withheld = untyped.withheld or {}
    identifiers = tuple(h for h in layout.cells if withheld.get(h, _identifies(h, layout, choices)))
    choices = with_halves(choices.without_values_of(identifiers), layout.cells)

    def read(place: int, header: str) -> list[Column]:
        progress(0.4 + 0.6 * place / len(layout.cells))
        if header in identifiers or header in withheld:
            return [text_column(header, layout.cells[header])]
        asked = (
            *_uncalculated(header, layout, choices),
            *(q for q in layout.questions if q.column == header),
        )
        made = _read_or_split(header, layout, choices, conventions)
        return [replace(column, questions=(*asked, *column.questions)) for column in made]

    # Arrow and NumPy release the interpreter, so long columns are read side by side.
    with ThreadPoolExecutor(4) as pool:
        each = pool.map if len(layout.rows) > 50_000 else map
        columns = {c.variable.name: c for made in each(read, count(), layout.cells) for c in made}
    columns = check_pressures(columns, layout.rows, choices)
    of_file = (question for question in layout.questions if not question.column)
    questions = (*of_file, *(q for column in columns.values() for q in column.questions))
    columns |= derive_columns(columns)
    index = pd.Index(layout.rows, name="row")
    table = Table(
        name=untyped.name,
        values=pd.DataFrame({key: column.values for key, column in columns.items()}, index, copy=False),
        cells=pd.DataFrame(
            {key: as_strings(cells) for key, cells in as_typed.cells.items()}, index, copy=False
        ),
        choices=choices.lenient(),
        changes=(*layout.changes, *(change for column in columns.values() for change in column.changes)),
        questions=questions,
        suggestions=tuple(column.suggestion for column in columns.values() if column.suggestion),
        identifiers=identifiers,
        sheets=grid.sheets,
        alike_sheets=grid.alike_sheets,
        columns=columns,
        conventions=conventions,
        untyped=untyped,
    ).with_sums(choices.sums)
    table = table._with_columns(Definer(choices, layout.rows, conventions).derive(table.columns))
    for name in sorted(named):
        table.variable(name)
    return table


def _identifies(header: str, layout: Layout, choices: ReadingChoices) -> bool:
    chosen = choices.column(header).identifier
    return looks_like_identifier(header, layout.cells[header]) if chosen is None else chosen


def _uncalculated(header: str, layout: Layout, choices: ReadingChoices) -> list[Question]:
    formulas = layout.declared.get(header, Declared()).uncalculated
    rows = np.intersect1d(formulas, layout.rows).tolist() if formulas else []
    if not rows or choices.column(header).uncalculated:
        return []
    message = (
        f"In {quoted(header)}, the formulas in {in_rows(rows)} were never calculated. "
        "Open the workbook in a spreadsheet program, recalculate it and save it, or read them as missing."
    )
    answer = Answer("Read them as missing", "uncalculated", "missing", header)
    return [Question("uncalculated", header, message, tuple(rows), (answer,))]


def _read_or_split(
    header: str, layout: Layout, choices: ReadingChoices, conventions: Conventions
) -> list[Column]:
    cells, chosen = layout.cells[header], choices.column(header)
    halves = {} if chosen.kind else split_pressures(header, cells)
    if not halves or halves.keys() & layout.cells:
        unit, declared = layout.units.get(header, ""), layout.declared.get(header, Declared())
        return [read_column(header, cells, layout.rows, chosen, conventions, unit, declared)]
    split = Change(header, "Split into systolic and diastolic pressure", len(cells))
    return [
        replace(text_column(header, cells), changes=(split,)),
        *(
            read_column(n, half, layout.rows, choices.column(n), conventions, "mmHg")
            for n, half in halves.items()
        ),
    ]


def _conventions(cells: Mapping[str, pa.Array], grid: Grid, choices: ReadingChoices) -> Conventions:
    if grid.named:
        return Conventions(choices.decimal, day_first=choices.day_first, typed=True)
    delimiter = grid.delimiter
    head = {
        cell for column in cells.values() for cell in column[:100].to_pylist() if "," in cell or "." in cell
    }
    proven = frozenset(amount.mark for cell in head if (amount := amount_of(folded(cell))) and amount.mark)
    usual = proven == {"."} or (delimiter != ";" and not proven)
    point = choices.decimal == "." if choices.decimal else usual
    return Conventions(choices.decimal, proven, point or not delimiter, choices.day_first)
