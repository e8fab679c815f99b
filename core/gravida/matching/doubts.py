"""Whether a matched column's values, unit and codes fit the variable that it is to give."""

import re
from difflib import SequenceMatcher

import numpy as np
import pyarrow.compute as pc

from gravida.arrays import Floats
from gravida.matching.match import Match
from gravida.matching.usual_span import usual_span
from gravida.matching.values import level_name, scale_for
from gravida.reading.notation import YES_NO, YES_NO_OR_DIGIT, find_name, folded, name_key, number_text
from gravida.reading.questions import Answer, Question
from gravida.variables.known import MEASURES, Measure, unit_in_words
from gravida.wording import listed, quoted

# Fewer women cannot speak for their column, and each gets a note of her own.
LEAST_WOMEN = 3
ENOUGH_FOR_A_MEDIAN = 5
COMMON_LEVEL = 0.2
ALIKE = 0.7
NOTATIONS = ("weeks_and_days", "decimal")
SAME_SCALE = "It is on the model's scale"
_RATIO_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]+/[^()\[\]]+)[)\]]\s*$")


def doubt_about(match: Match) -> Question | None:
    if not match.is_readable or match.source.cells is None or match.role in ("outcome", "further"):
        return match.question
    if match.variable.kind != "number":
        return None if match.role == "known" else _codes(match) or _unseen_level(match)
    checks = (_model_unit, _other_unit, _from_zero, _other_codes, _unreadable, _off_scale, _partly_off_scale)
    return None if match.choices.on_scale else next(filter(None, (check(match) for check in checks)), None)


def which_unit(match: Match) -> Question | None:
    """A header with no unit is enough only where no other unit could pass for the usual one."""
    measure, name = MEASURES.get(match.variable.measure), match.source_name
    if not measure or match.stated_unit or len(measure.units) == 1 or measure.unit in ("mmHg", "weeks"):
        return None
    units, such_as = list(measure.units), ""
    if len(numbers := _numbers(match)):
        units, such_as = measure.likely_units(_middle(numbers)) or units, f", {_such_as(numbers)},"
    answers = [Answer(f"In {unit_in_words(u)}", "measure", f"{measure.key}:{u}", name) for u in units]
    named = [*map(unit_in_words, units)]
    which = f"say which unit it is in: {listed(named)}" if named[1:] else f"confirm that it is in {named[0]}"
    message = f"If {quoted(name)}{such_as} is her {measure.in_sentence}, {which}."
    return Question(
        "measure", name, message, (), (*answers, Answer("It is something else", "measure", "", name))
    )


def likeness(first: str, second: str) -> float:
    first, second = folded(first), folded(second)
    within = min(len(first), len(second)) > 2 and (first in second or second in first)
    return max(SequenceMatcher(None, first, second).ratio(), ALIKE if within else 0)


def _numbers(match: Match) -> Floats:
    """As they were written."""
    values = match.source.values if match.source.variable.kind == "number" else np.zeros(0)
    return values[~np.isnan(values)]


def _middle(values: Floats) -> float:
    return float(np.nanquantile(values, 0.5, method="lower"))


def _such_as(numbers: Floats) -> str:
    return f"with values such as {_middle(numbers):.4g}"


def _usual_range(match: Match) -> tuple[float, float]:
    assert match.learned is not None
    low, high = match.learned.quantile([0.01, 0.99], interpolation="nearest")
    return low, high


def _models_values(match: Match) -> str:
    assert match.learned is not None
    span = f"{usual_span(match.learned)} {match.variable.unit}".strip()
    return f"the model's {quoted(match.variable.name)} is mostly {span}"


def _model_unit(match: Match) -> Question | None:
    """The column names a unit, and the model's own file did not."""
    unit, name = match.stated_unit, match.source_name
    measure = scale_for(match.variable, name, unit) if unit else None
    if not measure or match.variable.unit or match.choices.model_unit:
        return None
    units, known = list(measure.units), ""
    if match.learned is not None:
        units = measure.likely_units(_middle(match.learned.to_numpy())) or units
        known = f": {_models_values(match)}"
    if units == [unit]:
        return None
    message = (
        f"{quoted(name)} is in {unit_in_words(unit)}, and the model's own file named no unit{known}. "
        "Say which unit the model's values are in."
    )
    answers = (Answer(f"The model's are in {unit_in_words(u)}", "model_unit", u, name) for u in units)
    return Question("model_unit", name, message, (), tuple(answers))


