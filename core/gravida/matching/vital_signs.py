"""Unused columns that could hold a pressure, haemoglobin or glucose. Values decide; headers suggest."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.matching.doubts import ALIKE, LEAST_WOMEN, likeness
from gravida.matching.match import header_of
from gravida.reading.columns.derived import pressure_halves
from gravida.reading.headers import header_words, read_header
from gravida.reading.questions import Answer, Question
from gravida.reading.table import Table
from gravida.variables.known import MEASURES, unit_in_words
from gravida.wording import quoted

PRESSURE = ("systolic", "diastolic")
VITAL_SIGNS = {
    "blood pressure": PRESSURE,
    "haemoglobin": ("haemoglobin",),
    "glucose": ("fasting_glucose", "hba1c"),
}
NAMES = {
    "diastolic": r"diastol|dbp",
    "systolic": r"systol|sbp",
    "hba1c": r"a1c",
    "haemoglobin": r"ha?emoglobin|(?<![a-z])(?:hb|hgb|fbc|cbc)(?![a-z])",
    "fasting_glucose": r"gluc|sugar|^fasting$|(?<![a-z])(?:fpg|fbg|fbs|bsl|bgl|rbs|rbg)(?![a-z])",
}
EITHER_PRESSURE = re.compile(r"(?<![a-z])b/?p(?![a-z])|blood.?pressure", re.IGNORECASE)
# These only spare a question. A column under any other header is judged by its values.
_PLAINLY_OTHER = re.compile(
    r"(pulse|heart|f?hr|temp\w*|spo2|sats?|plt|platelets?|wbc|wcc|mcv|crl|room|bed|time|score|map|arterial"
    r"|\w*weight|wt|height|waist|hip|bmi|age|gest\w*|weeks?|days?|months?|years?)"
)
_LEADING_NUMBER = r"^\s*[<>]?(\d+(?:[.,]\d+)?)(?![\d:/+.,-])"
_WHEN = re.compile(r"\d+ ?(weeks?|days?|months?)\b")
_TWO_NUMBERS = re.compile(r"\s*(\d{1,3}(?:[.,]\d)?) ?[^\d:+.,] ?(\d{1,3}(?:[.,]\d)?)(/\d{2,3})?\s*")
SAMPLE = 2000
ENOUGH_TO_JUDGE = 30


@dataclass(frozen=True)
class VitalScale:
    """Where a clinic's values of one vital sign lie, in one unit."""

    key: str
    unit: str
    usual: tuple[float, float]
    seen: tuple[float, float]
    decimals: bool = False
    shared: bool = False
    """Ages, weights or pulses lie there too, so that it takes a high value to raise the question."""

    def fits(self, values: Floats) -> bool:
        """The fewer the women, the more of them may be ill."""
        values = values[~np.isnan(values)]
        if not len(values):
            return False
        if self.decimals and len(values) >= ENOUGH_TO_JUDGE and 0.25 < (values == values.min()).mean() < 0.9:
            # An assay's limit of detection, which no haemoglobin or glucose comes near.
            return False
        slack, fractions = 1 / np.sqrt(len(values)), (values % 1 > 0).mean()
        written = fractions > max(0, 0.5 - slack) if self.decimals else fractions < 0.5
        usual, seen = (_share_within(values, span) for span in (self.usual, self.seen))
        return bool(written and usual >= 0.75 - 1.5 * slack and seen >= max(0.5, 0.95 - slack))

    def is_usual(self, values: Floats) -> bool:
        return bool(self.usual[0] <= np.nanmedian(values) <= self.usual[1])

    def distance(self, values: Floats) -> float:
        """Of their middle from its own, as a ratio."""
        return abs(np.log(max(float(np.nanmedian(values)), 0.01) / np.mean(self.usual)))


def _share_within(values: Floats, span: tuple[float, float]) -> float:
    return float(((values >= span[0]) & (values <= span[1])).sum() / np.isfinite(values).sum())


SCALES = (
    VitalScale("systolic", "mmHg", (90, 149), (70, 250)),
    VitalScale("diastolic", "mmHg", (50, 95), (35, 160), shared=True),
    VitalScale("haemoglobin", "g/dL", (9.5, 15), (3, 19), decimals=True),
    VitalScale("haemoglobin", "g/L", (95, 150), (45, 180)),
    VitalScale("haemoglobin", "mmol/L", (6, 9.3), (2, 12), decimals=True),
    VitalScale("fasting_glucose", "mmol/L", (3.3, 6), (2.5, 30), decimals=True),
    VitalScale("fasting_glucose", "mg/dL", (70, 125), (50, 500), shared=True),
    VitalScale("fasting_glucose", "g/L", (0.65, 0.95), (0.55, 3), decimals=True, shared=True),
    VitalScale("hba1c", "%", (4.5, 6.4), (4, 16), decimals=True),
    VitalScale("hba1c", "mmol/mol", (28, 47), (22, 150), shared=True),
)


