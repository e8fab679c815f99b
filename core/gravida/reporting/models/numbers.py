"""An evaluation as plain numbers, under the keys that the JSON and a notebook's summary share."""

from typing import Any

from gravida.models.odds_ratios import OddsRatios
from gravida.validation.evaluation import Evaluation
from gravida.validation.optimism import Optimism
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
        "net_benefit_low": result.net_benefit_interval.low,
        "net_benefit_high": result.net_benefit_interval.high,
    }


def odds_ratios_by_key(found: OddsRatios) -> list[dict[str, Any]]:
    return [
        {"term": row.term, "odds_ratio": row.per(1).value, "low": row.per(1).low, "high": row.per(1).high}
        for row in found.terms
    ]


def optimism_by_key(optimism: Optimism | None) -> dict[str, Any]:
    """Nothing where no bootstrap was run."""
    if optimism is None:
        return {}
    return {
        "bootstrap_resamples": len(optimism.risks),
        "auroc_apparent": optimism.apparent["auroc"],
        "auroc_corrected": optimism.corrected_auroc,
        "auroc_out_of_bag": optimism.out_of_bag_auroc,
        **{f"{name}_harrell": value for name, value in optimism.harrell.items()},
    }
