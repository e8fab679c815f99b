"""Which column, if any, identifies a woman who has several rows."""

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.mothers.row_pairs import row_pairs
from gravida.reading.columns.derived import pressure_halves
from gravida.reading.notation import GAPS
from gravida.reading.table import Table
from gravida.variables.variable import Variable

LEAST_WOMEN, FEW_NUMBERS = 15, 50
MOST_CANDIDATES = 40
MOST_PAIRS = 3000
# Rows for each value. No midwife or ward has as few women as the first, and few women outdo the second.
TOO_FEW_FOR_A_WARD, MANY_FOR_A_WOMAN = 2, 12
# Differences within pairs, over those of strangers. The first is a correlation of about a half.
ALIKE, ALMOST_CONSTANT, CONSTANT, UNLIKE = 0.7, 0.15, 0.02, 0.85
SURE = 4.5
LEAST_ANSWERS, MOST_ANSWERS, FEW_LEVELS = 4, 40, 10
# How far apart the ranks of two strangers lie, as a share of all.
_STRANGERS, _STRANGERS_SD = 1 / 3, 18**-0.5
RECORD_NUMBER = r"[^\W\d]{0,8}[-_/ ]?\d+"
_LASTING = ("age", "height")


def identifier_codes(names: pd.Series) -> Ints:
    """In the order of the identifiers, whatever their case. A gap is -1."""
    codes, spellings = pd.factorize(names)
    tidy = pd.Series(spellings.astype("str")).str.strip().str.lower()
    return np.append(pd.factorize(tidy.mask(tidy.isin(GAPS | {""})), sort=True)[0], -1)[codes]


def find_mother_column(table: Table, measurements: pd.DataFrame, rows: Ints) -> tuple[str, Ints] | None:
    """Its name, and a code for every row. `measurements` are those of `rows`, which alone are evidence."""
    candidates = [variable for variable in table.variables if _may_identify(table, variable)]
    if len(candidates) > MOST_CANDIDATES:
        # In a wide file, an identifier stands at one end.
        candidates = candidates[: MOST_CANDIDATES // 2] + candidates[-MOST_CANDIDATES // 2 :]
    best, most, answers = None, 0.0, _answers(table, rows)
    for variable in candidates:
        if (codes := _codes(table.values[variable.name], variable)) is None:
            continue
        others = measurements.drop(columns=variable.name, errors="ignore")
        if (repeats := _explained_repeats(table, variable, codes[rows], others, answers)) > most:
            best, most = (variable.name, codes), repeats
    return best


def _answers(table: Table, rows: Ints) -> np.ndarray:
    """As codes, the first columns with too few values to be measurements, such as a questionnaire's."""
    sample = table.values.iloc[:1000]
    names = [name for name in sample if 1 < sample[name].nunique() < FEW_LEVELS][:MOST_ANSWERS]
    codes = [pd.factorize(table.values[name])[0][rows].astype(np.int32) for name in names]
    return np.array(codes, np.int32).reshape(len(names), len(rows)).T


def _may_identify(table: Table, variable: Variable) -> bool:
    if variable.measure or variable.unit or pressure_halves(variable.name)[0] in table.columns:
        return False
    if variable.kind == "number":
        return not (table.values[variable.name].to_numpy()[:1000] % 1 > 0).any()
    return variable.kind == "text" or len(variable.levels) >= LEAST_WOMEN


def _codes(column: pd.Series, variable: Variable) -> Ints | None:
    codes = pd.factorize(column, sort=True)[0] if variable.kind == "number" else identifier_codes(column)
    sizes = np.bincount(codes[codes >= 0])
    if len(sizes) < LEAST_WOMEN or sizes.max() == 1:
        return None
    # A value far commoner than the rest, such as 0 or "not given", stands for a gap.
    stand_in = sizes > max(10 * np.median(sizes), 2 * np.quantile(sizes, 0.99, method="lower"), 20)
    return np.where(stand_in[codes], -1, codes)


def _explained_repeats(
    table: Table, variable: Variable, codes: Ints, others: pd.DataFrame, answers: np.ndarray
) -> float:
    """Roughly how many rows it shows to be a woman's second or later. None, unless it is hers."""
    known = codes >= 0
    codes[known], values = pd.factorize(codes[known], sort=True)
    repeats, rows_each = known.sum() - len(values), known.sum() / max(len(values), 1)
    if len(values) < LEAST_WOMEN or not repeats:
        return 0.0
    ratio, sure = likeness(codes, others, repeats)
    # In a small file, most rows with one age are one woman's too.
    like_a_measurement = variable.kind == "number" and len(values) < FEW_NUMBERS
    alike = sure & (ratio < (ALMOST_CONSTANT if like_a_measurement else ALIKE))
    lasting = np.array([table.variable(name).measure in _LASTING for name in others], bool)
    if rows_each > MANY_FOR_A_WOMAN:
        hers = (alike & (ratio < CONSTANT)).sum() >= max(2, len(ratio) / 4)
    else:
        hers = alike.any()
    # Women who share a postcode share its deprivation score, but neither their age nor their height.
    if hers and not (lasting.any() and (ratio[lasting] > UNLIKE).all()):
        return float(repeats * (1 - ratio[alike].min()) ** 2)
    if rows_each <= MANY_FOR_A_WOMAN and _answers_repeat(codes, answers, repeats):
        return float(repeats) / 2
    if variable.kind == "text" and rows_each <= TOO_FEW_FOR_A_WARD and known.mean() > 0.5:
        return float(table.values[variable.name].dropna().str.fullmatch(RECORD_NUMBER).mean() > 0.9)
    return 0.0


def _answers_repeat(codes: Ints, answers: np.ndarray, repeats: int) -> bool:
    """Whether rows that share a value agree in most of the answers in which strangers differ."""
    pairs = row_pairs(codes, MOST_PAIRS)
    within, control = (
        (answers[pairs.row] != answers[other]).mean(axis=0) for other in (pairs.partner, pairs.control)
    )
    telling = control * repeats > SURE**2
    repeated = telling & (within < ALMOST_CONSTANT * control)
    return bool(repeated.sum() >= max(LEAST_ANSWERS, telling.sum() / 2))


def likeness(codes: Ints, others: pd.DataFrame, repeats: int) -> tuple[Floats, Flags]:
    """For each measurement: how far pairs differ in rank, over strangers, and whether that is sure."""
    pairs = row_pairs(codes, MOST_PAIRS)
    ranks = others.iloc[np.concatenate([pairs.row, pairs.partner, pairs.control])].rank(pct=True)
    own, *rest = np.split(ranks.to_numpy(), 3)
    within, control = (pd.DataFrame(np.abs(own - other)) for other in rest)
    ratio = within.mean() / np.minimum(control.mean(), _STRANGERS)
    surprise = (_STRANGERS - within.mean()) / _STRANGERS_SD * np.sqrt(np.minimum(within.count(), repeats))
    # What is alike in the controls too follows from the column, as BMI does from weight.
    sure = (surprise > SURE) & (control.mean() > ALIKE * _STRANGERS)
    return ratio.to_numpy(), sure.to_numpy()