@dataclass(frozen=True)
class Suspect:
    """A column that may hold a vital sign."""

    column: str
    key: str
    """The likeliest."""
    question: Question


def named_in(header: str) -> tuple[str, ...]:
    """The vital signs that a header plainly names."""
    named = [key for key, pattern in NAMES.items() if re.search(pattern, header, re.IGNORECASE)]
    return tuple(named[:1]) or (PRESSURE if EITHER_PRESSURE.search(header) else ())


def with_sample(table: Table, header: str) -> str:
    cells = table.cells[header].head(SAMPLE).str.strip().str[:30]
    return f"{quoted(header)} ({'; '.join(cells[cells != ''].unique()[:3])})"


def suspects(
    table: Table, free: Collection[str], matched: Mapping[str, str], learned: Mapping[str, pd.Series]
) -> list[Suspect]:
    """`matched` has the column of each vital sign that has one. A predictor is judged as `learned`."""
    if not free:
        return []
    numbers = {name: _numbers(table, name) for name in (*free, *matched.values())}
    # A column that was left blank does not speak for its vital sign.
    matched = {key: name for key, name in matched.items() if table.values[name].notna().any()}
    paired = _pairs(table, numbers, _is_usual_pressure)
    if not paired and "systolic" not in matched:
        paired = _pairs(table, numbers, _is_high_pressure)
    sure, held, found = set(matched), dict(matched), []
    for name in free:
        values = learned[name].to_numpy(float) if name in learned else numbers[name]
        if not (scales := _likely_scales(table, name, values, paired.get(name), sure, held)):
            continue
        found.append(Suspect(name, scales[0].key, _question(table, name, scales, held)))
        held.setdefault(scales[0].key, name)
        if scales[0].key in named_in(name) or _resembles(name, scales[0].key):
            sure.add(scales[0].key)
    return found


def _numbers(table: Table, name: str) -> Floats:
    """In a column of words, those with which most of its cells begin."""
    if table.variable(name).kind == "number":
        return table.values[name].to_numpy(float)
    cells = table.cells[name].head(SAMPLE)
    leading = cells.str.extract(_LEADING_NUMBER)[0].str.replace(",", ".").astype(float)
    return leading.to_numpy() if 2 * leading.count() > (cells != "").sum() else np.zeros(0)


def _pairs(
    table: Table, numbers: Mapping[str, Floats], fit: Callable[[Floats, Floats], bool]
) -> dict[str, str]:
    """Neighbours that look like a pressure's two halves, each with the half that it would be."""
    pairs = []
    for names in pairwise(table.columns):
        if any(len(numbers.get(name, ())) != len(table) for name in names):
            continue
        if _is_plainly_other(*names) or _is_plainly_other(*names[::-1]):
            continue
        for high, low in (names, names[::-1]):
            gaps = numbers[high] - numbers[low]
            if (
                np.isfinite(gaps).any()
                and _share_within(gaps, (15, 100)) >= 0.7
                and fit(numbers[high], numbers[low])
            ):
                pairs.append((high, low))
    if len(table) >= LEAST_WOMEN:
        # A fetal heart rate lies as far above the systolic pressure as that does above the diastolic.
        pairs.sort(key=lambda pair: not SCALES[1].is_usual(numbers[pair[1]]))
    halves: dict[str, str] = {}
    for high, low in pairs:
        if high not in halves and low not in halves:
            halves |= {high: "systolic", low: "diastolic"}
    return halves


def _is_plainly_other(header: str, neighbour: str = "") -> bool:
    """A time such as "12 weeks", or a word that its neighbour shares, does not say what it holds."""
    words = set(_WHEN.sub("", header_words(header)).split()) - set(header_words(neighbour).split())
    return any(map(_PLAINLY_OTHER.fullmatch, words))


def _is_usual_pressure(high: Floats, low: Floats) -> bool:
    return SCALES[0].fits(high) and SCALES[1].fits(low)


def _is_high_pressure(high: Floats, low: Floats) -> bool:
    """As in a hypertension clinic. Height and weight are as far apart, but weight is seldom so high."""
    return min(_share_within(high, (120, 250)), _share_within(low, (80, 160))) >= 0.7


