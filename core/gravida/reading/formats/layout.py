"""Where the table lies in a sheet: below titles, above totals and notes, among empty rows and columns."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gravida.arrays import Ints
from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.formats.grid import MARGIN, TEXT, Declared, Grid, check_size, filled
from gravida.reading.formats.merged_cells import fill_merged_cells, last_header_row
from gravida.reading.notation import amount_of, folded, is_value, unit_of
from gravida.reading.questions import Answer, Change, OpenQuestion, Question
from gravida.wording import in_rows, quoted

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|mean|average|median|count|summe|gesamt)( ?[:(].*)?")
# These could as well be a woman's initials or name, so they count only beside nothing but figures.
_SHORT_TOTAL = re.compile(r"sd|n|min(imum)?|max(imum)?|range")
_FIGURE = re.compile(r"[-\d.,%() –]+")
_READING = re.compile(r"\d+([.,]\d+)?|\d{2,3} ?/ ?\d{2,3}")
_NOT_HERS_NOW = re.compile(
    r"partner|father|husband|baby|infant|neonat|deliver|at birth|post.?(natal|partum)", re.I
)
_PROSE = re.compile(r"^[*#†(]|[:=]|\S+ \S+ \S+")
_VISIT = ("redcap_event_name", "redcap_repeat_instrument", "redcap_repeat_instance", "Event Name")


@dataclass(frozen=True)
class Layout:
    cells: dict[str, pa.Array]
    rows: Ints
    """Each woman's row in the file, counted from 1."""
    units: dict[str, str]
    changes: tuple[Change, ...]
    questions: tuple[Question, ...] = ()
    declared: dict[str, Declared] = field(default_factory=dict)


def find_table(grid: Grid, choices: ReadingChoices) -> Layout:
    used = filled(grid.columns[0]) if grid.columns else np.zeros(0, bool)
    for column in grid.columns[1:]:
        blank = np.flatnonzero(~used)
        used[blank] = filled(column.take(blank))
    filled_rows = np.flatnonzero(used)
    if not len(filled_rows):
        raise InputError("The file is empty.")
    header = _header_row(grid, filled_rows, choices.header_row)
    if choices.header_row is None and not _is_units(_row(grid, lowest := last_header_row(grid, header))):
        header = lowest
    grid = fill_merged_cells(grid, header, used)
    names = [" ".join(column[header].as_py().split()) if header >= 0 else "" for column in grid.columns]
    body = filled_rows[np.searchsorted(filled_rows, header, "right") :]
    changes = list(grid.changes)

    def leave_out(rows: Ints, what: str, may_be_women: bool = False) -> Ints:
        if not len(rows):
            return body
        changes.append(
            Change("", f"Left out {what} ({in_rows((rows + 1).tolist())})", len(rows), may_be_women)
        )
        return body[~np.isin(body, rows)]

    leave_out(np.arange(header), "what stands above the header")
    leave_out(header + 1 + np.flatnonzero(~used[header + 1 :]), "empty rows")
    units = [""] * len(names)
    if len(body) and not grid.named and _is_units(below := _row(grid, body[0])):
        units, body = [unit_of(word) for word in below], leave_out(body[:1], "the row of units, once read")
    if not grid.named and header >= 0:
        body = leave_out(_repeated_headers(grid, header), "repeats of the header")
    if not grid.named and not choices.keep_foot:
        body = leave_out(
            _footer_rows(grid, body, sum(map(bool, names))), "totals and notes at the foot", may_be_women=True
        )
    hidden = body[np.isin(body, grid.hidden)] if grid.hidden else body[:0]
    questions = (_hidden_rows(hidden),) if len(hidden) and choices.hidden_rows is None else ()
    if choices.hidden_rows == "skip":
        body = leave_out(hidden, "hidden rows, as chosen", may_be_women=True)
    if not len(body):
        raise InputError("The file has a header but no rows of values.")
    changes += _check_lengths(grid, header, body)

    unbroken = body[-1] - body[0] + 1 == len(body)
    columns = [c[int(body[0]) : int(body[-1]) + 1] if unbroken else c.take(body) for c in grid.columns]
    kept = [place for place, name in enumerate(names) if name or filled(columns[place]).any()]
    check_size(len(body), len(kept))
    if empty := len(columns) - len(kept):
        changes.append(Change("", f"Left out empty columns with no header ({empty})", 0))
    cells: dict[str, pa.Array] = {}
    groups = _groups(grid, header)
    for place in kept:
        # A header merged down over two rows stands in the upper one.
        merged = grid.columns[place][header - 1].as_py().strip() if groups[place] else ""
        name = stem = names[place] or merged or f"Column {place + 1}"
        if names[place] and (names.count(name) > 1 or _NOT_HERS_NOW.search(groups[place])):
            name = stem = f"{groups[place]} {name}".strip()
        copy = 1
        while name in cells or (name != names[place] and name in names):
            name = f"{stem} ({(copy := copy + 1)})"
        if name != names[place]:
            changes.append(Change(name, "Named a column whose header is blank, repeated or under a label", 1))
        cells[name] = columns[place]
    stated = {name: units[place] for name, place in zip(cells, kept, strict=True)}
    declared = {name: grid.declared[at] for name, at in zip(cells, kept, strict=True) if at in grid.declared}
    return _settle_visits(Layout(cells, body + 1, stated, tuple(changes), questions, declared), choices)


