"""Rules that choose a threshold. A woman is flagged at risk >= threshold."""

from dataclasses import dataclass

import numpy as np

from gravida.checks import check_fields
from gravida.errors import InputError
from gravida.metrics.discrimination import RocCurve

NAMES = ("false-positive-rate", "sensitivity", "flagged-share", "youden", "risk", "cost-ratio", "marker")
ROUNDING = 1e-12


@dataclass(frozen=True)
class Rule:
    """A target false-positive rate, sensitivity or share flagged; Youden's cut; or a threshold placed by
    hand, which is a risk or a marker's own value. `Rule("cost_ratio", 9)` is the risk of 1 in 10."""

    name: str = "false-positive-rate"
    value: float = 0.10
    """The target, or the threshold. Youden's cut ignores it."""

    def __post_init__(self) -> None:
        check_fields(self)
        object.__setattr__(self, "name", self.name.replace("_", "-"))
        if self.name == "cost-ratio":
            if not 0 < self.value < np.inf:
                raise InputError(f"A cost ratio must be above 0, and {self.value} is not.")
            vars(self).update(name="risk", value=1 / (1 + self.value))
        if self.name not in NAMES:
            raise InputError(f"There is no rule '{self.name}'. Choose from {', '.join(NAMES)}.")
        if self.name == "marker" and not np.isfinite(self.value):
            raise InputError(f"A marker's threshold must be a number, and {self.value} is not.")
        if self.name != "marker" and not 0 < self.value < 1:
            raise InputError(
                f"A threshold's {self.name} must lie between 0 and 1, and {self.value} does not."
            )

    def threshold(self, curve: RocCurve) -> float:
        """Among thresholds that are equally good, Youden's is the lowest, which misses the fewest women."""
        counts = curve.counts
        match self.name:
            case "risk" | "marker":
                return self.value
            case "false-positive-rate":
                index = np.flatnonzero(counts.false_positive_rate <= self.value + ROUNDING)[0]
                # Where the highest risk is shared by too many, flagging them beats flagging nobody.
                index = min(index, max(len(counts.tp) - 2, 1))
            case "sensitivity":
                index = np.flatnonzero(counts.sensitivity >= self.value - ROUNDING)[-1]
            case "flagged-share":
                index = np.abs(counts.flagged_share - self.value).argmin()
            case "youden":
                # The two ends flag everyone and nobody, and tie at zero; neither is a cut.
                gain = np.append(-np.inf, counts.youden_j[1:-1]) if len(counts.tp) > 2 else np.array([0, 1])
                index = np.flatnonzero(gain >= gain.max() - ROUNDING)[0]
        return float(curve.thresholds[index])


DEFAULT_RULE = Rule()
