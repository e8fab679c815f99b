"""Qiu et al.'s Figures 2 to 5 and Table 3, with our numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.metrics.confusion import count_flags, ratio
from gravida.metrics.discrimination import delong_interval, placements, roc_curve
from gravida.metrics.estimate import Estimate
from gravida.studies.gestational_diabetes.trials import (
    ALL,
    FOLDS,
    HYBRID,
    LOGISTIC,
    PERCEPTRON,
    SIX,
    SVM,
    SWEEP,
    TEST,
    TRAINING,
    Method,
    Predictions,
    Trials,
)
from gravida.studies.measures import COUNTS, count_measures, flag_measures, headers, with_intervals
from gravida.studies.study import Chart, Exhibit

STAGES = (TRAINING, FOLDS, TEST)
RATE, SENSITIVITY, WEIGHT = "False-positive rate", "Sensitivity", "Training weight"
COUNTED = ("accuracy", "sensitivity", "false_positive_rate", "ppv")
HEADERS = headers(*COUNTS, *with_intervals("auroc", "sensitivity", "false_positive_rate"), "accuracy", "ppv")
RATES = np.linspace(0, 1, 101)
AT_1, _, AT_5, AT_10, AT_100, AT_1000 = SWEEP
PUBLISHED_AUROC = {
    (AT_1, TRAINING): 0.865,
    (AT_1, TEST): 0.847,
    (AT_10, TRAINING): 0.902,
    (AT_10, TEST): 0.893,
}
# The mean confidence of right calls, and of wrong ones.
PUBLISHED_CONFIDENCE = {
    (AT_1, TRAINING): (0.896, 0.703),
    (AT_1, TEST): (0.897, 0.718),
    (AT_100, TRAINING): (0.611, 0.601),
    (AT_100, TEST): (0.615, 0.6),
}
PUBLISHED_GAIN = {
    (HYBRID, LOGISTIC): 0.1926,
    (HYBRID, PERCEPTRON): 0.2439,
    (HYBRID, SVM): 0.0733,
    (AT_100, AT_1): 0.0698,
    (AT_100, AT_5): 0.0880,
    (AT_100, AT_10): 0.0320,
    (AT_100, AT_1000): 0.0665,
}


def measures(fits: Sequence[Predictions], folds: int = 1) -> dict[str, float]:
    """The fits' mean AUROC, and the rates of their summed 2x2 tables. Each split has so many of the fits.

    Splits share their women, so the counts and the intervals are those of one split, on average.
    """
    counts = count_flags(np.hstack([fit.outcome for fit in fits]), np.hstack([fit.flagged for fit in fits]))
    area = delong_interval([placements(fit.outcome, fit.score, mothers=fit.mothers) for fit in fits])
    low, high = (area.low, area.high) if folds == 1 else (np.nan, np.nan)
    evidence = pd.DataFrame([_evidence(fits[at : at + folds]) for at in range(0, len(fits), folds)]).mean()
    ranking = {"auroc": area.value, "auroc_low": low, "auroc_high": high}
    return ranking | count_measures(counts, *COUNTED) | evidence.to_dict()


def _evidence(fits: Sequence[Predictions]) -> dict[str, float]:
    mothers = [fit.mothers for fit in fits if fit.mothers is not None]
    outcome, flagged = np.hstack([fit.outcome for fit in fits]), np.hstack([fit.flagged for fit in fits])
    return flag_measures(outcome, flagged, np.hstack(mothers) if mothers else None)


def auroc_gain(trials: Trials, first: Method, second: Method) -> Estimate:
    pairs = zip(trials.of(first, TEST), trials.of(second, TEST), strict=True)
    gains = [
        placements(a.outcome, a.score, mothers=a.mothers) - placements(b.outcome, b.score) for a, b in pairs
    ]
    return delong_interval(gains, floor=-1.0)


def exhibits(trials: Trials) -> tuple[Exhibit, ...]:
    sweep = pd.DataFrame([{WEIGHT: m.weight, **_row(trials, m, stage)} for m in SWEEP for stage in STAGES])
    return (
        Exhibit(
            "Six methods (Figure 2)",
            "Training figures come from the women who fitted the model, and flatter it. Flagging nobody is "
            "accurate too when the outcome is uncommon, so judge by AUROC. Counts and 95% intervals "
            "are those of one split.",
            pd.DataFrame([{"Method": m.label, **_row(trials, m, stage)} for m in SIX for stage in STAGES]),
            Chart("dot", "Method", "AUROC", by="Women"),
        ),
        _curves("ROC curves, training (Figure 2)", trials, SIX, TRAINING),
        _curves("ROC curves, test (Figure 2)", trials, SIX, TEST),
        Exhibit(
            "The hybrid at each training weight (Figure 3)",
            "The weight is how many unaffected women an affected one counts for. Thick lines are the "
            "share of affected women flagged, and thin ones the share of the unaffected: the price of it.",
            sweep,
            Chart("line", WEIGHT, SENSITIVITY, by="Women", log_x=True, beside=HEADERS["false_positive_rate"]),
        ),
        _curves("ROC curves at each training weight, training (Figure 3)", trials, SWEEP, TRAINING),
        _curves("ROC curves at each training weight, test (Figure 3)", trials, SWEEP, TEST),
        *_differences(trials),
        Exhibit(
            "Confidence report (Figure 5)",
            "Confidence is the chance that a method gives to the class that it calls; the hybrid's is its "
            "winning votes over its voters. It is not a risk. Whiskers run from the lowest to the highest.",
            pd.DataFrame([_confidence(trials, m, stage) for m in ALL for stage in (TRAINING, TEST)]),
            Chart("dot", "Method", "Median confidence", by="Women", between=("Lowest", "Highest")),
        ),
    )


def sensitivity_along_curve(outcome: Floats, score: Floats) -> Floats:
    """At each of `RATES`. Tied women make a sloping line, as they do in the AUROC."""
    return roc_curve(outcome, score).sensitivity_at(RATES + 1e-12).round(6)


def _mean_curve(fits: Sequence[Predictions]) -> Floats:
    return np.mean([sensitivity_along_curve(fit.outcome, fit.score) for fit in fits], axis=0)


def _row(trials: Trials, method: Method, stage: str) -> dict[str, object]:
    fits = trials.of(method, stage)
    found = measures(fits, len(fits) // len(trials.of(method, TEST)))
    ours = {header: found[name] for name, header in HEADERS.items()}
    return {"Women": stage, **ours, "Published AUROC": PUBLISHED_AUROC.get((method, stage), np.nan)}


def _curves(title: str, trials: Trials, methods: Sequence[Method], stage: str) -> Exhibit:
    curves = [
        pd.DataFrame({"Method": m.label, RATE: RATES, SENSITIVITY: _mean_curve(trials.of(m, stage))})
        for m in methods
    ]
    note = "The share of affected women found, for each share of unaffected women flagged."
    return Exhibit(
        title, note, pd.concat(curves, ignore_index=True), Chart("line", RATE, SENSITIVITY, "Method")
    )


def _differences(trials: Trials) -> tuple[Exhibit, Exhibit]:
    curves, rows = [], []
    for (first, second), published in PUBLISHED_GAIN.items():
        against = f"weight {second.weight:,}" if second in SWEEP else second.label.lower()
        name, gain = f"Hybrid at weight {first.weight}, against {against}", auroc_gain(trials, first, second)
        gap = _mean_curve(trials.of(first, TEST)) - _mean_curve(trials.of(second, TEST))
        curves.append(pd.DataFrame({"Comparison": name, RATE: RATES, "Difference in sensitivity": gap}))
        rows.append((name, gain.value, gain.low, gain.high, published))
    columns = ["Comparison", "Mean difference", "95% from", "95% to", "Published mean difference"]
    return (
        Exhibit(
            "Differences in sensitivity along the ROC curve (Figure 4)",
            "On the test women. Above zero, the first finds more cases for the same false alarms.",
            pd.concat(curves, ignore_index=True),
            Chart("line", RATE, "Difference in sensitivity", by="Comparison"),
        ),
        Exhibit(
            "Mean differences in sensitivity (Table 3)",
            "The mean over the whole curve is the difference in AUROC, so it has DeLong's interval. An "
            "interval that includes zero shows no clear difference.",
            pd.DataFrame(rows, columns=columns),
            Chart("dot", "Comparison", "Mean difference", between=("95% from", "95% to")),
        ),
    )


def _confidence(trials: Trials, method: Method, stage: str) -> dict[str, object]:
    fits = trials.of(method, stage)
    confidence = np.hstack([fit.confidence for fit in fits])
    right = np.hstack([fit.flagged == fit.outcome for fit in fits])
    published = PUBLISHED_CONFIDENCE.get((method, stage), (np.nan, np.nan))
    return {
        "Method": method.label,
        "Women": stage,
        "Mean when right": ratio(confidence[right].sum(), right.sum()),
        "Mean when wrong": ratio(confidence[~right].sum(), (~right).sum()),
        "Lowest": confidence.min(),
        "Median confidence": np.median(confidence),
        "Highest": confidence.max(),
        "Published mean when right": published[0],
        "Published mean when wrong": published[1],
    }