def _hidden_rows(rows: Ints) -> Question:
    numbers = (rows + 1).tolist()
    answers = (
        Answer("Read the hidden rows too", "hidden_rows", "read"),
        Answer("Leave them out", "hidden_rows", "skip"),
    )
    message = f"The sheet hides {in_rows(numbers)}, perhaps by a filter. Say whether to read hidden rows."
    return Question("hidden_rows", "", message, tuple(numbers), answers)


def _row(grid: Grid, row: int) -> list[str]:
    return [folded(column[row].as_py()) for column in grid.columns]


def _is_units(row: list[str]) -> bool:
    words = [word for word in row if word]
    units = sum(bool(unit_of(word)) for word in words)
    described = sum(bool(re.fullmatch(r"[(\[].*[)\]]|\w+/[\w/]+|units?|text|-", word)) for word in words)
    return (
        (units > 0 or set(words) == {"-"})
        and 2 * (units + described) > len(words)
        and not any(map(is_value, words))
    )


def _header_row(grid: Grid, filled_rows: Ints, chosen: int | None) -> int:
    if grid.named:
        return 0
    if chosen is not None:
        if not 0 <= chosen <= filled_rows[-1] + 1:
            raise InputError(
                f"The header cannot be row {chosen}: the file ends at row {filled_rows[-1] + 1}."
            )
        return chosen - 1
    top = [_row(grid, row) for row in filled_rows[:MARGIN]]
    widths = [sum(map(bool, row)) for row in top]
    place = next(place for place, width in enumerate(widths) if 2 * width > max(widths))

    def heads_values(place: int) -> bool:
        pairs = zip(top[place], top[place + 1], strict=True)
        names = not any(map(is_value, top[place])) and not _is_units(top[place])
        return names and any(above and is_value(below) for above, below in pairs)

    # A wide title, or a row that groups the columns, is followed by a fuller row of names.
    for later in range(place + 1, min(place + 10, len(top) - 1)):
        if widths[later] > max(widths[:later]) and heads_values(later):
            place = later
            break
    # A header that names few of its columns stands right above the first values.
    if place and 2 * sum(map(is_value, top[place])) >= widths[place] and widths[place - 1] > 1:
        place -= 1
    row = int(filled_rows[place])
    values = sum(is_value(word) for word in top[place] if word not in ("y", "n", "no"))
    if 2 * values > widths[place] - 1 + (widths[place] < 3):
        answers = (
            Answer("There is no header", "header_row", 0),
            Answer("It is the header", "header_row", row + 1),
        )
        message = (
            f"Row {row + 1} holds values, not the names of columns. Say which row is the header, if any."
        )
        raise OpenQuestion(Question("header_row", "", message, (row + 1,), answers))
    return row


def _groups(grid: Grid, header: int) -> list[str]:
    """Labels such as "Visit 1" that span several columns, just above the header."""
    above = pd.Series([column[header - 1].as_py().strip() or None for column in grid.columns], dtype=object)
    return list(above.ffill().fillna("")) if header > 0 and above.count() > 1 else [""] * len(above)


def _repeated_headers(grid: Grid, header: int) -> Ints:
    first, *others = grid.columns
    rows = np.flatnonzero(pc.equal(first[header + 1 :], first[header]).to_numpy(False)) + header + 1
    for column in others:
        rows = rows[pc.equal(column.take(rows), column[header]).to_numpy(False)]
    return rows if others else rows[:0]


