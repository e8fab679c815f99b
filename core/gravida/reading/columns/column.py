"""From a column of text to a typed variable."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gravida.arrays import Flags, Floats, Ints
from gravida.reading.choices import ColumnChoices
from gravida.reading.columns.category_codes import PossibleCodes, possible_codes
from gravida.reading.columns.numbers import Conventions, Numbers, read_numbers
from gravida.reading.columns.ratios import read_ratios
from gravida.reading.columns.words import Words
from gravida.reading.formats.grid import TEXT, Declared
from gravida.reading.headers import hinted_measure, read_header
from gravida.reading.notation import BAND, BOUND, YES_NO, amount_of, date_of, folded, number_text
from gravida.reading.questions import Answer, Change, Question
from gravida.variables.known import MEASURES, Measure
from gravida.variables.variable import Kind, Variable
from gravida.wording import quoted

MOST_LEVELS = 60
_BLANK, _GAP = pa.scalar("", TEXT), pa.scalar(None, TEXT)
_STRINGS = pd.StringDtype("pyarrow", np.nan)


@dataclass(frozen=True, eq=False)
class Column:
    variable: Variable
    cells: pa.Array
    values: Any
    """An array, typed as Variable describes."""
    changes: tuple[Change, ...] = ()
    questions: tuple[Question, ...] = ()
    faults: dict[int, str] = field(default_factory=dict)
    """What is wrong with each cell in question, by its place in the column."""
    suggestion: Question | None = None
    spellings: tuple[str, str] = ("0", "1")
    """How a binary column writes no and yes."""
    possible_codes: PossibleCodes | None = None
    made_from: tuple[Variable, ...] = ()
    """For a defined column: that of each of its conditions."""

    def take(self, kept: Flags, variable: Variable, questions: tuple[Question, ...]) -> "Column":
        places = np.cumsum(kept) - 1 if self.faults else kept
        return replace(
            self,
            variable=variable,
            cells=None if self.cells is None else self.cells.filter(kept),
            values=self.values[kept],
            questions=questions,
            faults={int(places[at]): fault for at, fault in self.faults.items() if kept[at]},
        )


def text_column(name: str, cells: pa.Array) -> Column:
    trimmed = pc.utf8_trim_whitespace(cells)
    return Column(
        Variable(name, "text"), cells, as_strings(pc.if_else(pc.equal(trimmed, _BLANK), _GAP, trimmed))
    )


def as_strings(cells: pa.Array) -> pd.arrays.ArrowStringArray:
    """As `pd.array(cells, "str")` is, without its search for the type."""
    return pd.arrays.ArrowStringArray(cells, dtype=_STRINGS)


def read_column(
    name: str,
    cells: pa.Array,
    rows: Ints,
    choices: ColumnChoices,
    conventions: Conventions,
    unit: str = "",
    declared: Declared = Declared(),  # noqa: B008 (it is frozen)
) -> Column:
    choices = replace(choices, kind=choices.kind or declared.kind)
    if choices.kind == "text" or (choices.kind is None and _is_prose(cells)):
        return text_column(name, cells)
    words = Words(name, _dates_alone(name, cells, choices.kind), rows, choices)
    named = read_header(name).measure if choices.measure is None else MEASURES.get(choices.measure)
    if named and named.shorthand and _is_numeric(words, named):
        words.read_shorthand(named.shorthand)
    if not named and choices.kind in (None, "number"):
        read_ratios(words, read_header(name, choices.unit or unit).unit)
    answers = _yes_or_no(words, named)
    kind = choices.kind or _kind(words, answers, named)
    extras: dict[str, Any] = {}
    measure = named.key if named and named.kind == kind else ""
    if kind == "number":
        numbers = read_numbers(words, conventions, unit, declared.doubtful)
        variable = Variable(name, kind, (), numbers.unit, numbers.measure.key if numbers.measure else "")
        values, extras["suggestion"] = numbers.values[words.codes], _suggestion(words, numbers)
        extras["possible_codes"] = possible_codes(words, numbers)
    elif kind == "binary":
        variable = Variable(name, kind, measure="diabetes" if named is MEASURES["diabetes"] else measure)
        values, extras["spellings"] = answers[words.codes], _read_binary(words, answers)
        if choices.measure is None and (hinted := hinted_measure(name)):
            extras["suggestion"] = _may_be(words, hinted, [""])
    elif kind == "date":
        variable, values = Variable(name, kind), _read_dates(words, conventions.day_first)[words.codes]
    else:
        values = _read_categories(words)
        count, present = len(values.categories), words.counts[words.present].sum()
        wordy = sum(map(len, values.categories)) > 60 * count
        if choices.kind is None and (count > MOST_LEVELS or count > max(15, present / 2) or wordy):
            return text_column(name, cells)
        variable = Variable(name, "category", tuple(values.categories), measure=measure)
    if kind in ("binary", "category"):
        variable = replace(variable, codes=tuple(choices.value_labels.items()) or declared.codes)
    faulty = np.flatnonzero(np.isin(words.codes, list(words.faults))).tolist() if words.faults else []
    faults = {place: words.faults[words.codes[place]] for place in faulty}
    return Column(variable, cells, values, tuple(words.changes), tuple(words.questions), faults, **extras)


def _is_numeric(words: Words, measure: Measure) -> bool:
    """A column of words, such as "single" and "twin", stays a category unless a number is wanted."""
    if words.choices.kind:
        return words.choices.kind == measure.kind != "category"
    return (
        measure.kind == "number"
        and 2 * words.counts[~np.isnan(words.plain)].sum() >= words.counts[words.present].sum()
    )


def _is_prose(cells: pa.Array) -> bool:
    """Spares a long column of free text a reading cell by cell."""
    head = pc.unique(cells[:2000])
    return len(head) > 1000 and pc.all(pc.match_substring_regex(head, r"^$|^\D*$|^\pL\D{11}")).as_py()


def _dates_alone(name: str, cells: pa.Array, kind: Kind | None) -> pa.Array:
    """ISO dates in place of time stamps, which never repeat, and of 20240131 where dates are expected."""
    if kind == "category":
        return cells
    head = [cell for cell in cells[:50].to_pylist() if cell]
    if head and all(re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", cell) for cell in head):
        return pc.replace_substring_regex(cells, r"[T ]\d\d:\d\d[\d:.Z+-]*$", "")
    if kind == "date" or (kind is None and "date" in name.casefold()):
        compact = r"^\s*((?:19|20)\d\d)([01]\d)([0-3]\d)(?:\.0|T?\d{4}|T?\d{6})?\s*$"
        cells = pc.replace_substring_regex(cells, compact, r"\1-\2-\3")
    if kind == "date":
        return pc.replace_substring_regex(cells, r"^\s*(\d\d?)(\d\d)((?:19|20)\d\d)\s*$", r"\1/\2/\3")
    return cells


def _yes_or_no(words: Words, measure: Measure | None) -> Floats:
    answers = np.full(len(words.plain), np.nan)
    answers[words.plain == 0], answers[words.plain == 1] = 0, 1
    if words.choices.kind == "binary" and (words.plain == 2).any() and not (words.plain == 0).any():
        # Beside a 2, a 1 may as well mean no.
        answers[words.plain == 1] = np.nan
    known = YES_NO | {"0,0": 0.0, "1,0": 1.0, "0,00": 0.0, "1,00": 1.0}
    # F alone is more often female.
    if words.choices.kind == "binary" or "t" in words.odd.values():
        known |= {"t": 1.0, "f": 0.0}
    if words.choices.kind == "binary" and measure and measure.key == "diabetes":
        types = {word: measure.spelled_out(word) for word in words.odd.values()}
        known |= {word: float(level != "none") for word, level in types.items() if level}
    for place, word in words.odd.items():
        answers[place] = known.get(word, np.nan)
    return answers


def _kind(words: Words, answers: Floats, measure: Measure | None) -> Kind:
    """What at least half of the cells are. The rest become questions."""
    if _is_banded(words):
        return "category"
    present = words.counts.sum(where=words.present)
    answered = ~np.isnan(answers)
    numbers = ~np.isnan(words.plain)
    numbers[[at for at, word in words.odd.items() if amount_of(word) or BOUND.fullmatch(word)]] = True
    share = words.counts[answered].sum() / max(present, 1)
    counted = measure is not None and measure.kind == "number" and numbers.any()
    if share >= 0.5 and not counted:
        spoken = words.counts[answered & ~numbers].sum() > words.counts[numbers].sum()
        both = answers[answered].min() < answers[answered].max()
        if share == 1 or ((both or share > 0.9) and (spoken or not (numbers & ~answered).any())):
            return "binary"
    if 2 * words.counts.sum(where=numbers) >= present:
        return "number"
    dated = [at for at, word in words.odd.items() if date_of(word, True) or date_of(word, False)]
    if 2 * words.count(dated) >= present:
        return "date"
    # Many different numbers beside one phrase, such as "not done", are still measurements.
    return "number" if counted or numbers.sum() > max(4, 2 * (words.present & ~numbers).sum()) else "category"


def _is_banded(words: Words) -> bool:
    """<25, 25-30 and >30 are classes. A <7 among measurements is the limit of a test."""
    if len(words.odd) > MOST_LEVELS:
        return False
    ranges = {word for word in words.odd.values() if BAND.fullmatch(word)}
    bands = ranges | {word for word in words.odd.values() if BOUND.fullmatch(word)}
    others = words.present.sum() - sum(word in bands for word in words.odd.values())
    return len(bands) > max(1, others) and bool(ranges or not others)


def _commonest(words: Words, places: list[int]) -> str:
    """The usual spelling among some words, whatever the order of the rows."""
    tally: Counter[str] = Counter()
    for place in places:
        plain = words.plain[place]
        text = " ".join(words.text(place).split()) if np.isnan(plain) else number_text(plain)
        tally[text] += words.counts[place]
    usual = min(tally, key=lambda text: (-tally[text], text))
    if others := int(tally.total() - tally[usual]):
        words.changes.append(Change(words.name, f"Read other spellings as {quoted(usual)}", others))
    return usual


def _read_binary(words: Words, answers: Floats) -> tuple[str, str]:
    strays = np.flatnonzero(words.present & np.isnan(answers)).tolist()
    bare = {words.text(at): re.sub(r"\W", "", folded(words.text(at))) for at in strays}
    no, yes = (np.flatnonzero(answers == value).tolist() for value in (0, 1))
    usual = _commonest(words, no) if no else "no", _commonest(words, yes) if yes else "yes"
    near = tuple(sorted((text, usual[int(YES_NO[word])]) for text, word in bare.items() if word in YES_NO))
    label = "Read " + ", ".join(f"{quoted(text)} as {word}" for text, word in near)
    offered = [words.answer(label, "replacements", near)] if near else []
    is_diabetes = words.choices.measure == "diabetes"
    words.strays(
        strays, "is not one of no, yes, type 1, type 2" if is_diabetes else "is neither yes nor no", *offered
    )
    return usual


def _read_categories(words: Words) -> pd.Categorical:
    alike = defaultdict(list)
    for place in np.flatnonzero(words.present).tolist():
        alike[words.odd.get(place) or number_text(words.plain[place])].append(place)
    codes, levels = np.full(len(words.texts), -1), []
    for code, key in enumerate(sorted(alike)):
        codes[alike[key]] = code
        levels.append(_commonest(words, alike[key]))
    return pd.Categorical.from_codes(codes[words.codes], pd.Index(levels, dtype="str"))


def _read_dates(words: Words, day_first: bool | None) -> Any:
    readings = {
        at: {first: date_of(word, first) for first in (True, False)} for at, word in words.odd.items()
    }
    proven = {
        first for dates in readings.values() for first in dates if dates[first] and not dates[not first]
    }
    if day_first is None and len(proven) == 1:
        (day_first,) = proven
    values = np.full(len(words.texts), np.datetime64("NaT", "s"))
    doubtful = [at for at, dates in readings.items() if dates[True] != dates[False]]
    for place, dates in readings.items():
        if (day_first is not None or dates[True] == dates[False]) and dates[bool(day_first)]:
            values[place] = dates[bool(day_first)]
    if day_first is None:
        answers = (
            Answer("The day is first", "day_first", True),
            Answer("The month is first", "day_first", False),
        )
        words.ask("day_first", doubtful, "may have the day or the month first", *answers)
    else:
        words.note(doubtful, f"Read dates with the {'day' if day_first else 'month'} first")
    # A spreadsheet that loses a date's format shows the days since 30 December 1899.
    serial = (words.plain > 20_000) & (words.plain < 70_000)
    values[serial] = np.datetime64("1899-12-30") + words.plain[serial].astype(int)
    words.note(np.flatnonzero(serial), "Read a spreadsheet's day numbers as dates")
    unread = np.flatnonzero(words.present & np.isnat(values)).tolist()
    words.strays([place for place in unread if place not in words.faults], "is not a date")
    return values


def _suggestion(words: Words, numbers: Numbers) -> Question | None:
    likely = numbers.likely
    if not likely or numbers.measure or not len(known := numbers.values[~np.isnan(numbers.values)]):
        return None
    if numbers.may_count_from_one:
        counts = (
            words.answer("It counts this pregnancy: subtract 1", "from_one", True),
            words.answer("It counts previous births only", "from_one", False),
            words.answer("Something else", "measure", ""),
        )
        message = f"{quoted(words.name)} is never 0. Does it count this pregnancy?"
        return Question("from_one", words.name, message, (), counts)
    median = float(np.quantile(known, 0.5, method="lower"))
    return _may_be(words, likely, likely.likely_units(median) or list(likely.units))


def _may_be(words: Words, likely: Measure, units: list[str]) -> Question:
    answers = [
        words.answer(f"{likely.label} ({unit})" if unit else likely.label, "measure", f"{likely.key}:{unit}")
        for unit in units
    ]
    message = f"{quoted(words.name)} may be a known variable of the mother: {answers[0].label}. Is it?"
    return Question(
        "measure", words.name, message, (), (*answers, words.answer("Something else", "measure", ""))
    )
