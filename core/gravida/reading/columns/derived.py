"""What takes two columns, or makes them: 120/80, a diastolic pressure above the systolic, BMI."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gravida.arrays import Floats, Ints
from gravida.reading.choices import ReadingChoices
from gravida.reading.columns.column import Column
from gravida.reading.columns.numbers import answers_to_impossible
from gravida.reading.formats.grid import TEXT
from gravida.reading.formats.layout import Layout
from gravida.reading.headers import read_header
from gravida.reading.notation import GAPS, PRESSURES, folded
from gravida.reading.questions import Change, Question
from gravida.variables.known import MEASURES, SYSTOLIC_OF
from gravida.wording import in_rows, quoted


def split_pressures(name: str, cells: pa.Array) -> dict[str, pa.Array]:
    """The two halves of a column of readings such as 120/80, or nothing. Other text stays in both."""
    if read_header(name).measure is MEASURES["systolic"]:
        return {}
    head = pa.array(
        [cell for cell in cells[:2000].unique().to_pylist()[:200] if folded(cell) not in GAPS], TEXT
    )
    readings = pc.extract_regex(head, PRESSURES).drop_null().to_pylist()
    plausible = sum(int(pair["systolic"]) > max(59, int(pair["diastolic"])) for pair in readings)
    if not plausible or 2 * plausible < len(head) - 1:
        return {}
    halves = zip(pressure_halves(name), (r"\1", r"\2"), strict=True)
    return {half: pc.replace_substring_regex(cells, PRESSURES, group) for half, group in halves}


def move_diastolic_halves(layout: Layout) -> Layout:
    """Where the systolic column holds 120/80, the 80 goes to the diastolic one, unless that differs."""
    cells, changes = dict(layout.cells), list(layout.changes)
    measures = {name: read_header(name).measure for name in cells}
    highs, lows = ([n for n in cells if measures[n] is MEASURES[key]] for key in ("systolic", "diastolic"))
    if len(highs) != 1 or len(lows) > 1:
        return layout
    high, low = highs[0], next(iter(lows), "diastolic")
    if not pc.any(whole := pc.match_substring_regex(cells[high], PRESSURES)).as_py():
        return layout
    first, second = (pc.replace_substring_regex(cells[high], PRESSURES, group) for group in (r"\1", r"\2"))
    own = pc.utf8_trim_whitespace(cells.get(low, pa.repeat(pa.scalar("", TEXT), len(first))))
    parted = pc.and_(whole, pc.or_(pc.equal(own, ""), pc.equal(own, second)))
    cells |= {high: pc.if_else(parted, first, cells[high]), low: pc.if_else(parted, second, own)}
    if count := pc.sum(parted).as_py():
        changes.append(
            Change(high, f"Moved the second half of readings such as 120/80 to {quoted(low)}", count)
        )
    return replace(layout, cells=cells, changes=tuple(changes))


def pressure_halves(name: str) -> list[str]:
    return [f"{name.replace('(mmHg)', '').strip()} {half}" for half in ("systolic", "diastolic")]


def with_halves(choices: ReadingChoices, cells: Mapping[str, pa.Array]) -> ReadingChoices:
    """What was said of a column of readings such as 120/80 is said of both its halves."""
    for name, column in cells.items():
        chosen = choices.column(name)
        if (chosen.measure is not None or chosen.also) and not chosen.kind and split_pressures(name, column):
            for half, key in zip(pressure_halves(name), ("systolic", "diastolic"), strict=True):
                choices = choices.with_column(half, measure=chosen.measure and key, also=chosen.also and key)
    return choices


def _sole_column(columns: Mapping[str, Column], measure: str) -> Column | None:
    found = [column for column in columns.values() if column.variable.measure == measure]
    return found[0] if len(found) == 1 else None


def _in_own_unit(column: Column) -> Floats:
    measure = MEASURES[column.variable.measure]
    values = column.values.copy()
    values[list(column.faults)] = np.nan
    return measure.convert(values, column.variable.unit, measure.unit)


def check_pressures(columns: Mapping[str, Column], rows: Ints, choices: ReadingChoices) -> dict[str, Column]:
    """The columns, with a question on both pressures wherever the diastolic is not the lower."""
    checked = dict(columns)
    for diastolic, systolic in SYSTOLIC_OF.items():
        if not (low := _sole_column(columns, diastolic)) or not (high := _sole_column(columns, systolic)):
            continue
        wrong = _in_own_unit(low) >= _in_own_unit(high)
        rules = {choices.column(column.variable.name).impossible for column in (low, high)}
        if not wrong.any() or "keep" in rules:
            continue
        for column in (low, high):
            name, where = column.variable.name, tuple(rows[wrong].tolist())
            if "missing" in rules:
                change = Change(name, "Read pressures that are the wrong way round as missing", len(where))
                values = np.where(wrong, np.nan, column.values)
                checked[name] = replace(column, values=values, changes=(*column.changes, change))
                continue
            message = (
                f"{quoted(low.variable.name)} is not below {quoted(high.variable.name)} in {in_rows(where)}. "
                "They may be swapped. Say how to read them, or correct the file."
            )
            question = Question("impossible", name, message, where, answers_to_impossible(name))
            fault = "the diastolic pressure is not below the systolic; they may be swapped"
            faults = column.faults | dict.fromkeys(np.flatnonzero(wrong).tolist(), fault)
            checked[name] = replace(column, questions=(*column.questions, question), faults=faults)
    return checked


def derive_columns(columns: Mapping[str, Column]) -> dict[str, Column]:
    """A quantity that the file lacks, such as BMI, from its confirmed sources, with their questions."""
    derived = {}
    present = {column.variable.measure for column in columns.values()}
    present |= {measure.key for name in columns if (measure := read_header(name).measure)}
    for key, measure in MEASURES.items():
        parts = {source: column for source in measure.sources if (column := _sole_column(columns, source))}
        if key in present or not (measure.derivation and measure.unit and measure.sources_among(parts)):
            continue
        with np.errstate(all="ignore"):
            values = measure.derivation.formula({source: _in_own_unit(c) for source, c in parts.items()})
        values[~np.isfinite(values)] = np.nan
        name = f"{measure.label} ({measure.unit})"
        sources = " and ".join(quoted(column.variable.name) for column in reversed(parts.values()))
        change = Change(name, f"Worked out from {sources}", int(np.isfinite(values).sum()))
        questions = tuple(question for column in parts.values() for question in column.questions)
        faults = inherited_faults({source: column.faults for source, column in parts.items()})
        derived[name] = Column(measure.variable(name), None, values, (change,), questions, faults)
    return derived


def inherited_faults(of_sources: Mapping[str, Mapping[int, str]]) -> dict[int, str]:
    named = ((MEASURES[key].in_sentence, faults) for key, faults in of_sources.items())
    return {at: f"her {name} {why}" for name, faults in named for at, why in faults.items()}