def _other_unit(match: Match) -> Question | None:
    """Both headers name a unit that cannot be converted, such as ng/mL and pmol/L."""
    name = match.source_name
    ours, theirs = (_RATIO_IN_BRACKETS.search(header) for header in (match.variable.name, name))
    convertible = match.variable.unit and match.stated_unit
    if not (ours and theirs) or convertible or name_key(ours[1]) == name_key(theirs[1]):
        return None
    message = (
        f"{quoted(name)} is in {theirs[1]}, and the model's values are in {ours[1]}. "
        "Convert it, unless those are the same."
    )
    return _scale_question(match, message)


def _from_zero(match: Match) -> Question | None:
    """The model's file counted this pregnancy among her births. A column with a 0 does not."""
    name, cells = match.source_name, match.source.cells
    if not match.choices.from_one or cells is None:
        return None
    if not {"0", "0.0"} & {cell.strip() for cell in cells.unique().to_pylist()}:
        return None
    message = f"{quoted(name)} was taken to count this pregnancy, but it holds a 0. Say what it counts."
    previous_only = Answer("It counts previous births only", "from_one", False, name)
    return _scale_question(match, message, previous_only, go_on="It counts this pregnancy, and 0 is a slip")


def _other_codes(match: Match) -> Question | None:
    """The model learned from two codes, such as 1 and 2, and the column says yes or no in another way."""
    name = match.source_name
    if match.learned is None or match.source.variable.kind != "binary":
        return None
    codes, answered = np.unique(match.learned.dropna()), ~np.isnan(match.source.values)
    if match.variable.measure or len(codes) != 2 or np.isin(match.read.values[answered], codes).all():
        return None
    low, high = map(number_text, codes)
    texts = {cell.strip(): YES_NO_OR_DIGIT.get(folded(cell)) for cell in match.cells.unique().to_pylist()}
    answers = (
        Answer(
            f"The model's {yes} is yes, and its {no} is no",
            "replacements",
            tuple((text, yes if said else no) for text, said in texts.items() if said is not None),
            name,
        )
        for no, yes in ((low, high), (high, low))
    )
    message = (
        f"{quoted(name)} holds yes or no, and the model's own file wrote {low} or {high}. "
        "Say what those meant."
    )
    return _scale_question(match, message, *answers)


def _unreadable(match: Match) -> Question | None:
    """Most of the column cannot be used, so the slip is the column's and no one woman's."""
    read, numbers, name = match.read, _numbers(match), match.source_name
    readable = len(_readable(match))
    if len(read.faults) < LEAST_WOMEN or len(read.faults) <= readable:
        return None
    measure = MEASURES.get(match.variable.measure)
    units = measure.likely_units(_middle(numbers)) if measure and len(numbers) else []
    answers = [_in_unit(unit, name) for unit in units if match.unit not in units]
    if not answers and match.role == "known":
        return None
    offered = (answer for question in read.questions for answer in question.answers)
    answers += [Answer(a.label, a.setting, a.value, name) for a in offered if a.setting in NOTATIONS]
    message = (
        f"Most of {quoted(match.header)} cannot be read as {match.variable.name}: "
        f"{next(iter(read.faults.values()))}. Say how to read it, or correct the file."
    )
    return _scale_question(match, message, *answers, go_on="Go on without them")


def _off_scale(match: Match) -> Question | None:
    """Values that are possible, but lie where the model has hardly seen any."""
    values, numbers, name = _readable(match), _numbers(match), match.source_name
    if match.learned is None or min(len(values), len(numbers)) < LEAST_WOMEN:
        return None
    low, high = _usual_range(match)
    judged = np.array([_middle(values)]) if len(values) >= ENOUGH_FOR_A_MEDIAN else values
    if not ((judged < low).all() or (judged > high).all()):
        return None
    answers = _units_that_fit(match, scale_for(match.variable, name, match.unit), _middle(numbers))
    if match.variable.measure and match.stated_unit and not answers:
        # Both files name the unit, so these women are simply unusual.
        return None
    message = (
        f"{quoted(match.header)}, {_such_as(numbers)}, may be on another scale: {_models_values(match)}. "
        "Say how to read it, or correct the file."
    )
    return _scale_question(match, message, *answers)


