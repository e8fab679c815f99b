"""A column of numbers: its decimal mark, its unit, its codes for missing, and what it measures."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from gravida.arrays import Floats
from gravida.reading.columns.ratios import RATIO
from gravida.reading.columns.words import Words
from gravida.reading.headers import read_header
from gravida.reading.notation import BOUND, TOO_MANY_DAYS, Amount, amount_of, number_text
from gravida.reading.questions import Answer
from gravida.variables.known import MEASURES, Measure, unit_in_words
from gravida.wording import quoted

_CODES = {9, 77, 88, 99, 99.9, 99.99, 777, 888, 999, 999.9, 999.99, 8888, 9999, 99999}
_CODES |= {-1, -7, -8, -9, -88, -99, -999, -9999}
OBSTETRIC_COUNT = re.compile(r"g ?/ ?p|gravid|\bpar(a|ity)\b|pregnancies|births", re.IGNORECASE)
# Under these headers a column of impossible values is a baby's, or in classes. Under any other it is a slip.
_ALSO_OF_OTHERS = ("age", "height", "weight")
_GESTATION = re.compile(r"gestation|(?<![a-z])ga(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Conventions:
    """How the file as a whole writes numbers and dates."""

    decimal: str | None = None
    """The user's choice of decimal mark."""
    proven: frozenset[str] = frozenset()
    """The decimal marks seen in numbers that can be read only one way."""
    point_is_decimal: bool = True
    """Whether 1.234 needs no second thought."""
    day_first: bool | None = None
    typed: bool = False
    """Whether the source stores numbers as numbers, as a data frame does, so that 2.451 is never 2,451."""


@dataclass(frozen=True)
class Numbers:
    values: Floats
    unit: str
    measure: Measure | None
    """Confirmed, by the header or by the user."""
    likely: Measure | None
    may_count_from_one: bool = False


def read_numbers(
    words: Words, conventions: Conventions, unit: str, doubtful: tuple[tuple[float, str], ...] = ()
) -> Numbers:
    choices = words.choices
    amounts = {place: amount for place, word in words.odd.items() if (amount := amount_of(word))}
    header = read_header(words.name, choices.unit or unit)
    likely = header.measure if choices.measure is None else MEASURES.get(choices.measure)
    likely = likely if likely and likely.kind == "number" else None
    may_be_weeks = likely.unit == "weeks" if likely else not OBSTETRIC_COUNT.search(words.name)
    if not may_be_weeks:
        # A parity of 0+1 is no birth and one loss, and no seventh of anything.
        amounts = {place: amount for place, amount in amounts.items() if amount.unit != "weeks"}
    values = _settle_marks(words, amounts, conventions)
    _ask_about_text(words, [place for place in words.odd if place not in amounts], may_be_weeks)
    unit = _settle_units(words, values, amounts, header.unit, likely)
    if unit in ("", "weeks") and (_GESTATION.search(words.name) or (likely and likely.unit == "weeks")):
        unit = _settle_gestation(words, values, amounts) or unit
    if likely and choices.measure and len(likely.units) == 1:
        unit = unit or likely.unit
    if likely and choices.measure is None and not _could_be(likely, values, words):
        likely = likely if unit and likely.key not in _ALSO_OF_OTHERS else None
    for code, label in doubtful:
        _ask_if_missing(words, values, code, f"is labelled {quoted(label)}, so it may be a code for missing")
    _ask_about_codes(words, values, likely)
    confirmed = bool(likely and (unit or choices.measure or _named(words, likely)))
    if likely is MEASURES["parity"]:
        known = np.flatnonzero(~np.isnan(values))
        if choices.from_one:
            values -= 1
            words.note(known, "Subtracted this pregnancy, as chosen")
        if choices.from_one is not None:
            confirmed = True
        # Two women in five have had no birth, so ten with no zero among them are suspect.
        elif words.counts[known].sum() >= 10 and values[known].min() >= 1:
            return Numbers(values, unit, None, likely, may_count_from_one=True)
    measure = likely if likely and confirmed and unit in likely.units else None
    if measure and choices.impossible != "keep":
        wrong = [int(at) for at in np.flatnonzero(measure.impossible(values, unit)) if at not in words.faults]
        if choices.impossible == "missing":
            words.drop(wrong, "impossible values, as chosen,")
            values[wrong] = np.nan
        else:
            answers = answers_to_impossible(words.name)
            words.ask("impossible", wrong, lambda at: measure.refusal(values[at], unit), *answers)
    return Numbers(values, unit, measure, likely)


