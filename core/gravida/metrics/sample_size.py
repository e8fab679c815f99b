"""How many women a model of a yes-or-no outcome needs (Riley et al., Statistics in Medicine 2019;38:1276)."""

import math
from dataclasses import dataclass

SHRINKAGE = 0.9
MARGIN = 0.05
ASSUMED_SHARE = 0.15
"""Of the largest possible Cox-Snell R², where no earlier model gives a figure."""


@dataclass(frozen=True)
class SampleSize:
    parameters: int
    r_squared: float
    for_shrinkage: int
    """Overfitting shrinks the coefficients by at most 10%."""
    for_optimism: int
    """Nagelkerke's R² is overstated by at most 0.05."""
    for_overall_risk: int
    """The overall risk is known to within 0.05."""

    @property
    def women(self) -> int:
        return max(self.for_shrinkage, self.for_optimism, self.for_overall_risk)


def minimum_sample_size(parameters: int, prevalence: float, r_squared: float | None = None) -> SampleSize:
    """For a shrinkage S, n = parameters / ((S - 1) ln(1 - R² / S)), with Cox and Snell's R²."""
    largest = 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2
    fit = ASSUMED_SHARE * largest if r_squared is None else r_squared

    def women(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - fit / shrinkage)))

    overall = math.ceil((1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence))
    return SampleSize(parameters, fit, women(SHRINKAGE), women(fit / (fit + MARGIN * largest)), overall)