def _partly_off_scale(match: Match) -> Question | None:
    """Many values lie beyond all of the model's, as when one site weighs in pounds."""
    if match.learned is None or (match.variable.measure and match.stated_unit):
        return None
    values = _readable(match)
    beyond = values[(values < match.learned.min()) | (values > match.learned.max())]
    if len(beyond) < max(LEAST_WOMEN, COMMON_LEVEL * len(values)):
        return None
    message = (
        f"In {quoted(match.header)}, {len(beyond):,} women, {_such_as(beyond)}, may be on another scale: "
        f"{_models_values(match)}. Correct the file, unless they are right."
    )
    return _scale_question(match, message)


def _readable(match: Match) -> Floats:
    values = np.delete(match.read.values, list(match.read.faults))
    return values[~np.isnan(values)]


def _scale_question(match: Match, message: str, *answers: Answer, go_on: str = SAME_SCALE) -> Question:
    name = match.source_name
    return Question("scale", name, message, (), (*answers, Answer(go_on, "on_scale", True, name)))


def _units_that_fit(match: Match, measure: Measure | None, middle: float) -> list[Answer]:
    """Those of the column's in which it would lie among the model's values."""
    if measure is None or match.learned is None:
        return []
    (low, high), wanted = _usual_range(match), match.variable.unit or match.choices.model_unit
    targets = [wanted] if wanted else measure.likely_units(_middle(match.learned.to_numpy()))[:1]
    return [
        _in_unit(unit, match.source_name)
        for target in targets
        for unit in measure.units
        if target in measure.units and low <= measure.convert(middle, unit, target) <= high
    ]


def _in_unit(unit: str, column: str) -> Answer:
    return Answer(f"It is in {unit_in_words(unit)}", "unit", unit, column)


def _codes(match: Match) -> Question | None:
    """A 1 is a yes in most files, and was a no in the model's."""
    if match.variable.kind != "binary" or not pc.any(pc.match_substring(match.source.cells, "1")).as_py():
        return None
    name, read = match.source_name, match.levels["level"]
    ones = read[read.index.isin(["1", "1.0"])]
    was_no = YES_NO.get(folded(dict(match.variable.codes).get("1", ""))) == 0
    proven = "2" in read and find_name(name, [match.variable.name])
    unsettled = was_no and not proven and "1" not in match.choices.replacements
    if ones.empty or not (unsettled or read.get("0") == ones.iloc[0] == "no"):
        return None
    message = f"In the model's own file, 1 meant no. Say what it means in {quoted(name)}."
    answers = (
        Answer("1 is no", "replacements", (("1", "no"), ("0" if "0" in read else "2", "yes")), name),
        Answer("1 is yes", "replacements", (("1", "yes"), ("0", "no")), name),
    )
    return Question("codes", name, message, (), answers)


def _unseen_level(match: Match) -> Question | None:
    """A text that several women share may be one of the model's levels, spelled another way."""
    if len(match.table) < 2:
        return None
    name, texts, levels = match.source_name, match.levels, match.variable.levels or ("no", "yes")
    absent = set(levels) - set(texts["level"])
    for text, women in texts.loc[(texts["level"] == "") & (texts["women"] > 1), "women"].items():
        alike = {level: likeness(text, level) for level in levels}
        common = match.role == "predictor" and (absent or women >= COMMON_LEVEL * texts["women"].sum())
        if text in match.choices.genuine or not (common or max(alike.values()) >= ALIKE):
            continue
        ranked = sorted(levels, key=lambda level: (alike[level] < ALIKE, level not in absent, -alike[level]))
        answers = [
            Answer(level_name(match.variable, level), "replacements", ((text, level),), name)
            for level in ranked
        ]
        message = (
            f"In {quoted(name)}, {women:,} women have {quoted(text)}, which the model has not seen. "
            "Say which of its answers that is."
        )
        return Question(
            "level", name, message, (), (*answers, Answer("None of them", "genuine", (text,), name))
        )
    return None