def answers_to_impossible(column: str) -> tuple[Answer, ...]:
    return (
        Answer("Read impossible values as missing", "impossible", "missing", column),
        Answer("They are right: keep them", "impossible", "keep", column),
    )


def _named(words: Words, measure: Measure) -> bool:
    """A measure with no unit is confirmed by its own name, but not by an alias."""
    return words.name.casefold() in (measure.key, measure.label.casefold())


def _could_be(measure: Measure, values: Floats, words: Words) -> bool:
    """False for a "Weight (kg)" of babies, or an "Age" in classes from 1 to 13."""
    known = np.flatnonzero(~np.isnan(values))
    possible = np.any([~measure.impossible(values[known], unit) for unit in measure.units], axis=0)
    if measure.key == "age" and len(known) and values[known].max() < 18:
        return False
    return bool(2 * words.counts[known][possible].sum() >= words.counts[known].sum())


def _settle_marks(words: Words, amounts: dict[int, Amount], conventions: Conventions) -> Floats:
    """Every number's value. Only those like 1,234 and 1.234 depend on the decimal mark."""
    values = words.plain.copy()
    if (
        conventions.point_is_decimal
        and not (conventions.decimal or conventions.typed)
        and _looks_grouped(words)
    ):
        conventions = replace(conventions, point_is_decimal=False, proven=frozenset())
    proven = {amount.mark for amount in amounts.values()} - {""}
    doubtful = {at: a for at, a in amounts.items() if not a.mark and a.point != a.comma}
    chosen = words.choices.decimal or conventions.decimal
    if doubtful or not conventions.point_is_decimal:
        grouped = pc.match_substring_regex(words.texts, r"^[+-]?[1-9]\d{0,2}\.\d{3}$").to_numpy(False)
        pointed = pc.match_substring(words.texts, ".").to_numpy(False) & ~np.isnan(values)
        proven |= {"."} if (pointed & ~grouped).any() else set()
        if conventions.point_is_decimal or "." in proven:
            doubtful = {at: amount for at, amount in doubtful.items() if "," in words.odd[at]}
        else:
            places = np.flatnonzero(grouped & pointed).tolist()
            doubtful |= {at: Amount(values[at], round(values[at] * 1000)) for at in places}
    for place, amount in amounts.items():
        values[place] = amount.comma if amount.point is None else amount.point
    values[list(doubtful)] = np.nan
    marks = {chosen} if chosen else proven or conventions.proven
    sure = values[~np.isnan(values)] if doubtful else values[:0]
    low, high = (float(sure.min()) / 3, float(sure.max()) * 3) if len(sure) else (-np.inf, np.inf)
    unsettled = []
    for place, amount in doubtful.items():
        readings = np.array([amount.point, amount.comma], float)
        value, other = readings if "." in marks else readings[::-1]
        # 1,734 among values near 1.7 is a slip of the finger, whatever the rest of the file does.
        suspect = low <= other <= high and not low <= value <= high and not words.choices.decimal
        if len(marks) == 1 and not suspect:
            values[place] = value
        else:
            unsettled.append(place)
    answers = [words.answer(f"A half is written 0{mark}5", "decimal", mark) for mark in ".,"]
    words.ask("decimal", unsettled, "may have a decimal mark or a thousands mark", *answers)
    marked = {at for at, amount in amounts.items() if not amount.unit} | set(doubtful)
    changed = [at for at in marked - set(unsettled) if values[at] != words.plain[at]]
    words.note(changed, "Read decimal commas and thousands marks")
    return values


def _looks_grouped(words: Words) -> bool:
    """980 beside 2.450: every value has three digits, or a point and then three."""
    known = ~np.isnan(words.plain)
    if not known.any() or not 1 <= words.plain[known].min() < 100 <= words.plain[known].max() < 1000:
        return False
    shaped = pc.match_substring_regex(words.texts, r"^\s*([1-9]\d{0,2}\.)?\d{3}\s*$").to_numpy(False)
    whole = ~pc.match_substring(words.texts, ".").to_numpy(False)
    return bool(shaped[known].all() and whole[known].any())


def _ask_about_text(words: Words, places: list[int], may_be_weeks: bool) -> None:
    bounds = {
        at: found[1]
        for at in places
        if (found := BOUND.fullmatch(words.odd[at])) and (amount_of(found[1]) or _is_risk(found[1]))
    }
    limits = tuple(sorted({(words.text(place), limit) for place, limit in bounds.items()}))
    words.ask(
        "bound",
        list(bounds),
        "is a limit, not a number",
        words.answer("Read each as its limit", "replacements", limits),
        words.answer("Read them as missing", "missing", tuple(text for text, _ in limits)),
    )

    def fault(place: int) -> str:
        if may_be_weeks and (found := TOO_MANY_DAYS.fullmatch(words.odd[place])):
            return f"has {found[1]} days after its weeks, but days run from 0 to 6"
        return "is not a number"

    words.strays([place for place in places if place not in bounds], fault)


