"""The tables and figures of Lee et al. (2022), from our scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.metrics.clusters import clusters
from gravida.metrics.discrimination import auroc, auroc_difference, delong_test, roc_curve
from gravida.models.selection import POOLED, Selection
from gravida.studies.hypertension.trials import COUNTED, Tuned
from gravida.studies.measures import COUNTS, auroc_measures, headers, measures, with_intervals
from gravida.studies.study import Chart, Exhibit, RawOutputs

RATES = (*COUNTS, *with_intervals("sensitivity", "specificity"), "ppv", "npv")
HEADERS = headers(*with_intervals("auroc"), *RATES)
ACOG, PLGF = "ACOG rule", "PlGF"


@dataclass(frozen=True, eq=False)
class Scores:
    """Scores are NaN for women who take no part."""

    label: str
    scores: Floats
    mothers: Ints | None = None

    def among(self, outcome: Floats) -> Flags:
        return ~np.isnan(self.scores + outcome)

    def raw(self, outcome: Floats) -> RawOutputs:
        women = self.among(outcome)
        return RawOutputs(outcome[women], self.scores[women], clusters(self.mothers, women))

    def at_cut(self, outcome: Floats, cut: float) -> dict[str, float]:
        raw = self.raw(outcome)
        return measures(raw, raw.output >= cut, *COUNTED)


def ranking(selection: Selection) -> Exhibit:
    table = selection.ranks.rename(columns={POOLED: "Geometric mean"}).rename_axis("Variable").reset_index()
    table["Selected"] = table["Variable"].isin(selection.kept)
    note = (
        "Ranks among the training women by four methods; 1 is the most useful. The paper's Table 2. RFE "
        "drops the weakest variable in turn, from a support vector machine (SVM) or a logistic regression."
    )
    return Exhibit("Ranking of the variables", note, table)


def elimination(selection: Selection) -> Exhibit:
    table = selection.curve.rename_axis("Variables kept").rename("AUROC").reset_index()
    note = (
        "The network's cross-validated AUROC as the lowest-ranked variable is dropped in turn. It peaks "
        f"with {len(selection.kept)} of {len(selection.ranks)}; the paper kept 11 of 32. The peak flatters "
        "itself: the same women ranked the variables and chose it."
    )
    return Exhibit("Backward elimination", note, table, Chart("line", "Variables kept", "AUROC"))


def cross_validation(tuned: Sequence[Tuned]) -> Exhibit:
    rows = [(t.model.label, t.variables, t.aurocs.mean(), t.aurocs.min(), t.aurocs.max()) for t in tuned]
    table = pd.DataFrame(rows, columns=["Model", "Variables", "AUROC", "Lowest repeat", "Highest repeat"])
    table = table.join(pd.DataFrame([t.rates for t in tuned]).rename(columns=HEADERS))
    note = (
        "Five folds of the training women, as in the paper's Table 4. It flatters the selected "
        "variables, which were chosen with these women's outcomes before the folds were made, and each model "
        "is shown at its best setting: trust the test. The whiskers span the repeats, and are not confidence "
        "intervals. The other figures are means over the repeats, each at its own Youden cut."
    )
    chart = Chart("dot", "Model", "AUROC", "Variables", ("Lowest repeat", "Highest repeat"))
    return Exhibit("Models by set of variables, in training", note, table, chart)


def held_out_test(rows: Mapping[tuple[str, str], Mapping[str, float]], note: str) -> Exhibit:
    table = pd.DataFrame([{"Model": model, "Variables": name, **row} for (model, name), row in rows.items()])
    note += " Each model flags at the Youden cut from training. The 95% intervals are DeLong's and Wilson's."
    return Exhibit("The test", note, table[["Model", "Variables", *HEADERS]].rename(columns=HEADERS))


def roc(title: str, note: str, outcome: Floats, scored: Sequence[Scores]) -> Exhibit:
    curves = []
    for one in scored:
        counts = roc_curve(outcome[one.among(outcome)], one.scores[one.among(outcome)]).counts
        rates = {"False-positive rate": counts.false_positive_rate, "Sensitivity": counts.sensitivity}
        points = pd.DataFrame({"Model": one.label, **rates})[::-1]
        level = points["Sensitivity"]
        curves.append(points[~(level.duplicated(keep="first") & level.duplicated(keep="last"))])
    chart = Chart("line", "False-positive rate", "Sensitivity", "Model")
    return Exhibit(title, note, pd.concat(curves, ignore_index=True), chart)


def acog_rule(cohort: Cohort, flagged: Flags, test: Flags, absent: Sequence[str]) -> Exhibit:
    rows = []
    for name, women in (("Test women", test), ("All women", True)):
        rates = Scores(ACOG, np.where(women, flagged, np.nan), cohort.mothers).at_cut(cohort.outcome, 1)
        rows.append({"Women": name, **{HEADERS[key]: rates[key] for key in RATES}})
    published = {"Published sensitivity": (0.455, 0.424), "Published specificity": (0.805, 0.857)}
    note = (
        "The paper's list. One of previous pre-eclampsia, chronic hypertension, diabetes, kidney disease "
        "and lupus or antiphospholipid syndrome; or two of nulliparity, age 35 or more and BMI over 30. "
        "A gap counts as no."
    )
    if absent:
        note += f" No usable column was found for {', '.join(absent)}, so the rule flags too few women."
    return Exhibit("The ACOG rule", note, pd.DataFrame(rows).assign(**published))


def against_plgf(title: str, note: str, outcome: Floats, scored: Sequence[Scores], plgf: Floats) -> Exhibit:
    rows = []
    for one in scored:
        women = one.among(outcome) & ~np.isnan(plgf)
        affected, ours, marker = outcome[women], one.scores[women], plgf[women]
        mothers = clusters(one.mothers, women)
        gain = auroc_difference(affected, ours, marker, mothers=mothers)
        rows.append(
            {
                "Model": one.label,
                "Women": int(women.sum()),
                "Affected": int(affected.sum()),
                "AUROC": auroc(affected, ours),
                "AUROC of PlGF": auroc(affected, marker),
                "Difference": gain.value,
                "Difference from": gain.low,
                "Difference to": gain.high,
                "P value": delong_test(affected, ours, marker, mothers=mothers).p,
            }
        )
    note += " DeLong's paired test and 95% interval, among women with PlGF; low PlGF counts as high risk."
    return Exhibit(title, note, pd.DataFrame(rows))


def aurocs(title: str, note: str, outcome: Floats, scored: Sequence[Scores]) -> Exhibit:
    rows = [{"Model": one.label, **auroc_measures(one.raw(outcome))} for one in scored]
    return Exhibit(title, note, pd.DataFrame(rows).rename(columns=HEADERS))
