"""How one cell or one name is written: gaps, yes and no, numbers, units, gestations, dates."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from math import isfinite

from gravida.variables.known import MEASURES

# "None" is absent on purpose: it is a dipstick's result.
GAPS = {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "missing", "-", "--", "–", "—", "."}
# A spreadsheet's errors, in English, German, French and Spanish.
GAPS |= {
    *("#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#spill!", "#calc!", "#error!", "#field!"),
    *("#getting_data", "#blocked!", "#connect!", "#busy!", "#unknown!", "#python!", "#external!"),
    *("#nv", "#wert!", "#bezug!", "#zahl!", "#nul!", "#valeur!", "#nom?", "#nombre!"),
    *("#n/d", "#¡nulo!", "#¡div/0!", "#¡valor!", "#¡ref!", "#¿nombre?", "#¡num!"),
    *(f"err:{number}" for number in range(501, 541)),
}
YES_NO = dict.fromkeys(("yes", "y", "true", "checked", "ja", "oui", "sí", "si", "sim"), 1.0) | dict.fromkeys(
    ("no", "n", "false", "unchecked", "nein", "nee", "non", "não"), 0.0
)
YES_NO_OR_DIGIT = YES_NO | {"0": 0.0, "1": 1.0}
_SPELLINGS = {
    **{unit: "" for measure in MEASURES.values() for unit in measure.units if unit},
    "years": "year yrs yr",
    "months": "month",
    "weeks": "week wks wk w",
    "days": "day",
    "kg": "kgs kilograms",
    "lb": "lbs pounds",
    "in": 'inch inches "',
    "m": "metres meters",
    "kg/m²": "kg/m^2 kg/m kgm2",
    **dict.fromkeys(("g", "mm", "mg/L", "µmol/L", "ng/mL", "IU/L", "U/L", "mL", "bpm"), ""),
}
_MONTHS = "january february march april may june july august september october november december"

_AMOUNT = re.compile(r"([+-]?[.,]?[0-9][0-9.,' ]*?(?:e[+-]?[0-9]+)?) ?([^\d\s.,'].*)?")
_WITH_POINT = re.compile(r"[+-]?([0-9]*|[1-9][0-9]{0,2}([,' ][0-9]{3})+)(\.[0-9]*)?(e[+-]?[0-9]+)?")
_SWAP_MARKS = str.maketrans(".,", ",.")
_GESTATION = re.compile(r"(\d\d?) ?(?:\+|w(?:ks?|eeks?)?[ ,+]*) ?([0-6]) ?(?:d|days?|/7)?(?: ?weeks)?")
_OF_FORTY = re.compile(r"([1-3]?\d|4[0-3])(?: ?\+ ?([0-6]))? ?/ ?40")
TOO_MANY_DAYS = re.compile(
    r"\d\d? ?(?:\+|w(?:ks?|eeks?)?[ ,+]*) ?([7-9]|[1-9]\d) ?(?:d|days?|/7|/ ?40)?(?: ?weeks)?"
)
_FEET = re.compile(r"([3-7]) ?(?:'|ft) ?(\d|1[01]) ?(?:\"|''|in)?")
# "21st" alone is more often a rank or a day.
_STONES = re.compile(r"(?![2-4]1st$)([4-9]|[1-4]\d) ?st(?:ones?)?(?:,? ?(\d|1[0-3]) ?(?:lbs?|pounds)?)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"[t ,]+\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|utc|[+-]\d\d:?\d\d)?$")
BOUND = re.compile(r"(?:[<>]=?|[≤≥]) ?([0-9.,].*)")
BAND = re.compile(r"[\d.,]+ ?(?:(?:[-–]|to) ?<? ?[\d.,]+|\+|or more|and over)(?: ?[a-z/%]+2?)?")
# A remark may follow, if it holds no other number.
PRESSURES = (
    r"^\s*(?P<systolic>\d{2,3})\s*(?:[/\\×-]|(?i:x|over))\s*(?P<diastolic>\d{2,3})"
    r"(?i:mm ?hg)?(?:[\s(,;]\D*)?$"
)


def folded(text: str) -> str:
    """A cell with its letter case, spacing and typographic variants set aside."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'").replace("\u200b", "")
    return " ".join(plain.casefold().split())


def name_key(name: str) -> str:
    return re.sub(r"[\s_.()\[\]?]", "", folded(name))


def find_name(name: str, names: Iterable[str]) -> str | None:
    """The name itself, or the only one that differs from it just in case, spacing or brackets."""
    if name in (names := list(names)):
        return name
    key = name_key(name)
    alike = [other for other in names if name_key(other) == key]
    return alike[0] if len(alike) == 1 else None


