"""Births shaped like those of Luo et al. (2017): a questionnaire, and a very rare outcome.

The size, the event rate, the items with their scales, and the shares by age and income are the paper's.
How common each answer is, how answers go together and the odds ratios are ours.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtri

from gravida.arrays import Flags, Floats
from gravida.cohorts.simulated.simulation import Simulation, correlated, simulation, yes_no

ROWS, EVENTS = 33_831, 78
OUTCOME = "Congenital heart defect"
OLDER, INCOME = "Delivery at 30 or over", "Income band"
OLDER_SHARE, INCOME_SHARES = 0.241, (0.111, 0.272, 0.363, 0.193, 0.062)
OLDER_ODDS_RATIO, INCOME_ODDS_RATIO = 1.4, 0.85
# How much of an answer follows from a tendency that it shares with its indicator's other items.
LOADING = 0.55


@dataclass(frozen=True)
class Indicator:
    odds_ratio: float
    """For each point."""
    with_poverty: float
    items: dict[str, tuple[float, ...]]
    """The shares who score at least 1, at least 2, and so on. An item with one share is a yes or no."""


INDICATORS = {
    "Family history": Indicator(
        4.0,
        0.2,
        {
            "Parents related": (0.003,),
            "Defect in a relative": (0.008,),
            "Defect in an earlier child": (0.005,),
        },
    ),
    "Previous illness": Indicator(
        1.8,
        0.1,
        {
            "Hepatitis": (0.005,),
            "Epilepsy": (0.002,),
            "Anaemia": (0.03,),
            "Diabetes": (0.003,),
            "Heart disease": (0.003,),
            "Earlier miscarriage": (0.04,),
            "Thyroid disease": (0.004,),
            "Other previous illness": (0.01,),
        },
    ),
    "Poor nutrition": Indicator(
        1.5,
        0.5,
        {"Too few vegetables": (0.15, 0.03), "Too little meat": (0.3, 0.08), "No folic acid": (0.7,)},
    ),
    "Illness in pregnancy": Indicator(
        1.9,
        0.1,
        {
            "Cold": (0.12,),
            "Fever": (0.03,),
            "Threatened miscarriage": (0.02,),
            "Genital infection": (0.015,),
            "Hyperemesis": (0.03,),
            "Rash with fever": (0.002,),
            "Other illness in pregnancy": (0.01,),
        },
    ),
    "Medication": Indicator(
        1.5,
        0.0,
        {
            "Cold medicines": (0.05,),
            "Antiemetics": (0.01,),
            "Antibiotics": (0.025,),
            "Antiepileptics": (0.001,),
            "Sedatives": (0.002,),
            "Contraceptives": (0.006,),
            "Drugs against miscarriage": (0.015,),
            "Other medicines": (0.01,),
        },
    ),
    "Environment": Indicator(
        1.25,
        0.2,
        {
            "Pesticides": (0.03, 0.005),
            "Fertilisers": (0.04, 0.008),
            "X-rays": (0.005, 0.001),
            "Computer use": (0.06, 0.02, 0.008),
            "Pets": (0.08, 0.03),
            "Pollution nearby": (0.05, 0.02),
        },
    ),
    "Unhealthy lifestyle": Indicator(
        1.2,
        0.2,
        {
            "Smoking": (0.01, 0.003),
            "Smoking in the family": (0.5, 0.25),
            "Drinking": (0.015, 0.002),
            "Drinking in the family": (0.3, 0.06),
        },
    ),
}
SUMS = {name: tuple(indicator.items) for name, indicator in INDICATORS.items()}


def simulate(rows: int, rng: np.random.Generator) -> Simulation:
    poverty = rng.normal(size=rows)
    older = rng.random(rows) < OLDER_SHARE
    income = 1 + np.searchsorted(ndtri(np.cumsum(INCOME_SHARES[:-1])), -poverty)
    tendencies = {name: correlated(rng, poverty, of.with_poverty) for name, of in INDICATORS.items()}
    tendencies["Medication"] = correlated(rng, tendencies["Illness in pregnancy"], 0.8)

    columns: dict[str, object] = {OLDER: yes_no(older), INCOME: income}
    log_odds = np.log(OLDER_ODDS_RATIO) * older + np.log(INCOME_ODDS_RATIO) * income
    for name, indicator in INDICATORS.items():
        for item, shares in indicator.items.items():
            score = np.searchsorted(-ndtri(shares), correlated(rng, tendencies[name], LOADING))
            columns[item] = score if len(shares) > 1 else yes_no(score == 1)
            log_odds += np.log(indicator.odds_ratio) * score
    rate = EVENTS / ROWS
    risk = expit(log_odds + brentq(lambda shift: expit(log_odds + shift).mean() - rate, logit(rate) - 50, 0))
    return simulation({**columns, OUTCOME: yes_no(_systematic_draw(risk, rng))}, risk)


def _systematic_draw(risk: Floats, rng: np.random.Generator) -> Flags:
    """Each woman is affected with her own risk, and the total is the expected one: 78 at the paper's size."""
    return np.diff(np.floor(rng.random() + risk.cumsum()), prepend=0) > 0
