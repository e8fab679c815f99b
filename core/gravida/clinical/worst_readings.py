"""A list may hold more than one reading of a woman, or one that is in doubt. For alerts, the worst counts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np
import pyarrow.compute as pc

from gravida.arrays import Flags, Floats, Ints
from gravida.clinical import plausible
from gravida.clinical.alerts import ALERTS, TODAY, late_pressure, raised_glucose, remarks
from gravida.clinical.dating import Dating, dated
from gravida.clinical.visits import Basis, Reading, Visits, read_visits
from gravida.matching.columns import ALERTING, Matching
from gravida.matching.match import Match, field, header_of
from gravida.matching.vital_signs import PRESSURE, VITAL_SIGNS
from gravida.notes import Note, Notes
from gravida.reading.notation import pressures_in
from gravida.variables.known import MEASURES

_WITH_NUMBER = re.compile(r"\d[.,]?\d")


@dataclass(frozen=True, eq=False)
class Triage:
    matching: Matching
    as_read: Visits
    """With the mean of her pressures."""
    worst: Visits
    """For alerts and checklists."""
    notes: Notes
    """Where an alert came from, if not from a plain reading, and the remarks on her values."""

    @property
    def checked(self) -> dict[str, Flags]:
        """For each vital sign, the women of whom there is a reading."""
        return {
            name: ~np.all([self.worst.is_unknown(key) for key in keys], axis=0)
            for name, keys in VITAL_SIGNS.items()
        }

    @property
    def needs_review(self) -> Flags:
        """Those with an alert, or a glucose to review."""
        return np.any([raised_glucose(self.worst), *(alert.applies(self.worst) for alert in ALERTS)], axis=0)

    @cached_property
    def empty(self) -> Flags:
        """Such a row may be a subheading, or a woman who has yet to be seen."""
        cells = self.matching.table.cells.filter(self.matching.used)
        return (cells == "").all(axis=1).to_numpy() & ~self.needs_review

    def gravest_first(self, need_a_look: Flags) -> Ints:
        """Urgent alerts, then other alerts, then the women who need a look, and empty rows last."""
        gravity = sum(np.where(alert.applies(self.worst), alert.gravity, 0) for alert in ALERTS)
        gravity += np.where(late_pressure(self.worst), TODAY, 0)
        return np.lexsort((self.empty, ~need_a_look, ~self.needs_review, -gravity))


def triage(matching: Matching, dating: Dating | None = None) -> Triage:
    as_read, in_one_cell = _several_in_a_cell(matching, read_visits(matching))
    women = as_read = dated(as_read, matching, dating or Dating())
    pressures = [*in_one_cell]
    for reading in in_one_cell:
        women = _with_worst_reading(women, reading)
    further = [match for match in matching.further if match.is_readable]
    for match in further:
        key = match.variable.measure
        women = replace(
            women, faults={**women.faults, key: {**match.read.faults, **women.faults.get(key, {})}}
        )
    notes = Notes(len(women))
    for readings in filter(None, _more_readings(matching, further, as_read)):
        before = women
        for reading in readings:
            women = _with_worst_reading(women, reading)
        notes += _sources(readings[0], _newly_alerted(women, before))
        pressures += [reading for reading in readings if reading.basis == "further"]
    usual = {key: _mean([as_read[key], *(r.values for r in pressures if r.key == key)]) for key in PRESSURE}
    assert as_read.calendar is not None
    notes += remarks(women) + as_read.calendar.notes
    as_read = replace(as_read, values={**as_read.values, **usual})
    return Triage(matching, as_read, replace(women, usual=usual), notes)


def _several_in_a_cell(matching: Matching, women: Visits) -> tuple[Visits, list[Reading]]:
    """A cell such as "128/82, 132/84" is no fault. Its first reading stays, and the others are returned."""
    faulty = women.faults.get("systolic", ())
    found = {at: pairs for at in faulty if (pairs := pressures_in(_whole_cell(matching, at)))}
    if not found:
        return women, []
    table = np.full((max(map(len, found.values())), 2, len(women)), np.nan)
    for at, pairs in found.items():
        table[: len(pairs), :, at] = pairs
    values, faults, source = dict(women.values), dict(women.faults), matching.known["systolic"]
    for key, first in zip(PRESSURE, table[0], strict=True):
        values[key] = np.where(np.isnan(first), women[key], first)
        faults[key] = {at: why for at, why in faults.get(key, {}).items() if at not in found}
    others = [
        Reading(key, half, source) for pair in table[1:] for key, half in zip(PRESSURE, pair, strict=True)
    ]
    return replace(women, values=values, faults=faults), others


def _whole_cell(matching: Matching, at: int) -> str:
    """Blank where her diastolic column has a value of its own, which must not be overwritten."""
    high, low = matching.known["systolic"], matching.known.get("diastolic")
    is_apart = low and low.header != high.header and low.cells[at].as_py().strip()
    return "" if is_apart else high.cells[at].as_py()


def _mean(readings: list[Floats]) -> Floats:
    counts = np.isfinite(readings).sum(axis=0)
    return np.nansum(readings, axis=0) / np.where(counts, counts, np.nan)


def _more_readings(matching: Matching, further: list[Match], as_read: Visits) -> Iterator[list[Reading]]:
    """From one column at a time, and the surest first."""
    for match in further:
        values = match.read.values.copy()
        values[list(match.read.faults)] = np.nan
        yield [Reading(match.variable.measure, values, match, "further")]
    faulty = {matching.known[key]: as_read.faults[key] for key in ALERTING if as_read.faults.get(key)}
    for match, faults in (faulty | {match: match.read.faults for match in further}).items():
        yield _plausible(match, faults, match.unit, "doubtful")
    yield _swapped_pressures(matching, as_read)
    table, supposed = matching.table, {suspect.column: suspect.key for suspect in matching.suspects}
    supposed |= {m.column: m.variable.measure for m in matching.further if m.column and m.question}
    for name, key in supposed.items():
        match = Match(table, field(key), "further", name)
        unit = match.stated_unit or ("mmHg" if MEASURES[key].unit == "mmHg" else "")
        yield _plausible(match, range(len(table)), unit, "supposed")
    pressures = (match for key, match in matching.known.items() if MEASURES[key].unit == "mmHg")
    signs = (matching.known[key] for key in ALERTING if key in as_read.faults.keys() & matching.known.keys())
    vital = {match.header for match in (*signs, *further, *pressures)}
    vital |= {header_of(table, name) for name in supposed}
    for name in table.cells.columns.tolist():
        if name not in vital and name not in table.identifiers and table.choices.column(name).measure != "":
            match = Match(table, field("systolic"), "further", name)
            yield _found(match, _with_words(match), plausible.in_text, "in_text")


def _with_words(match: Match) -> list[int]:
    """The places of the cells that may be remarks, in a column of any kind."""
    if match.source.variable.kind not in ("category", "text"):
        return list(match.source.faults)
    if len(match.cells) == 1:
        # Arrow compiles its pattern at each call, which takes longer than reading one cell.
        return [0] if _WITH_NUMBER.search(match.cells[0].as_py() or "") else []
    with_number = pc.match_substring_regex(match.cells, _WITH_NUMBER.pattern.replace(r"\d", r"\p{Nd}"))
    return np.flatnonzero(with_number.to_numpy(False)).tolist()


def _plausible(match: Match, places: Iterable[int], unit: str, basis: Basis) -> list[Reading]:
    key = match.variable.measure
    # Both halves of a split column hold the whole of such a cell, so the first speaks for both.
    if key == "diastolic" and match.header != match.column:
        return []
    return _found(match, places, partial(plausible.in_cell, key=key, unit=unit), basis)


def _found(
    match: Match, places: Iterable[int], read: Callable[[str], Iterable[plausible.Value]], basis: Basis
) -> list[Reading]:
    places, values_in = list(places), cache(lambda cell: tuple(read(cell)))
    if not places:
        return []
    found: dict[str, Floats] = defaultdict(lambda: np.full(len(match.table), np.nan))
    for at, cell in zip(places, match.cells.take(np.array(places, int)).to_pylist(), strict=True):
        for key, value in values_in(cell):
            found[key][at] = _worse(key)(found[key][at], value)
    return [Reading(key, values, match, basis) for key, values in found.items()]


def _swapped_pressures(matching: Matching, as_read: Visits) -> list[Reading]:
    """Pressures that are in each other's columns, such as 112 and 168."""
    if not {"systolic", "diastolic"} <= as_read.faults.keys() & matching.known.keys():
        return []
    high, low = (matching.known[key] for key in ("systolic", "diastolic"))
    swapped = (high.read.values < low.read.values) & ~MEASURES["systolic"].impossible(low.read.values, "mmHg")
    values = np.where(swapped, low.read.values, np.nan)
    return [Reading("systolic", values, low, "doubtful")] if swapped.any() else []


def _worse(key: str) -> np.ufunc:
    return np.fmin if key == "haemoglobin" else np.fmax


def _with_worst_reading(women: Visits, reading: Reading) -> Visits:
    worst = _worse(reading.key)(women[reading.key], reading.values)
    return replace(women, values={**women.values, reading.key: worst}, readings=(*women.readings, reading))


def _newly_alerted(women: Visits, before: Visits) -> Flags:
    return np.any([alert.applies(women) & ~alert.applies(before) for alert in ALERTS], axis=0)


def _sources(reading: Reading, alerted: Flags) -> Notes:
    code, header = f"alert_{reading.basis}", reading.source.header
    vital_sign = next(name for name, keys in VITAL_SIGNS.items() if reading.key in keys)
    notes = {at: Note(code, vital_sign, reading.typed(at), header) for at in np.flatnonzero(alerted).tolist()}
    return Notes.at(len(alerted), notes)
