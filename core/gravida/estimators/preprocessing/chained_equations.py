"""Multiple imputation by chained equations, with predictive mean matching."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from gravida.arrays import Floats, Ints

ROUNDS = 5
DONORS = 10
RIDGE = 1.0
# Far below any real difference between two predictions. It puts tied women in a random order.
JITTER = 1e-7


def impute(
    X: Floats, variable_of_column: Ints, given: Floats, count: int, rng: np.random.Generator
) -> Iterator[Floats]:
    """`count` completed copies of X. `given` are further columns with no gaps, such as the outcome.

    Each gap takes the real value of a similar woman, so a category gets exactly one level. Each regression
    and its donors are a bootstrap resample, so that the copies also differ by what is not known about the
    regressions. A variable that nobody has stays a gap.
    """
    gaps, both = np.isnan(X), np.column_stack([X, given])
    women = np.maximum((~np.isnan(both)).sum(axis=0), 1)
    centred = both - np.nansum(both, axis=0) / women
    spread = np.sqrt(np.nansum(centred**2, axis=0) / women)
    scaled = np.column_stack([np.nan_to_num(centred / np.where(spread > 1e-12, spread, 1)), np.ones(len(X))])
    groups = (
        np.flatnonzero(variable_of_column == v) for v in np.unique(variable_of_column[gaps.any(axis=0)])
    )
    chain = [
        (columns, np.flatnonzero(gaps[:, columns[0]]), np.flatnonzero(~gaps[:, columns[0]]))
        for columns in groups
        if not gaps[:, columns[0]].all()
    ]
    for _ in range(count):
        filled, state = X.copy(), scaled.copy()
        for columns, lacking, known in chain:
            state[np.ix_(lacking, columns)] = state[np.ix_(rng.choice(known, len(lacking)), columns)]
        for columns, lacking, known in chain * (ROUNDS if len(chain) > 1 else 1):
            donors = _match(state, columns, lacking, rng.choice(known, len(known)), rng)
            state[np.ix_(lacking, columns)] = state[np.ix_(donors, columns)]
            filled[np.ix_(lacking, columns)] = X[np.ix_(donors, columns)]
        yield filled


def _regress(products: Floats, columns: Ints) -> Floats:
    """The ridge slopes of these columns on all the others, from the cross-products. Their own are zero."""
    others = np.delete(np.arange(len(products)), columns)
    slopes = np.zeros((len(products), len(columns)))
    ridged = products[np.ix_(others, others)] + RIDGE * np.eye(len(others))
    slopes[others] = np.linalg.solve(ridged, products[np.ix_(others, columns)])
    return slopes


def _match(state: Floats, columns: Ints, lacking: Ints, drawn: Ints, rng: np.random.Generator) -> Ints:
    """For each woman with a gap, one of the drawn women whose predicted value is nearest to hers."""
    sample = state.take(drawn, axis=0)
    slopes = _regress(sample.T @ sample, columns)
    theirs, hers = (
        rows @ slopes + JITTER * rng.random((len(rows), len(columns))) for rows in (sample, state[lacking])
    )
    count = min(DONORS, len(drawn))
    pick = rng.integers(count, size=len(lacking))
    if len(columns) > 1:
        nearest = KDTree(theirs, balanced_tree=False).query(hers, k=range(1, count + 1))[1]
        return drawn[nearest[np.arange(len(lacking)), pick]]
    order = np.argsort(theirs[:, 0])
    first = np.clip(np.searchsorted(theirs[order, 0], hers[:, 0]) - count // 2, 0, len(drawn) - count)
    return drawn[order[first + pick]]
