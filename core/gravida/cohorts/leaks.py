"""Signs that a predictor would not be there to use at the first visit."""

import re

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.metrics.discrimination import auroc
from gravida.reading.headers import header_words
from gravida.variables.variable import Variable

NEAR_PERFECT = 0.97
"""An AUROC that no single early measurement reaches."""
BY_CHANCE = 1e-6
"""Small enough for a file of 2,000 columns to raise no alarm by luck."""

_LATE = re.compile(
    r"apgar|birth ?(weight|wt|outcome|length)|\b(bw|bwt|dbwt|combgest|nicu|scbu|sga|lga|iugr|fgr|pph)\b"
    r"|\bat (birth|outcome|term|discharge)\b|delivery\b"
    r"|\b(delivered|labou?r|induction|postpartum|postnatal)\b"
    r"|\b(baby|neonat\w+|newborn|infant|c(a?e)sar[ei]an|preterm|premature|breastfed)\b|^child\b"
    r"|small for gestational|weight gain|preg\w* ended|(second|third|2nd|3rd) trimester"
    r"|\bat (2\d|3\d|40) ?(w|wks?|weeks)\b|eclamp|\bgdm\b|\bgest\w* (diab|dm|hypert)|(diabetes|hbp) gest"
)
_EARLY = re.compile(
    r"\b(prev(ious\w*)?|prior|hist(ory)?|hx|fh|past|last|former|earlier|fam(ily)?|relative|sister|own|ever"
    r"|had|risk|prob(ability)?|expected|estimated|planned|since|first (birth|delivery|baby|child))\b"
    r"|^(n|number)\b|(eclampsia|gdm|diabetes) score"
    r"|^(mother s |maternal )?age at\b|^(mother s|maternal) birth ?weight"
)


def named_as_late(variable: Variable) -> bool:
    words = header_words(variable.name)
    return not variable.measure and bool(_LATE.search(words)) and not _EARLY.search(words)


def is_running_number(variable: Variable, column: pd.Series) -> bool:
    """Whole numbers that never repeat, and either rise down the file or leave few holes."""
    known = column.dropna()
    if variable.kind != "number" or len(known) < 30 or (known % 1).any() or not known.is_unique:
        return False
    return bool(known.is_monotonic_increasing or known.max() - known.min() < 2 * len(known))


def values_give_away(variable: Variable, column: pd.Series, affected: Flags) -> bool:
    """It ranks the women almost perfectly, or one of its answers is given only by affected women."""
    known = column.notna().to_numpy()
    column, affected = column[known], affected[known]
    if affected.all() or not affected.any():
        return False
    if variable.kind == "category":
        levels = [(column == level).to_numpy() for level in variable.levels]
        if any(_all_among(level, affected) for level in levels):
            return True
        return any(_separates(level, affected) for level in levels)
    values = column.to_numpy()
    ends = (values > values[~affected].max(), values < values[~affected].min())
    # Any strong marker has a top end of affected women alone, so a measurement must hold most of them there.
    least = 0 if variable.kind == "binary" else 0.8 * affected.sum()
    return any(end.sum() >= least and _all_among(end, affected) for end in ends) or _separates(
        values, affected
    )


def rules_out(variable: Variable, column: pd.Series, affected: Flags) -> bool:
    """None of the minority who answer yes is affected, as when the outcome cannot apply to them."""
    yes = (column == 1).to_numpy() if variable.kind == "binary" else np.zeros(len(column), bool)
    return bool(yes.mean() < 0.5) and _all_among(yes, ~affected, 100 * BY_CHANCE)


def gaps_give_away(column: pd.Series, affected: Flags) -> bool:
    """It was recorded far more often, or far less, for the affected."""
    gap = column.isna().to_numpy()
    if not gap.any():
        return False
    if abs(gap[affected].mean() - gap[~affected].mean()) >= 0.5:
        from scipy import stats

        return bool(
            stats.fisher_exact(stats.contingency.crosstab(gap, affected).count).pvalue < 100 * BY_CHANCE
        )
    return _all_among(gap, affected) or _all_among(~gap, affected)


def _all_among(group: Flags, among: Flags, chance: float = BY_CHANCE) -> bool:
    """The whole group lies among the others, and not by chance."""
    if not group.any() or not among[group].all():
        return False
    from scipy import stats

    return bool(stats.hypergeom.pmf(group.sum(), len(group), among.sum(), group.sum()) < chance)


def _separates(values: np.ndarray, affected: Flags) -> bool:
    values = values.astype(float)
    area = auroc(affected.astype(float), values)
    if max(area, 1 - area) < NEAR_PERFECT:
        return False
    # Few files get this far, and importing it takes as long as reading most.
    from scipy import stats

    test = stats.mannwhitneyu(values[affected], values[~affected], method="asymptotic")
    return bool(test.pvalue < 100 * BY_CHANCE)