def _is_risk(word: str) -> bool:
    return bool((found := RATIO.fullmatch(word)) and found[1] == "1")


def _settle_units(
    words: Words, values: Floats, amounts: dict[int, Amount], stated: str, measure: Measure | None
) -> str:
    """The column's unit. Cells in another are converted in place, once the user has chosen."""
    written = {place: amount.unit for place, amount in amounts.items() if amount.unit}
    units = sorted({stated, *written.values()} - {""})
    words.note(written, "Read numbers written with a unit, or as weeks and days")
    bare = np.count_nonzero(~np.isnan(values)) > len(written)
    if not written or (len(units) == 1 and (stated or not bare or units == ["weeks"])):
        return units[0] if units else ""
    # Mass and length convert alike whatever is measured; concentrations do not.
    scales = [
        m for m in (measure, MEASURES["weight"], MEASURES["height"]) if m and (stated or units[0]) in m.units
    ]
    known = scales[0].units if scales else {}
    foreign = [place for place, unit in written.items() if unit != stated]
    if words.choices.unit:
        converted = [place for place in foreign if written[place] in known]
        for place in converted:
            values[place] = scales[0].convert(values[place], written[place], stated)
        words.note(converted, f"Converted to {stated}")
        rest = [place for place in foreign if written[place] not in known]
        words.strays(rest, f"cannot be converted to {stated}")
        values[rest] = np.nan
    else:
        targets = [stated] if stated else list(known) or units
        answers = (
            words.answer(f"Bare numbers are in {unit_in_words(u)}; convert the rest", "unit", u)
            for u in targets
        )
        words.ask("mixed_units", foreign, "is in a unit that the rest of the column may not share", *answers)
        values[foreign] = np.nan
    return stated


def _settle_gestation(words: Words, values: Floats, amounts: dict[int, Amount]) -> str:
    """12.3 is 12+3 in many units' records. Tenths that never pass 6 betray it, but do not prove it."""
    places = [
        at for at in np.flatnonzero(values % 1 > 0).tolist() if not (at in amounts and amounts[at].unit)
    ]
    tenths = values[places] % 1 * 10
    fits = np.isclose(tenths, tenths.round()) & (tenths < 6.5)
    if words.choices.weeks_and_days:
        values[places] = np.where(fits, values[places] // 1 + tenths.round() / 7, np.nan)
        words.note(np.compress(fits, places).tolist(), "Read as weeks and days, as chosen")
        words.strays(np.compress(~fits, places).tolist(), "is not weeks and days")
        return "weeks"
    if words.choices.weeks_and_days is None and fits.all() and (values[places] < 46).all():
        days = words.answer("Weeks and days: 12.3 is 12+3", "weeks_and_days", True)
        decimal = words.answer("Decimal weeks", "weeks_and_days", False)

        def doubt(place: int) -> str:
            as_days = f"{values[place]:.1f}".replace(".", "+")
            return f"may be weeks and days (write {as_days}) or decimal weeks"

        words.ask("weeks_and_days", places, doubt, days, decimal)
    return ""


def _ask_about_codes(words: Words, values: Floats, measure: Measure | None) -> None:
    """Asks about a customary code for missing that lies far from every other value."""
    coded = np.isin(values, list(_CODES))
    if not coded.any():
        return
    rest = values[~coded & ~np.isnan(values)]
    low, high = (float(rest.min()), float(rest.max())) if len(rest) else (0.0, 0.0)
    for code in np.unique(values[coded]).tolist():
        if code < 0:
            far = low >= 0 or (code < -9 and low - code > high - low)
        elif code == 9:
            far = len(rest) > 1 and set(rest) <= {0, 1, 2} and not measure
        else:
            enough = code > 100 or len(rest) > 4 or (len(rest) > 1 and high <= 2)
            far = enough and code - high > (high - low) / 2 and not (measure and measure.likely_units(code))
        if far:
            _ask_if_missing(words, values, code, "may be a code for missing")


def _ask_if_missing(words: Words, values: Floats, code: float, doubt: str) -> None:
    if (text := number_text(code)) not in words.choices.genuine:
        words.ask(
            "missing_code",
            [place for place in np.flatnonzero(values == code).tolist() if place not in words.faults],
            doubt,
            words.answer(f"{text} means missing", "missing", (text,)),
            words.answer(f"{text} is a real value", "genuine", (text,)),
        )