def _footer_rows(grid: Grid, body: Ints, width: int) -> Ints:
    end = len(body)
    tail = body[-2 * MARGIN :]
    breaks = tail[1:][np.diff(tail) > 1]
    while end > max(1, len(body) - MARGIN) and width > 1:
        row = _row(grid, body[end - 1])
        words = [word for word in row if word]
        if not words:
            break
        labels = grid.columns[row.index(words[0])]
        figures = _SHORT_TOTAL.fullmatch(words[0]) and words[1:] and all(map(_FIGURE.fullmatch, words[1:]))
        total = (figures or _TOTAL.fullmatch(words[0])) and pc.sum(
            pc.equal(labels, labels[body[end - 1]])
        ).as_py() == 1
        apart = len(breaks) and 0 <= body[end - 1] - breaks[-1] < MARGIN
        length = grid.lengths.get(body[end - 1], width)
        sparse = (2 * len(words) <= width or length < width) and not any(map(is_value, words[:1]))
        prose = _PROSE.search(words[0]) and (len(words) == 1 or apart or length < width)
        # A legend's heading has no first cell; a source's name stands apart.
        aside = (apart and " " in words[0]) or (end < len(body) and not row[0])
        readings = [word for word in words[1:] if _READING.fullmatch(word)]
        measured = len(readings) > 1 or any("/" in word for word in readings)
        note = sparse and not measured and (prose or (aside and not any(map(is_value, words))))
        ruled_off = len(words) == 1 and not any(map(str.isalnum, words[0]))
        if not (total or note or ruled_off or (not row[0] and _sums(grid, row, body[: end - 1]))):
            break
        end -= 1
    return body[end:]


def _sums(grid: Grid, row: list[str], above: Ints) -> bool:
    """Whether a row with no label holds nothing but the sums of the columns above it."""
    largest = 0.0
    for column, word in zip(grid.columns, row, strict=True):
        if word:
            if not (amount := amount_of(word)) or amount.point is None:
                return False
            numbers = pd.to_numeric(column.take(above).to_pandas(), errors="coerce")
            if not np.isclose(numbers.sum(), amount.point):
                return False
            largest = max(largest, numbers.gt(0).sum())
    return largest > 2


def _check_lengths(grid: Grid, header: int, body: Ints) -> list[Change]:
    length = grid.lengths.get(header, grid.usual_length) if grid.delimiter else len(grid.columns)
    beyond = [filled(column.take(body)) for column in grid.columns[length:]]
    if np.any(beyond):
        raise InputError(
            f"There are more cells than headers in {in_rows((body[np.any(beyond, axis=0)] + 1).tolist())}. "
            f"Put quotation marks round any value that holds {quoted(grid.delimiter)}, or save as xlsx."
        )
    short = np.array([row for row, n in grid.lengths.items() if n < length], int)
    short = short[np.isin(short, body, kind="table")] if len(short) else short
    if not len(short):
        return []
    where = in_rows((short + 1).tolist())
    return [Change("", f"Read the cells that short rows lack as missing ({where})", len(short))]


def _settle_visits(layout: Layout, choices: ReadingChoices) -> Layout:
    """A REDCap export has a row for each visit of a record, and its first column names the record."""
    marks = [name for name in layout.cells if name in _VISIT]
    if not marks or choices.visits == "rows":
        return layout
    frame = pa.table(layout.cells).to_pandas()
    record = frame.iloc[:, 0]
    if record.is_unique:
        return layout
    # The arms of a trial share their visits.
    visit = frame[marks].agg(" ".join, axis="columns").str.replace(r"_arm_\d+| \(Arm .*?\)", "", regex=True)
    visit = visit.str.split().str.join(" ")
    twice = pd.concat([record, visit], axis="columns").duplicated().to_numpy()
    if choices.visits is None:
        message = f"The {len(frame):,} rows are visits of {record.nunique():,} records. Say how to read them."
        answers = (
            Answer("One row a woman, her visits side by side", "visits", "columns"),
            Answer("Keep a row for each visit", "visits", "rows"),
        )
        return replace(layout, questions=(*layout.questions, Question("visits", "", message, (), answers)))
    if twice.any():
        raise InputError(f"A record has the same visit twice ({in_rows(layout.rows[twice].tolist())}).")
    first = ~record.duplicated().to_numpy()
    cells = {record.name: pa.array(record[first].tolist(), TEXT)}
    for name in frame.columns[1:].drop(marks, errors="ignore"):
        visits = visit[frame[name] != ""].unique()
        for label in visits:
            values = frame[name].set_axis(record)[(visit == label).to_numpy()]
            aligned = values.reindex(record[first], fill_value="").tolist()
            cells[name if len(visits) == 1 else f"{name} [{label}]"] = pa.array(aligned, TEXT)
    joined = Change("", "Joined later visits to each record's first row", int((~first).sum()))
    return replace(layout, cells=cells, rows=layout.rows[first], changes=(*layout.changes, joined))
