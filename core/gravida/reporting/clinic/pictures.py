"""The geometry and captions of a visit's pictures. The templates draw them as plain SVG."""

from dataclasses import dataclass
from functools import cache
from math import cos, log, pi, sin, sqrt

import numpy as np

from gravida.arrays import Floats
from gravida.assessment.visit import LocalResult, VisitResult
from gravida.clinical.plan import TRIAL_RISK, with_aspirin
from gravida.clinical.published.kinds import RealWomen, RiskModel
from gravida.reporting.icon_array import dotted_paths

# The one scale of every risk, in log odds, so that a rare and a common outcome can both be read.
TICKS = {0.001: "1 in 1,000", 0.01: "1 in 100", 0.1: "1 in 10", 0.5: "1 in 2"}
ENDS = (0.0005, 0.7)
GOLDEN_ANGLE = pi * (3 - sqrt(5))
JOINED = 12
ICONS, ICONS_A_ROW = 1000, 40


@dataclass(frozen=True)
class Neighbours:
    outcome: str
    count: str
    caption: str
    dots: tuple[tuple[float, float, str], ...]
    """Each woman's place around her, the nearest first, and whether she was affected. It may be empty."""

    @property
    def joined(self) -> tuple[tuple[float, float, str], ...]:
        return self.dots[:JOINED]


@dataclass(frozen=True)
class Thousand:
    """Of 1,000 women like her, those with preterm pre-eclampsia."""

    without: int
    treated: tuple[int, ...] | None
    """With aspirin, and the two ends of that figure's interval."""
    caption: str

    @property
    def paths(self) -> dict[str, str]:
        still = self.treated[0] if self.treated else self.without
        groups = {"affected": still, "spared": self.without - still, "unaffected": ICONS - self.without}
        return dict(zip(groups, dotted_paths(groups.values(), ICONS_A_ROW), strict=True))


def on_scale(risk: float) -> float:
    """In per cent of the scale's length. A risk beyond an end stands at that end."""
    low, hers, high = (log(p / (1 - p)) for p in (ENDS[0], min(max(risk, ENDS[0]), ENDS[1]), ENDS[1]))
    return round(100 * (hers - low) / (high - low), 1)


def thousand_women(result: VisitResult, model: RiskModel) -> Thousand | None:
    if np.isnan(risk := float(result.plan.risks[model].risk[0])):
        return None
    if treated := with_aspirin(result.woman, risk):
        counts = tuple(round(ICONS * share) for share in treated)
        return Thousand(round(ICONS * risk), counts, "By the ASPRE trial of 150 mg a day.")
    whom = "at so low a risk" if risk <= TRIAL_RISK else "like her"
    return Thousand(round(ICONS * risk), None, f"The aspirin trial gives no figure for women {whom}.")


def real_neighbours(model: RiskModel, women: RealWomen) -> Neighbours:
    (young, old), (light, heavy) = (
        np.nanquantile(women.values[key], [0.1, 0.9]).round() for key in ("age", "bmi_before")
    )
    first = women.values["nulliparous"].mean()
    births = " and no previous birth" if first > 0.8 else " and a previous birth" if first < 0.2 else ""
    caption = (
        f"real US births had {model.outcome}. "
        f"Most mothers were {_span(young, old)}, with a BMI of {_span(light, heavy)}{births}."
    )
    return Neighbours(model.topic, _count(women.outcome), caption, _dots(women.outcome))


def local_neighbours(local: LocalResult) -> Neighbours:
    cohort, similar = local.validated.model.cohort, local.similar
    assert similar is not None
    caption = f"women of {cohort.name} were affected."
    caption += f" For {similar.unknown}, the outcome is not known." if similar.unknown else ""
    caption += (
        " The cohort was sampled by outcome, so this is no risk." if local.validated.stated_prevalence else ""
    )
    dots = () if local.version else _dots(similar.outcome)
    return Neighbours(cohort.outcome_title, _count(similar.outcome), caption, dots)


def _count(outcome: Floats) -> str:
    return f"{(outcome == 1).sum()} of {len(outcome)}"


def _span(low: float, high: float) -> str:
    return f"{low:.0f}" if low == high else f"{low:.0f} to {high:.0f}"


def _dots(outcome: Floats) -> tuple[tuple[float, float, str], ...]:
    kinds = np.select([outcome == 1, outcome == 0], ["affected", "unaffected"], "unknown").tolist()
    return tuple((x, y, kind) for (x, y), kind in zip(_spiral(len(kinds)), kinds, strict=True))


@cache
def _spiral(women: int) -> tuple[tuple[float, float], ...]:
    """A sunflower's, of radius 100, so that the more alike a woman is, the nearer she stands."""
    clear = 0.035 * women
    radii = (100 * sqrt((rank + clear + 0.5) / (women + clear)) for rank in range(women))
    return tuple(
        (round(radius * cos(rank * GOLDEN_ANGLE), 1), round(radius * sin(rank * GOLDEN_ANGLE), 1))
        for rank, radius in enumerate(radii)
    )
