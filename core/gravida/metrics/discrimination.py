"""How well risks rank affected women above unaffected ones."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from gravida.arrays import Flags, Floats, Ints
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import Confusion, count_at
from gravida.metrics.estimate import Z_95, Estimate

CURVE_POINTS = 2000


@dataclass(frozen=True, eq=False)
class RocCurve:
    """The 2x2 table at rising thresholds. The first flags everyone and the last, still finite, nobody."""

    thresholds: Floats
    counts: Confusion[Floats]

    def sensitivity_at(self, false_positive_rates: Floats) -> Floats:
        counts = self.counts
        return np.interp(false_positive_rates, counts.false_positive_rate[::-1], counts.sensitivity[::-1])


def roc_curve(outcome: Floats, risk: Floats) -> RocCurve:
    """Exact up to `CURVE_POINTS` distinct risks; beyond, at quantiles of all risks and of the cases'."""
    thresholds = np.unique(risk)
    if len(thresholds) > CURVE_POINTS:
        steps = np.linspace(0, 1, CURVE_POINTS // 2)
        groups = (np.sort(women, axis=None) for women in (risk, risk[..., outcome == 1]))
        thresholds = np.union1d(*(group[(steps * (len(group) - 1)).astype(int)] for group in groups))
    thresholds = np.append(thresholds, np.nextafter(thresholds[-1], np.inf))
    return RocCurve(thresholds, count_at(outcome, risk, thresholds))


@dataclass(frozen=True, eq=False)
class Placements:
    """For each woman, the share of the other class that is ranked rightly against her; ties count half.

    DeLong, DeLong and Clarke-Pearson, Biometrics 1988;44:837.
    """

    affected: Floats
    unaffected: Floats
    mothers: tuple[Ints, Ints] | None = None
    """Of the affected and of the unaffected, where some mother has several pregnancies."""

    @property
    def auroc(self) -> float:
        return float(self.affected.mean())

    @property
    def variance(self) -> float:
        """With mothers, it is clustered by them (Obuchowski, Biometrics 1997;53:567)."""
        sides = (self.affected, self.unaffected)
        if self.mothers is None:
            return float(sum(side.var(ddof=1) / len(side) if len(side) > 1 else np.nan for side in sides))
        pulls = []
        for side, mothers in zip(sides, self.mothers, strict=True):
            if (women := len(np.unique(mothers))) < 2:
                return np.nan
            pulls.append((side - side.mean()) / len(side) * np.sqrt(women / (women - 1)))
        return float(np.sum(np.bincount(np.concatenate(self.mothers), np.concatenate(pulls)) ** 2))

    def __sub__(self, other: "Placements") -> "Placements":
        """The paired difference, for two scores of the same women."""
        return Placements(self.affected - other.affected, self.unaffected - other.unaffected, self.mothers)


def placements(
    outcome: Floats, score: Floats, centres: Ints | None = None, mothers: Ints | None = None
) -> Placements:
    if centres is None:
        counted, found = np.ones(len(outcome), bool), _pooled(outcome, score)
    elif (counted := (outcome == 0) | in_mixed_centres(outcome, centres))[outcome == 1].any():
        found = _within_centres(outcome[counted], score[counted], centres[counted])
    else:
        return Placements(np.array([np.nan]), np.array([np.nan]))
    if (codes := clusters(mothers, counted)) is None:
        return found
    return replace(found, mothers=(codes[outcome[counted] == 1], codes[outcome[counted] == 0]))


def in_mixed_centres(outcome: Floats, centres: Ints) -> Flags:
    """The women of centres that have both outcomes. No other centre has an AUROC."""
    return np.isin(centres, np.intersect1d(centres[outcome == 1], centres[outcome == 0]))


def _pooled(outcome: Floats, score: Floats) -> Placements:
    levels, level = np.unique(score, return_inverse=True)

    def share_below(of: np.ndarray) -> Floats:
        counts = np.bincount(of, minlength=len(levels))
        return (counts.cumsum() - counts / 2) / len(of)

    affected, unaffected = level[outcome == 1], level[outcome == 0]
    return Placements(share_below(unaffected)[affected], 1 - share_below(affected)[unaffected])


def _within_centres(outcome: Floats, score: Floats, centres: Ints) -> Placements:
    """Each centre's AUROC, weighted by its cases (Janes and Pepe, Biometrika 2009;96:371).

    An unaffected woman's placement is rescaled to her pull on that mean, so that the variance is its own.
    """
    cases, others = centres[outcome == 1], centres[outcome == 0]
    affected, pull = np.empty(len(cases)), np.zeros(len(others))
    for centre in np.unique(cases):
        own = _pooled(outcome[centres == centre], score[centres == centre])
        affected[cases == centre] = own.affected
        pull[others == centre] = (
            (own.unaffected - own.auroc) * np.mean(cases == centre) / np.mean(others == centre)
        )
    return Placements(affected, affected.mean() + pull)


def auroc(outcome: Floats, score: Floats) -> float:
    """A higher score must mean a higher risk: a backwards score gets under 0.5."""
    return _pooled(outcome, score).auroc


def average_precision(outcome: Floats, score: Floats, prevalence: float | None = None) -> float:
    """The area under the precision-recall curve: the mean predictive value at each case's own score."""
    return float(count_at(outcome, score, score[outcome == 1]).at_prevalence(prevalence).ppv.mean())


def delong_interval(repeats: list[Placements], floor: float = 0.0) -> Estimate:
    """The mean over repeats, with DeLong's interval.

    Repeats hold the same women, so their variances are averaged and not pooled: more repeats never
    narrow the interval. The spread between repeats, which is the fitting's own noise, is added.
    """
    values = [repeat.auroc for repeat in repeats]
    variance = np.mean([repeat.variance for repeat in repeats]) + np.var(values)
    value, margin = float(np.mean(values)), Z_95 * float(np.sqrt(variance))
    return Estimate(value, max(value - margin, floor), min(value + margin, 1.0))


def auroc_interval(
    outcome: Floats, scores: Floats, centres: Ints | None = None, mothers: Ints | None = None
) -> Estimate:
    """`scores` is one score a woman, or a row of them for each repeat."""
    return delong_interval([placements(outcome, score, centres, mothers) for score in np.atleast_2d(scores)])


def auroc_difference(
    outcome: Floats, first: Floats, second: Floats, centres: Ints | None = None, mothers: Ints | None = None
) -> Estimate:
    """The first's AUROC minus the second's, paired by woman and by repeat."""
    pairs = zip(*np.broadcast_arrays(np.atleast_2d(first), np.atleast_2d(second)), strict=True)
    gains = [placements(outcome, a, centres, mothers) - placements(outcome, b, centres) for a, b in pairs]
    return delong_interval(gains, floor=-1.0)


@dataclass(frozen=True)
class PairedTest:
    z: float
    p: float


def delong_test(
    outcome: Floats, first: Floats, second: Floats, centres: Ints | None = None, mothers: Ints | None = None
) -> PairedTest:
    """For two fixed scores of the same women. It is not valid for cross-validated ones."""
    difference = placements(outcome, first, centres, mothers) - placements(outcome, second, centres)
    # Scores that rank alike differ by nothing, with no variance: that is no evidence of a difference.
    # Where they do differ and there is still no variance, the women are too few to tell.
    z = 0.0 if abs(difference.auroc) <= 1e-12 else difference.auroc / (difference.variance**0.5 or np.nan)
    return PairedTest(float(z), float(2 * ndtr(-abs(z))))
