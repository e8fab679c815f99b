"""One woman's rows in a file with no identifier: some measurements repeat, and others drift."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.mothers.row_pairs import row_pairs
from gravida.metrics.logistic import with_intercept

MOST_COLUMNS = 12
MOST_PAIRS = 60_000
SAMPLED_ROWS = 5000
TOLERANCES = np.array([0, 0.1, 0.2, 0.4, 0.8], np.float32)
"""In standard deviations."""
DERIVED = 0.9
"""The share of its variance that other columns explain, from which a column is no further evidence."""
SURE = 5
# How many times commoner than by chance the close pairs must be: where most women repeat, and where few do.
TIMES_CHANCE, TIMES_CHANCE_IF_FEW = 3, 20
# Close pairs for each row. Two rows a woman give a half, and thirty about fifteen.
FEW_PAIRS, MOST_PAIRS_A_ROW = 0.3, 15
RELATED = 1.5
LEAST_COLUMNS, LEAST_PAIRS, NEAR_MISSES = 3, 10, (1, 2, 3)
RETAINED, MARGIN = 0.95, 2
# Steps, which are places among the tolerances, then further apart than the last, then not known.
_NEAR, _FAR, _GAP = 3, len(TOLERANCES), len(TOLERANCES) + 1


@dataclass(frozen=True)
class Likeness:
    pairs: float
    """How many pairs of rows it joins, beyond chance."""
    tolerances: dict[str, float]
    """How far apart one woman's values may lie, in each column that follows her."""


def find_likeness(measurements: pd.DataFrame) -> Likeness | None:
    columns = _independent(measurements)
    found = (_likeness(columns, anchor) for anchor in columns) if columns.shape[1] > 1 else ()
    return max(filter(None, found), key=lambda likeness: likeness.pairs, default=None) or _few_equal(columns)


def alike_rows(values: pd.DataFrame, likeness: Likeness) -> Ints:
    """A code for each row. Rows part only at a step wider than a tolerance, so doubt keeps them together."""
    anchor, *others = likeness.tolerances
    codes = pd.factorize(values[anchor])[0]
    codes[codes < 0] = len(codes) + np.flatnonzero(codes < 0)
    # Twice, since a later column may part the rows that bridged a step in an earlier one.
    for name in others * 2:
        column = values[name].to_numpy()
        # A row with a gap could be that of any woman in her group, so such a group stays whole.
        column = np.where(np.isin(codes, codes[np.isnan(column)]), 0, column)
        order = np.lexsort((column, codes))
        parted = (np.diff(codes[order]) != 0) | (np.diff(column[order]) > likeness.tolerances[name])
        codes[order] = np.append(0, parted.cumsum())
    return codes


def _independent(measurements: pd.DataFrame) -> pd.DataFrame:
    """The coarsest first, without those that follow from others, as BMI does from height and weight."""
    sample = measurements.iloc[:SAMPLED_ROWS]
    kept: list[str] = []
    for name in sample.nunique().sort_values(kind="stable").index:
        if len(kept) < MOST_COLUMNS and not _follows(sample[name], sample[kept]):
            kept.append(name)
    return measurements[kept]


def _follows(column: pd.Series, others: pd.DataFrame) -> bool:
    if (known := column.notna()).sum() < 2:
        return True
    filled = others[known].fillna(others.median())
    for given, y in ((filled, column[known]), (filled.rank(), column[known].rank())):
        centred = (given - given.mean()).to_numpy()
        X = with_intercept(np.hstack([centred, np.abs(centred)]))
        # Adjusted for the number of terms, which in a small file would explain anything.
        spare = 1 - X.shape[1] / len(X)
        if np.var(y - X @ np.linalg.lstsq(X, y)[0]) <= (1 - DERIVED) * spare * np.var(y):
            return True
    return False