def field_and_visit(name: str) -> tuple[str, str]:
    """The parts of a name such as "weight [visit_1]", where a REDCap export's visits stand side by side."""
    field, _, visit = name.partition(" [")
    return field, visit.removesuffix("]")


_UNITS = {name_key(text): unit for unit, others in _SPELLINGS.items() for text in (unit, *others.split())}
_UNITS |= {text.replace("/", ""): unit for text, unit in _UNITS.items() if text.endswith(("l", "2"))}


def unit_of(text: str) -> str:
    """The usual spelling of a unit, or "" if the text is none."""
    return _UNITS.get(name_key(text), "")


@dataclass(frozen=True)
class Amount:
    """A number read with a decimal point and with a decimal comma: None where it cannot be read so."""

    point: float | None
    comma: float | None
    unit: str = ""

    @property
    def mark(self) -> str:
        """The decimal mark that this number proves, if any."""
        return "," if self.point is None else "." if self.comma is None else ""


def amount_of(word: str) -> Amount | None:
    """Reads a folded cell such as 11,8 or 1,234.5 or 70 kg or 12+3."""
    if found := _GESTATION.fullmatch(word) or _OF_FORTY.fullmatch(word):
        weeks = int(found[1]) + int(found[2] or 0) / 7
        return Amount(weeks, weeks, "weeks")
    if found := _FEET.fullmatch(word):
        inches = 12.0 * int(found[1]) + int(found[2])
        return Amount(inches, inches, "in")
    if found := _STONES.fullmatch(word):
        pounds = 14.0 * int(found[1]) + int(found[2] or 0)
        return Amount(pounds, pounds, "lb")
    if len(word) > 60 or not (found := _AMOUNT.fullmatch(word)):
        return None
    # Only after a number is "y" no yes.
    unit = unit_of("years" if found[2] == "y" else found[2]) if found[2] else ""
    point, comma = _with_point(found[1]), _with_point(found[1].translate(_SWAP_MARKS))
    return None if (found[2] and not unit) or point is comma is None else Amount(point, comma, unit)


def _with_point(digits: str) -> float | None:
    if not _WITH_POINT.fullmatch(digits):
        return None
    number = float(re.sub("[,' ]", "", digits))
    return number if isfinite(number) else None


def pressures_in(cell: str) -> list[tuple[float, float]]:
    """From a cell that holds possible readings and nothing else, such as "128/82, 132/84"."""
    if not re.fullmatch(r"(?:\d{2,3} ?/ ?\d{2,3}(?: ?mm ?hg)?(?:[ ,;&]+(?:and |then )?|$))+", folded(cell)):
        return []
    pairs = [(float(high), float(low)) for high, low in re.findall(r"(\d+) ?/ ?(\d+)", folded(cell))]
    systolic, diastolic = MEASURES["systolic"], MEASURES["diastolic"]
    wrong = (systolic.impossible(h, "mmHg") or diastolic.impossible(d, "mmHg") or d >= h for h, d in pairs)
    return [] if any(wrong) else pairs


def number_text(number: float) -> str:
    return f"{number:.15g}"


def date_of(word: str, day_first: bool) -> date | None:
    """Reads a folded cell. `day_first` matters only where neither a month's name nor a leading year tells."""
    if _ISO_DATE.fullmatch(word):
        with suppress(ValueError):
            return date.fromisoformat(word)
    parts = re.findall(r"[0-9]+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _TIME.sub("", word[:60])))
    if len(parts) != 3 or ":" in _TIME.sub("", word[:60]):
        return None
    named = [
        str(number)
        for part in parts[:2]
        for number, month in enumerate(_MONTHS.split(), 1)
        if len(part) > 2 and month.startswith(part)
    ]
    if parts[0].isdigit() and len(parts[0]) == 4:
        year, month, day = parts
    elif parts[0].isdigit() and (day_first or named):
        day, month, year = parts
    else:
        month, day, year = parts
    try:
        # As POSIX reads two-digit years.
        century = {2: 2000 if int(year) < 69 else 1900, 4: 0}[len(year)]
        return date(century + int(year), int(named[0] if named else month), int(day))
    except (KeyError, OverflowError, ValueError):
        return None


def is_value(word: str) -> bool:
    """Whether a folded cell is a number, a yes or no, or a date, as a header or a note is not."""
    return bool(word in YES_NO or amount_of(word) or date_of(word, True) or date_of(word, False))
