"""Tables 2 and 3 of Luo et al. (2017), from the measures of every split."""

import pandas as pd

from gravida.models.catalogue import model_kind
from gravida.studies.measures import headers
from gravida.studies.study import Chart, Exhibit, Measures, Results

HEADERS = headers(
    "sensitivity", "specificity", "accuracy", "weighted_accuracy", "balanced_accuracy", "g_mean", "auroc"
)
PERCENTILES = (0, 0.5, 2.5, 5, 10, 20, 25, 50, 75, 80, 90, 95, 97.5, 99.5, 100)
# The paper's Table 3, in the order of HEADERS. Its "AUC" is in the place of balanced accuracy.
TABLE_3 = {
    "weighted-svm": {
        "median": (0.6923, 0.9476, 0.9470, 0.7681, 0.8187, 0.8088),
        "lower quartile": (0.6154, 0.9463, 0.9457, 0.7151, 0.7821, 0.7638),
        "upper quartile": (0.7308, 0.9491, 0.9485, 0.7955, 0.8388, 0.8317),
    },
    "youden-logistic": {
        "median": (0.6538, 0.9813, 0.9806, 0.7512, 0.8149, 0.7992),
        "lower quartile": (0.6154, 0.9702, 0.9695, 0.7097, 0.7836, 0.7574),
        "upper quartile": (0.6923, 0.9868, 0.9860, 0.7808, 0.8387, 0.8262),
    },
    "weighted-forest": {
        "median": (0.6538, 0.9304, 0.9298, 0.7413, 0.7986, 0.7860),
        "lower quartile": (0.6154, 0.9205, 0.9200, 0.7092, 0.7714, 0.7558),
        "upper quartile": (0.7308, 0.9396, 0.9389, 0.7893, 0.8284, 0.8226),
    },
}
QUARTILES = {"median": 0.5, "lower quartile": 0.25, "upper quartile": 0.75}
PUBLISHED: Measures = {
    kind: dict(zip(HEADERS, figures["median"], strict=False)) for kind, figures in TABLE_3.items()
}


def results(splits: pd.DataFrame) -> Results:
    """`splits` has a column a measure, and a row for each model in each split, indexed by kind."""
    by_kind = {kind: splits.loc[[kind]] for kind in TABLE_3}
    medians = {kind: rows.median().to_dict() for kind, rows in by_kind.items()}
    return Results(
        _headline(medians, len(splits) // len(by_kind)),
        medians,
        (_quartiles(by_kind), _spread(by_kind), _percentiles(by_kind)),
    )


def _headline(medians: Measures, splits: int) -> str:
    def span(measure: str, form: str) -> str:
        values = sorted(figures[measure] for figures in medians.values())
        return " to ".join(dict.fromkeys(format(value, form) for value in (values[0], values[-1])))

    return (
        f"Over {splits:,} {'splits' if splits > 1 else 'split'}, the three models found a median of "
        f"{span('sensitivity', '.0%')} of the {span('affected', ',.0f')} affected test women and cleared "
        f"{span('specificity', '.0%')} of the {span('unaffected', ',.0f')} others, with an AUROC of "
        f"{span('auroc', '.2f')}."
    )


def _quartiles(by_kind: dict[str, pd.DataFrame]) -> Exhibit:
    rows = [
        {
            "Measure": label,
            "Model": model_kind(kind).label,
            **{name.capitalize(): splits[measure].quantile(share) for name, share in QUARTILES.items()},
            **{f"Published {name}": of[place] for name, of in TABLE_3[kind].items() if place < len(of)},
        }
        for place, (measure, label) in enumerate(HEADERS.items())
        for kind, splits in by_kind.items()
    ]
    return Exhibit(
        "Medians and quartiles (the paper's Table 3)",
        "On each split's untouched third. Weighted accuracy is 0.7 × sensitivity + 0.3 × specificity, and "
        "G-mean the square root of their product. The paper's AUC stands beside balanced accuracy.",
        pd.DataFrame(rows),
        Chart("dot", "Measure", "Median", "Model", ("Lower quartile", "Upper quartile")),
    )


def _spread(by_kind: dict[str, pd.DataFrame]) -> Exhibit:
    rows = [
        (model_kind(kind).label, percentile, splits["sensitivity"].quantile(percentile / 100))
        for kind, splits in by_kind.items()
        for percentile in PERCENTILES
    ]
    return Exhibit(
        "How much sensitivity depends on the split",
        "From the unluckiest split to the luckiest. A study with one split could have reported any of these.",
        pd.DataFrame(rows, columns=["Model", "Percentile", "Sensitivity"]),
        Chart("line", "Percentile", "Sensitivity", "Model"),
    )


def _percentiles(by_kind: dict[str, pd.DataFrame]) -> Exhibit:
    headers: dict[float, str] = {0: "Lowest", 50: "Median", 100: "Highest"}
    rows = [
        {
            "Measure": label,
            "Model": model_kind(kind).label,
            **{headers.get(p, f"{p}%"): splits[measure].quantile(p / 100) for p in PERCENTILES},
        }
        for measure, label in HEADERS.items()
        for kind, splits in by_kind.items()
    ]
    return Exhibit(
        "Percentiles over the splits (the paper's Table 2)",
        "The splits share their women, so this is the luck of the split and not a confidence interval. The "
        "outer percentiles need the full 1,000 splits.",
        pd.DataFrame(rows),
    )
