"""Screening 100,000 women, against integrating each one's risk by quadrature."""

import numpy as np

from gravida.clinical.published.competing_risks import multiples_of_median, prior_mean
from gravida.clinical.screening import screen
from gravida.clinical.visits import read_visits
from gravida.matching.columns import match_columns
from gravida.reading.table import read_table
from tests.benchmarks.harness import Comparison, seconds
from tests.clinical.quadrature import risk_by_quadrature
from tests.clinical.test_screening import CASES

WOMEN, TIMED = 100_000, 500


def run():
    rng = np.random.default_rng(0)
    women = CASES.head(13).sample(WOMEN, replace=True, random_state=0)
    for name, low, high in (
        ("age", 18, 45),
        ("weight_kg", 45, 130),
        ("systolic", 100, 150),
        ("diastolic", 55, 95),
    ):
        women[name] = rng.uniform(low, high, WOMEN).round(1)
    content = women.assign(id=np.arange(WOMEN)).to_csv(index=False).encode()
    visits = read_visits(match_columns(read_table(content)))
    inputs = (prior_mean(visits)[:TIMED], multiples_of_median(visits)[:TIMED])

    def loop():
        return list(map(risk_by_quadrature, *inputs))

    def ours():
        return screen(read_table(content))["preterm_preeclampsia_risk"]

    gap = np.abs(ours().to_numpy()[:TIMED] - loop()).max()
    times = (seconds(ours, 3), seconds(loop, 3) * WOMEN / TIMED)
    baseline = f"a loop of `quad` for the risks alone ({TIMED} timed, scaled)"
    return [Comparison("Read and screen 100,000 women", baseline, *times, 20, f"risks within {gap:.0e}")]
