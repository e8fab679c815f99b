"""The figures that the studies report, by the names that `Results.models` gives them."""

from gravida.arrays import Floats
from gravida.metrics.confusion import Confusion
from gravida.metrics.discrimination import auroc_interval

_HEADERS = {
    "auroc": "AUROC",
    "auroc_low": "AUROC from",
    "auroc_high": "AUROC to",
    "average_precision": "Precision-recall area",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "false_positive_rate": "False-positive rate",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "accuracy": "Accuracy",
    "weighted_accuracy": "Weighted accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "g_mean": "G-mean",
    "f1": "F1",
    "mcc": "MCC",
}


def headers(*names: str) -> dict[str, str]:
    return {name: _HEADERS[name] for name in names}


def auroc_measures(outcome: Floats, score: Floats) -> dict[str, float]:
    area = auroc_interval(outcome, score)
    return {"auroc": area.value, "auroc_low": area.low, "auroc_high": area.high}


def count_measures(counts: Confusion[float], *names: str) -> dict[str, float]:
    """Each name is a property of `Confusion`."""
    return {name: float(getattr(counts, name)) for name in names}