def _likeness(columns: pd.DataFrame, anchor: str) -> Likeness | None:
    """Among rows that share the anchor's value, the closeness that most sets them apart from controls."""
    codes, values = pd.factorize(columns[anchor], sort=True)
    if len(values) < 2:
        return None
    pairs, sizes = row_pairs(codes, MOST_PAIRS), np.bincount(codes[codes >= 0])
    # Whoever rounds one measurement rounds the next, so a favourite value such as 120 is no evidence.
    pairs = pairs.take(sizes[codes[pairs.row]] <= 2 * sizes[codes[pairs.control]] + 4)
    if len(pairs.row) < SURE**2:
        return None
    others = columns.drop(columns=anchor)
    spreads = others.iloc[:SAMPLED_ROWS].std().to_numpy()
    anyone = np.random.default_rng(0).integers(len(codes), size=len(pairs.row))
    within, control, strangers = (
        _steps(others, spreads, pairs.row, other) for other in (pairs.partner, pairs.control, anyone)
    )
    # What follows from the anchor, as a birth's month does from the last period's, is close in controls too.
    near, usual = (_up_to(steps)[:, _NEAR] for steps in (control, strangers))
    unrelated = near <= RELATED * usual + 2 * np.sqrt(usual)
    limits = _best_limits(within, control, unrelated)
    close, by_chance = ((steps <= limits).all(axis=1) for steps in (within, control))
    joined = (close.sum() - by_chance.sum()) * pairs.total / len(pairs.row)
    if not _beyond_chance(codes[pairs.row[close]], pairs.row[close], by_chance.sum(), joined / len(codes)):
        return None
    tolerances = {anchor: 0.0}
    for place, name in enumerate(others):
        rest = np.arange(len(limits)) != place
        ours, theirs = (s[(s[:, rest] <= limits[rest]).all(axis=1)][:, [place]] for s in (within, control))
        if (step := _step_that_holds(_up_to(ours)[0, :_GAP], _up_to(theirs)[0, :_GAP])) < _FAR:
            tolerances[name] = MARGIN * float(TOLERANCES[step] * spreads[place])
    return Likeness(joined, tolerances) if len(tolerances) > 1 else None


def _few_equal(columns: pd.DataFrame) -> Likeness | None:
    """Too few pairs for a search, but equal in every column, where hardly any pair just misses in one."""
    if columns.shape[1] < LEAST_COLUMNS or columns.dropna().duplicated().sum() < LEAST_PAIRS:
        return None
    counts = columns.rank(method="dense").value_counts()
    equal, patterns = int((counts == 2).sum()), counts.index.to_frame(index=False)
    for name in columns:
        moved = (patterns.assign(**{name: patterns[name] + step}) for step in NEAR_MISSES)
        misses = sum(len(patterns.merge(other)) for other in moved)
        # Chance gives twice as many pairs at each step as it gives equal ones.
        if equal < max(LEAST_PAIRS, TIMES_CHANCE_IF_FEW * misses / (2 * len(NEAR_MISSES))):
            return None
    return Likeness(equal, dict.fromkeys(columns, 0.0))


def _steps(columns: pd.DataFrame, spreads: Floats, first: Ints, second: Ints) -> np.ndarray:
    """For each pair and column, the place of the least tolerance that holds it."""
    steps = np.zeros((len(first), columns.shape[1]), np.int8, order="F")
    for step, spread, (_, column) in zip(steps.T, spreads, columns.items(), strict=True):
        apart = np.abs(column.to_numpy()[first] - column.to_numpy()[second])
        for tolerance in TOLERANCES:
            step += apart > tolerance * spread
        step[np.isnan(apart)] = _GAP
    return steps


def _up_to(steps: np.ndarray) -> Ints:
    """By column and step, the pairs that are at least so close."""
    return np.array([np.bincount(column, minlength=_GAP + 1) for column in steps.T]).cumsum(axis=1)


def _surprise(observed: np.ndarray | int, expected: np.ndarray | int) -> Floats:
    return np.asarray((observed - expected) / np.sqrt(observed + TIMES_CHANCE * expected + 1))


def _best_limits(within: np.ndarray, control: np.ndarray, allowed: Flags) -> Ints:
    """One column after another is held to the step that helps most, while any helps."""
    limits, best = np.full(within.shape[1], _GAP), 0.0
    while (gains := _surprise(_up_to(within), _up_to(control))[:, :_FAR] * allowed[:, None]).max() > best:
        best, (column, step) = gains.max(), divmod(gains.argmax(), _FAR)
        limits[column] = step
        within, control = within[within[:, column] <= step], control[control[:, column] <= step]
    return limits


def _step_that_holds(within: Ints, control: Ints) -> int:
    """The least that keeps nearly all the pairs beyond chance, as far as their counts can tell."""
    excess, both = within - control, within + control
    fullest = excess.argmax()
    noise = 2 * np.sqrt(np.abs(both[fullest] - both))
    return int(np.argmax(excess + noise >= RETAINED * excess[fullest])) if excess[fullest] > 0 else _FAR


def _beyond_chance(anchors: Ints, rows: Ints, by_chance: int, pairs_a_row: float) -> bool:
    """`anchors` and `rows` have an entry for each close pair."""
    times = TIMES_CHANCE if pairs_a_row >= FEW_PAIRS else TIMES_CHANCE_IF_FEW
    if len(rows) <= times * by_chance or pairs_a_row > MOST_PAIRS_A_ROW:
        return False
    # The pairs of one clump, such as the rows with a code for unknown, are not separate evidence.
    clumped = np.bincount(anchors).max() > len(rows) / 2
    separate = len(np.unique(rows)) / len(rows)
    return bool(_surprise(len(rows), by_chance) * separate**0.5 > SURE and not clumped)
