"""All that a doubtful cell could mean. It serves only to raise an alert, and never gives a risk."""

import re
from collections.abc import Iterator
from math import inf
from unicodedata import normalize

from gravida.matching.vital_signs import EITHER_PRESSURE, NAMES, PRESSURE
from gravida.variables.known import MEASURES, Measure

Value = tuple[str, float]
"""The key of a vital sign, and a value in its own unit."""

# Neither end may run on into a date, a telephone number or a dose.
_PAIR = r"(?<!\d)(?<!\d[/.-])(\d{{1,3}})\s*(?:{})\s*(\d{{1,3}})(?!\d|[/.-]\d| ?mg)"
# No date has such numbers, so a pulse or another reading may adjoin them.
_WITH_A_SLASH = r"(?<!\d)(?<!\d[/.])([12]\d\d|[89]\d) ?/ ?(1\d\d|[4-9]\d)(?!\d|\.\d|/\d{4}| ?mg)"
_IN_CENTIMETRES = r"^\s*(\d\d?(?:[.,]\d)?) ?/ ?(\d\d?(?:[.,]\d)?)\s*$"
_RUN_TOGETHER = r"^\s*([12]\d\d)(1?\d\d)\s*$"
_PAIR_IN_TEXT = re.compile("|".join((_WITH_A_SLASH, _PAIR.format(r"[/\\×x-]|over"))), re.IGNORECASE)
_PAIR_IN_CELL = re.compile(
    "|".join((_WITH_A_SLASH, _IN_CENTIMETRES, _PAIR.format(r"\D|over"), _RUN_TOGETHER)), re.IGNORECASE
)
_MONTH = (
    r"(?:(?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(?:[tyeh]|il|ch|ust|\w*(?:ary|ber))?|may(?! [a-z]))\b"
)
_DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?(?![.,]?\d)"
# In "3 Mar 64" and in "12.03", the number is the reading unless another follows.
_THEN_A_NUMBER = r"(?=[\s:=)]+\d+(?:[.,]\d)?(?![./:]?\d))"
_TIMES = (
    r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4}|[0-3]?\d(?:\+\d)?/[0-4]?\d|\d\d?\+\d|\d\d?:\d\d(?: ?[ap]m)?|\d\d? ?[ap]m",
    rf"(?:{_DAY}[ ./-]?(?:of )?{_MONTH}|{_MONTH} {_DAY})(?:[ ,./-]+(?:20\d\d|[23]\d{_THEN_A_NUMBER}))?",
    rf"[0-3]?\d\.[01]\d\.?{_THEN_A_NUMBER}|\d\d? ?w(?:ks?|eeks?)?|today|yesterday|booking",
)
# A date, an hour or a gestation may stand between a name and its value.
_WHEN = rf"(?:\W*(?:(?:on|at|of|from|dated) )?(?:{'|'.join(_TIMES)})(?![.,]?\d)\b)*+"
# Not the start of a date, nor a number of weeks or days, nor a dose.
_NUMBER = (
    rf"{_WHEN}\W*?(?:(?:of|is|was) )?(?P<bound>[<>]?) ?(?P<number>\d+(?:[.,]\d+)?)"
    r"(?![.,/+-]?\d| ?[wd](?:k|ee|ay|\b)| ?(?:units?|tab\w*|mg)\b(?! ?[/%]| ?(?:per )?dl))"
)
# Two round doses after a drug. With a slash, as in "on labetalol 150/100", they may well be a pressure.
_DOSES = re.compile(
    r"(?:aspirin|\bas[as]|lol|dopa|oxine|parin|azine|aline|\bdose)\w*:? ?(?:\d?[05]0|\d?[27]5) ?[×x-] ?"
    r"(?:\d?[05]0|\d?[27]5)\b(?! ?mm)",
    re.IGNORECASE,
)
_AGAIN = r"^|\b(?:rpt|repeat\w*|re-?check\w*|now|then)|->|→"


def in_cell(cell: str, key: str, unit: str) -> Iterator[Value]:
    """`unit` is that of the column, if it has one."""
    cell = normalize("NFKC", cell)
    if key == "systolic":
        # Whatever has gone wrong with the other half, as in 170/1.
        yield from ((key, float(high)) for high in re.findall(r"(?<![\d/.,])([12]\d\d) ?/", cell))
    if key in PRESSURE and (
        pairs := [pair for found in _PAIR_IN_CELL.findall(cell) for pair in _pressure(found)]
    ):
        yield from pairs
    else:
        yield from _after(f"{_AGAIN}|(?:{NAMES[key]})\\w*", cell, MEASURES[key], unit)


def in_text(cell: str) -> Iterator[Value]:
    """From free text: whatever has the shape of a pressure, and a number that follows a vital sign's name."""
    cell = normalize("NFKC", cell)
    for high, low in (
        map(float, filter(None, pair)) for pair in _PAIR_IN_TEXT.findall(_DOSES.sub(" ", cell))
    ):
        if 80 <= high <= 260 and 40 <= low <= min(160, high - 15):
            yield from zip(PRESSURE, (high, low), strict=True)
    alone = rf"(?:{EITHER_PRESSURE.pattern})(?={_WHEN}\W*[12]\d\d)"
    yield from _after(alone, cell, MEASURES["systolic"], "mmHg")
    for key, name in NAMES.items():
        yield from _after(f"(?:{name})[a-z]*", cell, MEASURES[key], "")


def _pressure(found: tuple[str, ...]) -> list[Value]:
    """In either order, and in centimetres too, as 17/11 is."""
    low, high = sorted(float(number.replace(",", ".")) for number in found if number)
    low, high = (10 * low, 10 * high) if high <= 25 else (low, high)
    values = list(zip(PRESSURE, (high, low), strict=True))
    return [] if any(MEASURES[key].impossible(value, "mmHg") for key, value in values) else values


def _after(lead: str, cell: str, measure: Measure, unit: str) -> Iterator[Value]:
    for found in re.finditer(f"(?:{lead}){_NUMBER}", cell, re.IGNORECASE):
        if found["bound"] != (">" if measure.key == "haemoglobin" else "<"):
            # Under a limit of 7 is under the alert's 7.
            number = float(found["number"].replace(",", ".")) - (1e-4 if found["bound"] == "<" else 0)
            yield from ((measure.key, value) for value in _meanings(number, measure, unit))


def _meanings(number: float, measure: Measure, unit: str) -> list[float]:
    """If it is impossible as written, it may be in another unit, or its decimal point may have slipped."""
    if unit in measure.units and not measure.impossible(number, unit):
        return [float(measure.convert(number, unit, measure.unit))]
    # A unit of small numbers is written with decimals, so that "glucose 2+" is not in g/L.
    tried = [(number, u) for u in measure.likely_units(number) if number % 1 or measure.units[u].most == inf]
    if unit in measure.units and number not in (99, 999):
        tried += [(number / 10, unit), (number * 10, unit)]
    return [float(measure.convert(n, u, measure.unit)) for n, u in tried if not measure.impossible(n, u)]
