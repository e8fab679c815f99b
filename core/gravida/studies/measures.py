"""The figures that the studies report, by the names that `Results.models` gives them."""

from collections.abc import Mapping

from gravida.arrays import Flags, Floats, Ints
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import SENSITIVITY_WEIGHT, Confusion, count_flags
from gravida.metrics.discrimination import auroc_interval
from gravida.metrics.intervals import design_effects, rates
from gravida.studies.study import RawOutputs

_LABELS = {
    "auroc": "AUROC",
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
    "affected": "Affected",
    "found": "Found",
    "unaffected": "Unaffected",
    "false_alarms": "False alarms",
}
_ENDS = {"": "", "_low": " from", "_high": " to"}
_HEADERS = {name + end: label + word for name, label in _LABELS.items() for end, word in _ENDS.items()}
COUNTS = ("affected", "found", "unaffected", "false_alarms")


def headers(*names: str) -> dict[str, str]:
    return {name: _HEADERS[name] for name in names}


def with_intervals(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}{end}" for name in names for end in _ENDS)


def measures(raw: RawOutputs, flagged: Flags, *names: str) -> dict[str, float]:
    """The AUROC, these of `count_measures`, and the counts behind them."""
    named = count_measures(count_flags(raw.outcome, flagged), *names)
    return auroc_measures(raw) | named | flag_measures(raw.outcome, flagged, raw.mothers)


def auroc_measures(raw: RawOutputs) -> dict[str, float]:
    area = auroc_interval(raw.outcome, raw.output, mothers=raw.mothers)
    return {"auroc": area.value, "auroc_low": area.low, "auroc_high": area.high}


def flag_measures(outcome: Floats, flagged: Flags, mothers: Ints | None) -> dict[str, float]:
    """The counts behind the rates, and their 95% intervals. A rate alone hides how few women gave it."""
    counts = count_flags(outcome, flagged)
    found = rates(counts, effects=design_effects(outcome, flagged, clusters(mothers)))
    return {
        "affected": counts.tp + counts.fn,
        "found": counts.tp,
        "unaffected": counts.fp + counts.tn,
        "false_alarms": counts.fp,
        "sensitivity_low": found.sensitivity.low,
        "sensitivity_high": found.sensitivity.high,
        "specificity_low": found.specificity.low,
        "specificity_high": found.specificity.high,
        "false_positive_rate_low": 1 - found.specificity.high,
        "false_positive_rate_high": 1 - found.specificity.low,
    }


def count_words(count: float) -> str:
    """A mean over splits need not be whole."""
    return f"{count:,.1f}".removesuffix(".0")


def flags_in_words(measures: Mapping[str, float]) -> str:
    """From `flag_measures`, to follow "it finds"."""
    affected, found, unaffected, false_alarms = (count_words(measures[name]) for name in COUNTS)
    return (
        f"{found} of {affected} affected (95% interval {measures['sensitivity_low']:.0%} to "
        f"{measures['sensitivity_high']:.0%}) and flags {false_alarms} of {unaffected} unaffected "
        f"({measures['false_positive_rate_low']:.0%} to {measures['false_positive_rate_high']:.0%})"
    )


def count_measures(counts: Confusion[float], *names: str) -> dict[str, float]:
    """Each name is a property of `Confusion`, or its weighted accuracy at the papers' weight."""
    weighted = counts.weighted_accuracy(SENSITIVITY_WEIGHT)
    return {name: float(weighted if name == "weighted_accuracy" else getattr(counts, name)) for name in names}
