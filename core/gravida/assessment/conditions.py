"""The yes-or-no questions that divide women into neighbourhoods, and the names that their answers give."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.reading.choices import ReadingChoices
from gravida.variables.variable import Variable

QUANTILES = np.linspace(0.05, 0.95, 19)
# That women lack something so rare goes without saying.
RARE = 0.1


@dataclass(frozen=True)
class Question:
    variable: Variable
    short_name: str
    value: float | str
    """Is hers at least this number, or is it this level?"""
    of_gap: bool
    """The answer for a woman whose value is not known: that of the mean, or of most women."""
    is_rare: bool = False
    is_whole: bool = False
    """Whether the variable takes only whole numbers."""
    choices: ReadingChoices = field(default_factory=ReadingChoices, compare=False)
    """With any plain names."""

    @property
    def full_name(self) -> str:
        name, unit = self.choices.title(self.variable.name), self.variable.unit
        return name if name == self.variable.name or unit in name else f"{name} ({unit})"

    def answers(self, values: pd.DataFrame) -> Flags:
        column = values[self.variable.name]
        if isinstance(self.value, str):
            return np.where(column.isna(), self.of_gap, column == self.value)
        numbers = column.to_numpy(float)
        return np.where(np.isnan(numbers), self.of_gap, numbers >= self.value)


Condition = tuple[Question, bool]


def plainly(question: Question, choices: ReadingChoices) -> Question:
    """In the user's own words for its column and levels."""
    label = choices.title(question.variable.name)
    short = question.short_name if label == question.variable.name else label
    return replace(question, short_name=short, choices=choices)


def questions_about(variable: Variable, values: pd.DataFrame) -> list[Question]:
    known, name = values[variable.name].dropna(), short_name(variable, list(values))
    if known.nunique() < 2:
        return []
    if variable.kind == "number":
        mean, is_whole = float(known.mean()), bool((known % 1 == 0).all())
        cuts = round_cuts(known, np.append(np.quantile(known, QUANTILES, method="nearest"), _valley(known)))
        return [Question(variable, name, cut, mean >= cut, is_whole=is_whole) for cut in cuts]
    levels: Sequence[float | str] = variable.levels if variable.kind == "category" else [1.0]
    shares = {level: float((known == level).mean()) for level in levels}
    return [
        Question(variable, name, level, share > 0.5, share < RARE) for level, share in shares.items() if share
    ]


def round_cuts(known: pd.Series, near: Floats) -> list[float]:
    """With no more digits than the spread calls for. `known` must vary."""
    cuts = np.unique(near.round(-int(np.floor(np.log10(known.std() / 2)))) + 0.0)
    if (known % 1 == 0).all():
        cuts = np.unique(np.ceil(cuts))
    return cuts[cuts > known.min()].tolist() or [float(known[known > known.min()].min())]


def _valley(known: pd.Series) -> float:
    """The middle of the widest stretch with no value, where two real clusters would part."""
    values = np.sort(known.clip(*known.quantile([0.02, 0.98])))
    widest = np.diff(values).argmax()
    return float(values[widest : widest + 2].mean())


def name_of(path: Sequence[Condition]) -> list[str]:
    """What the women share, with a part for each variable."""
    telling = [(question, answer) for question, answer in path if answer or not question.is_rare]
    if path and not telling:
        return ["All the others"]
    return _parts(telling, in_full=False)


def definition_of(path: Sequence[Condition]) -> list[str]:
    """Every condition, with its unit."""
    return _parts(path, in_full=True)


def short_name(variable: Variable, names: Sequence[str]) -> str:
    """A measurement without its unit or "before pregnancy", as far as that sets it apart among `names`."""
    if not variable.unit:
        return variable.name
    bare = re.sub(r"(?<=\S) \([^()]*\)$", "", variable.name)
    shorter = (bare.removesuffix(" before pregnancy"), bare)
    return next((s for s in shorter if sum(name.startswith(s) for name in names) == 1), variable.name)


def in_range(low: float | None, high: float | None, is_whole: bool = False) -> str:
    """From `low`, and short of `high`."""
    if low is None or high is None:
        return f"under {high:.10g}" if low is None else f"{low:.10g} or more"
    if not is_whole:
        return f"{low:.10g} to under {high:.10g}"
    return f"{low:.10g}" if high - low == 1 else f"{low:.10g} to {high - 1:.10g}"


def _parts(path: Sequence[Condition], in_full: bool) -> list[str]:
    names = {q.variable: q.full_name if in_full else q.short_name for q, _ in path}
    parts = [_part(name, [(q, answer) for q, answer in path if q.variable == v]) for v, name in names.items()]
    return parts or ["All the women"]


def _part(name: str, conditions: Sequence[Condition]) -> str:
    """A later condition on a variable lies within the earlier ones."""
    last = conditions[-1][0]
    yes, no = ([q.value for q, answer in conditions if answer == wanted] for wanted in (True, False))
    if last.variable.kind == "binary":
        return f"{name}: {'yes' if yes else 'no'}"
    if last.variable.kind == "number":
        low, high = (float(side[-1]) if side else None for side in (yes, no))
        # Two numbers in a row would be read as one.
        colon = ":" if re.search(r"\d", name) else ""
        return f"{name}{colon} {in_range(low, high, last.is_whole)}"
    left = yes or [level for level in last.variable.levels if level not in no]
    named = [last.choices.level_title(last.variable.name, str(v)) for v in (left if len(left) == 1 else no)]
    return f"{name}: {'' if len(left) == 1 else 'not '}{' or '.join(named)}"
