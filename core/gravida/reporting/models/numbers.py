"""An evaluation as plain numbers, under the keys that the JSON and a notebook's summary share."""

from typing import Any

from gravida.validation.evaluation import Evaluation
from gravida.validation.screeners import Screener


def metrics_by_key(screener: Screener, result: Evaluation) -> dict[str, Any]:
    counts, calibration = result.point.counts, result.calibration
    estimates = {"auroc": result.auroc, **vars(result.rates)}
    infix = {"sensitivity": "_wilson", "specificity": "_wilson"}
    return {
        **{name: estimate.value for name, estimate in estimates.items()},
        **{
            f"{name}{infix.get(name, '')}_{end}": getattr(e, end)
            for name, e in estimates.items()
            for end in ("low", "high")
        },
        "brier": calibration.brier,
        "observed_expected": calibration.observed_expected,
        "calibration_intercept": calibration.intercept,
        "calibration_slope": calibration.slope,
        "youden_j": result.youden_j,
        "threshold": screener.in_own_values(result.point.threshold),
        **{name: int(count) if count.is_integer() else count for name, count in vars(counts).items()},
        "flagged_share": result.population.flagged_share,
        "net_benefit": result.net_benefit,
    }
