"""Each woman's mark. Its size or shape repeats whatever its colour says."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from gravida.arrays import Ints
from gravida.assessment.conditions import in_range, round_cuts
from gravida.assessment.network import in_first_test
from gravida.models.splits import CentreSplit, CrossValidation, DateSplit
from gravida.reporting.network.wording import OUTCOMES, outcome_codes
from gravida.reporting.style import AFFECTED, FALSE_ALARM, MISSED, UNAFFECTED
from gravida.reporting.wording import percent
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable

OUTCOME, RISK, FLAG, FOLD = CHOICES = ("outcome", "risk", "found or missed", "training or test")
TESTED = {
    CrossValidation: "Tested in the first fold",
    DateSplit: "Tested: the later women",
    CentreSplit: "Tested: the first centre",
}


@dataclass(frozen=True)
class Symbol:
    label: str
    colour: str
    """On paper."""
    css: str
    """On a page, light or dark."""
    size: float = 3.6
    shape: str = "dot"
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Colouring:
    title: str
    symbols: tuple[Symbol, ...]
    codes: Ints
    """For each woman of the cohort, her position in `symbols`."""


def _hue(light: str, dark: str, size: float, shape: str = "dot") -> Symbol:
    return Symbol("", light, f"light-dark({light}, {dark})", size, shape)


PLAIN = Symbol(OUTCOMES[1], UNAFFECTED, "var(--unaffected)")
UNKNOWN = replace(PLAIN, label=OUTCOMES[2], size=3.2, hollow=True)
BY_OUTCOME = (Symbol(OUTCOMES[0], AFFECTED, "var(--affected)", 5.6), PLAIN, UNKNOWN)
BY_FLAG = (
    replace(BY_OUTCOME[0], label="Found"),
    Symbol("Missed", MISSED, "var(--missed)", 4.6, "square"),
    Symbol("False alarm", FALSE_ALARM, "var(--false-alarm)", 4.8, "triangle"),
    replace(PLAIN, label="Rightly not flagged"),
    UNKNOWN,
)
# None is an outcome's colour.
RISING = (
    _hue("#c3b5e0", "#5d4f85", 2.8),
    _hue("#9d83cf", "#8670bd", 3.8),
    _hue("#7449b3", "#b39ae6", 4.9),
    _hue("#451a80", "#e4d6ff", 6),
)
LEVELS = (
    RISING[1],
    _hue("#00805e", "#3cc79f", 4.8, "triangle"),
    _hue("#a87b00", "#e6c04a", 4, "square"),
    _hue("#b8447f", "#e58fbb", 5.2, "diamond"),
    _hue("#451a80", "#e4d6ff", 4.8, "triangleDown"),
)


def colouring(validated: ValidatedModel, by: str | Variable = OUTCOME) -> Colouring:
    """`by` is one of `CHOICES`, or a predictor."""
    cohort, label = validated.model.candidates, validated.model.recipe.label
    if isinstance(by, Variable):
        return _by_predictor(by, cohort.values[by.name])
    if by == RISK:
        usual = validated.held_out.prevalence or cohort.prevalence
        edges = expit(logit(usual) + np.log([0.5, 1, 2]))
        low, middle, high = map(percent, edges)
        bands = (f"under {low}", f"{low} to {middle}", f"{middle} to {high}", f"{high} or more")
        return Colouring(f"Risk ({label})", _named(RISING, bands), np.digitize(validated.cohort_risk, edges))
    if by == FLAG:
        threshold = validated.operating_point.threshold
        codes = 2 * outcome_codes(cohort.outcome) + (validated.cohort_risk < threshold)
        return Colouring(f"Flagged from {percent(threshold)} ({label})", BY_FLAG, np.minimum(codes, 4))
    if by == FOLD:
        names = ("Training", TESTED[type(validated.split)])
        return Colouring("", _named(LEVELS[:2], names), in_first_test(validated).astype(int))
    return Colouring(cohort.outcome_title, BY_OUTCOME, outcome_codes(cohort.outcome))


def _by_predictor(variable: Variable, column: pd.Series) -> Colouring:
    known = column.dropna()
    if variable.kind == "category":
        levels = list(known.value_counts().index[: len(LEVELS)])
        symbols = (
            *_named(LEVELS[: len(levels)], tuple(levels)),
            replace(LEVELS[0], label="Other", hollow=True),
        )
        codes = np.select([(column == level).to_numpy() for level in levels], range(len(levels)), len(levels))
    elif variable.kind == "binary":
        symbols, codes = _named((RISING[0], RISING[-1]), ("No", "Yes")), (column == 1).to_numpy(int)
    else:
        quartiles, is_whole = known.quantile([0.25, 0.5, 0.75]).to_numpy(), bool((known % 1 == 0).all())
        cuts = round_cuts(known, quartiles) if known.nunique() > 1 else []
        bands = [in_range(*ends, is_whole) for ends in pairwise([None, *cuts, None])] if cuts else ["Known"]
        steps = np.linspace(0, len(RISING) - 1, len(bands)).round().astype(int)
        symbols, codes = (
            _named(tuple(RISING[step] for step in steps), tuple(bands)),
            np.digitize(column, cuts),
        )
    symbols = (*symbols, replace(UNKNOWN, label="Not known"))
    return Colouring(variable.name, symbols, np.where(column.isna(), len(symbols) - 1, codes))


def _named(symbols: tuple[Symbol, ...], labels: tuple[str, ...]) -> tuple[Symbol, ...]:
    return tuple(replace(symbol, label=label) for symbol, label in zip(symbols, labels, strict=True))