def _likely_scales(
    table: Table, name: str, values: Floats, half: str | None, sure: Collection[str], held: Mapping[str, str]
) -> list[VitalScale]:
    """The likeliest first. `sure` are the vital signs that a header gives, and `held` adds the rest."""
    variable, header = table.variable(name), header_of(table, name)
    if header != name:
        return [SCALES[pressure_halves(header).index(name)]]
    if variable.kind != "number" and _holds_both_halves(table.cells[name]):
        return [SCALES[0]]
    unit, measure = variable.unit or read_header(name).unit, read_header(name).measure
    named = (measure.key,) if measure else named_in(name)
    scales = [scale for scale in SCALES if unit in ("", scale.unit)]
    if named:
        scales = [s for s in scales if s.key in named] or [s for s in SCALES if s.key in named]
        if not np.isfinite(values).any():
            return scales[:1] if named == PRESSURE else scales
        if (
            np.isfinite(values).sum() >= ENOUGH_TO_JUDGE
            and not (values % 1 > 0).any()
            and np.nanmax(values) < 10
        ):
            # Classes or codes, whatever the header says.
            return []
        wanted = scales
    else:
        if not half and _is_plainly_other(name):
            scales = [s for s in scales if _resembles(name, s.key)]
        scales = [s for s in scales if s.key == half or s.fits(values)]
        wanted = [s for s in scales if s.key == half or _is_wanted(s, name, values, sure, held)]
        if not wanted or _is_running(values):
            return []
    # Once she is asked, all that it could be is offered.
    return sorted(
        scales,
        key=lambda s: (
            *(s not in wanted, not _resembles(name, s.key), s.key != half),
            *(s.key in held and s.key in PRESSURE, not s.is_usual(values), s.key in held, s.distance(values)),
        ),
    )


def _is_wanted(
    scale: VitalScale, name: str, values: Floats, sure: Collection[str], held: Mapping[str, str]
) -> bool:
    """Whether values that fit this scale are enough to ask."""
    stem, beside = (re.sub(r"[\W\d]", "", header.casefold()) for header in (name, held.get(scale.key, "")))
    if _resembles(name, scale.key) or (stem and stem == beside):
        return True
    # A white cell count that is taken for the haemoglobin must not hide the haemoglobin itself.
    found = set(sure if scale.key not in PRESSURE and not scale.shared and scale.is_usual(values) else held)
    if scale.key in found or (scale.key == "diastolic" and "systolic" not in found):
        return False
    has_glucose = scale.key in VITAL_SIGNS["glucose"] and found.intersection(VITAL_SIGNS["glucose"])
    crowded = (scale.shared and scale.key != "diastolic") or has_glucose
    return not crowded or bool(
        np.nanmax(values) > scale.usual[1] and _share_within(values, scale.usual) >= 0.5
    )


def _resembles(header: str, key: str) -> bool:
    """Like the measure's name, as "Syst" and "Glukose" are."""
    unaccented = normalize("NFKD", header_words(header)).encode("ascii", "ignore").decode()
    names = set(MEASURES[key].label.casefold().split()) - {"pressure"}
    return any(
        likeness(word, name) >= ALIKE for word in re.findall(r"[a-z]{3,}", unaccented) for name in names
    )


def _is_running(values: Floats) -> bool:
    return len(values) > 2 and bool((np.diff(values) == 1).all())


def _holds_both_halves(cells: pd.Series) -> bool:
    filled = [cell for cell in cells.head(SAMPLE) if cell]
    return 2 * sum(map(_is_whole_pressure, filled)) > len(filled)


def _is_whole_pressure(cell: str) -> bool:
    """With any mark between its halves, and perhaps a pulse. Some countries write 120/80 as 12/8."""
    if not (found := _TWO_NUMBERS.fullmatch(normalize("NFKC", cell))):
        return False
    high, low = (float(number.replace(",", ".")) for number in found.group(1, 2))
    in_centimetres = "/" in cell and not found[3] and 8 <= high <= 25 and 4 <= low <= high - 2
    return in_centimetres or (80 <= high <= 260 and 40 <= low <= high - 15)


def _question(table: Table, name: str, scales: list[VitalScale], held: Mapping[str, str]) -> Question:
    """One for both halves of a column of readings such as 120/80."""
    header = header_of(table, name)
    whole = header != name or (table.variable(name).kind != "number" and scales[0].key in PRESSURE)
    answers = []
    for scale in scales:
        what = "blood pressure" if whole else MEASURES[scale.key].in_sentence
        label, setting = (
            (f"A further {what}", "also") if scale.key in held else (f"Today's {what}", "measure")
        )
        answers.append(
            Answer(f"{label}, in {unit_in_words(scale.unit)}", setting, f"{scale.key}:{scale.unit}", header)
        )
    message = f"{with_sample(table, header)} could hold a value that can raise an alert. Say what it is."
    return Question(
        "vital_sign", header, message, (), (*answers, Answer("Leave it out", "measure", "", header))
    )
