"""Chi-square automatic interaction detection (Kass, Applied Statistics 1980;29:119)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, chdtri, comb, logit

from gravida.arrays import Floats, Ints
from gravida.estimators.base import WeightedClassifier
from gravida.estimators.preprocessing.discretiser import Discretiser

INTERVALS = 10


@dataclass(frozen=True, eq=False)
class Split:
    column: int
    starts: Ints
    """The first interval of each branch but the first."""
    p_value: float
    """With Bonferroni's adjustment for the ways in which the intervals could have been merged."""

    def branch(self, codes: Ints) -> Ints:
        return np.searchsorted(self.starts, codes, side="right")


@dataclass(frozen=True, eq=False)
class Node:
    log_odds: float
    split: Split | None = None
    children: tuple["Node", ...] = ()


class ChaidTree(WeightedClassifier):
    """Each column is cut into tenths. At a node, neighbouring intervals merge until all differ, and the most
    significant column splits it into as many branches as remain. The defaults are Qiu et al.'s Table 2.

    The tests count women, so weights change what a leaf predicts and not the shape of the tree.
    """

    alpha: float = 0.05
    depth: int = 16
    least_parent: float = 0.02
    least_child: float = 0.01

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        self.discretiser_ = Discretiser(INTERVALS).fit(X)
        codes = np.ascontiguousarray(self.discretiser_.codes(X))
        affected = weights * y
        # Every leaf gains one average woman, so that none is certain.
        average_affected, average_weight = affected.mean(), weights.mean()

        def grow(rows: Ints, depth: int) -> Node:
            share = (affected[rows].sum() + average_affected) / (weights[rows].sum() + average_weight)
            may_split = depth < self.depth and len(rows) >= self.least_parent * len(y)
            split = self._best_split(codes[rows], y[rows], self.least_child * len(y)) if may_split else None
            if split is None:
                return Node(logit(share))
            branch = split.branch(codes[rows, split.column])
            children = (grow(rows[branch == each], depth + 1) for each in range(len(split.starts) + 1))
            return Node(logit(share), split, tuple(children))

        self.root_ = grow(np.arange(len(y)), 0)

    def _decision_function(self, X: Floats) -> Floats:
        codes, log_odds = self.discretiser_.codes(X), np.empty(len(X))

        def descend(node: Node, rows: Ints) -> None:
            log_odds[rows] = node.log_odds
            if node.split and len(rows):
                branch = node.split.branch(codes[rows, node.split.column])
                for each, child in enumerate(node.children):
                    descend(child, rows[branch == each])

        descend(self.root_, np.arange(len(X)))
        return log_odds

    def _best_split(self, codes: Ints, y: Floats, least_women: float) -> Split | None:
        if not 0 < (rate := y.mean()) < 1:
            return None
        cells = codes + INTERVALS * np.arange(codes.shape[1])
        women, cases = (
            np.bincount(some.ravel(), minlength=INTERVALS * codes.shape[1]).reshape(-1, INTERVALS)
            for some in (cells, cells[y == 1])
        )
        before = (women > 0).sum(axis=1)
        women, cases, starts = _merged(women, cases, chdtri(1, self.alpha), least_women)
        after = (women > 0).sum(axis=1)
        statistic = ((cases - women * rate) ** 2 / np.maximum(women, 1)).sum(axis=1) / (rate * (1 - rate))
        p_value = np.where(after > 1, chdtrc(after - 1, statistic) * comb(before - 1, after - 1), 1.0)
        # In a large cohort several p-values are zero.
        best = np.lexsort((-statistic, p_value))[0]
        if p_value[best] > self.alpha:
            return None
        return Split(int(best), starts[best, 1 : after[best]].astype(int), float(p_value[best]))


def _merged(women: Ints, cases: Ints, critical: float, least_women: float) -> Floats:
    """For all columns at once, each group's women, cases and first interval. Empty groups come last.

    The most alike neighbours merge until all differ or two remain. Then a group that is too small joins
    the neighbour that is more like it.
    """
    positions = np.arange(INTERVALS)
    groups = np.stack([women, cases, np.broadcast_to(positions, women.shape)]).astype(float)
    groups = np.take_along_axis(groups, np.argsort(women == 0, axis=1, kind="stable")[None], axis=2)
    columns = np.flatnonzero(groups[0, :, 1])
    while len(columns):
        size, events = groups[:2, columns]
        statistic = _neighbours_chi_square(size, events)
        alike = (statistic < critical) & (size[:, 2:3] > 0)
        small = (np.minimum(size[:, :-1], size[:, 1:]) < least_women) & (size[:, 1:] > 0)
        may_merge = np.where(alike.any(axis=1, keepdims=True), alike, small)
        merging = may_merge.any(axis=1)
        columns, left = columns[merging], np.where(may_merge, statistic, np.inf).argmin(axis=1)[merging]
        groups[:2, columns, left] += groups[:2, columns, left + 1]
        closed_up = np.minimum(positions + (positions > left[:, None]), INTERVALS - 1)
        groups[:, columns] = groups[:, columns[:, None], closed_up]
        groups[:, columns, -1] = 0
    return groups


def _neighbours_chi_square(women: Floats, cases: Floats) -> Floats:
    """Pearson's statistic for each group against the next; infinite where there is no next."""
    left, right = women[:, :-1], women[:, 1:]
    both, affected = left + right, cases[:, :-1] + cases[:, 1:]
    margins = np.maximum(left * right * affected * (both - affected), 1)
    return np.where(right > 0, both * (cases[:, :-1] * right - cases[:, 1:] * left) ** 2 / margins, np.inf)
