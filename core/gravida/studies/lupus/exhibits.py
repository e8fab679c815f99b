"""Ma's tables and figures, from our networks."""

import pandas as pd

from gravida.models.catalogue import model_kind
from gravida.studies.lupus.trials import COUNTED, Finalist, measures_at
from gravida.studies.lupus.women import Women
from gravida.studies.measures import COUNTS, headers, with_intervals
from gravida.studies.study import Chart, Exhibit

SHIFTS = range(-20, 26, 5)
PAPERS_SHIFT = 0.25
CHOSEN_ON, UNTOUCHED = "Used to pick the network", "Untouched"
HEADERS = headers("auroc", "average_precision", *COUNTED)
RATES = headers(*COUNTS, *with_intervals("sensitivity", "specificity"), "accuracy", "f1", "mcc")
SWEPT = (
    "Each point is the mean over the networks that converged, with the threshold at 50%. It is measured "
    "on the women who were set aside to tell each network when to stop learning."
)


def best_network(best: Finalist, entrants: pd.DataFrame, women: Women) -> Exhibit:
    rows = [
        {"Women": name, "Number": len(raw.outcome)} | measures_at(raw, PAPERS_SHIFT)
        for name, raw in ((CHOSEN_ON, best.chosen_on), (UNTOUCHED, best.untouched))
    ]
    note = (
        f"The best of {len(entrants):,} networks, of which {(~entrants['converged']).sum():,} did not "
        "converge, with the threshold shifted by 25%. Only the untouched women test it fairly."
    )
    if women.left_out:
        note += (
            f" The networks drew on {len(women.y):,} women, {women.y.sum():,.0f} of them affected, "
            f"and left {women.left_out:,} unused."
        )
    shown = headers(*with_intervals("auroc"), "average_precision") | RATES
    return Exhibit(
        "The best network", note, pd.DataFrame(rows)[["Women", "Number", *shown]].rename(columns=shown)
    )


def shift_table(best: Finalist) -> Exhibit:
    rows = [
        {"Women": name, "Threshold shift (%)": shift, **measures_at(raw, shift / 100)}
        for name, raw in ((UNTOUCHED, best.untouched), (CHOSEN_ON, best.chosen_on))
        for shift in SHIFTS
    ]
    table = pd.DataFrame(rows)[["Women", "Threshold shift (%)", *RATES]].rename(columns=RATES)
    note = "The best network flags a woman when its output reaches 50% less the shift (the paper's Table 2)."
    chart = Chart("line", "Threshold shift (%)", "Sensitivity", by="Women")
    return Exhibit("Shifting the threshold", note, table, chart)


def rate_sweep(networks: pd.DataFrame) -> Exhibit:
    step = "Added to the learning rate for each case"
    table = _swept(networks.assign(kind=networks["kind"].map(_label)), {"kind": "Method", "step": step})
    note = (
        f"The paper's Figure 2, with 8 hidden units. {SWEPT} Published: 22.3% for the focused network at "
        "0.2, and at most 3.5% for the per-sample network."
    )
    return Exhibit("Learning rate", note, table, Chart("line", step, "Sensitivity", by="Method"))


def size_sweep(networks: pd.DataFrame) -> Exhibit:
    note = f"The paper's Figure 3, which peaks at 14 units. {SWEPT}"
    table = _swept(networks, {"hidden": "Hidden units"})
    return Exhibit("Network size", note, table, Chart("line", "Hidden units", "Sensitivity"))


def comparators(fits: pd.DataFrame, network_auroc: float) -> Exhibit:
    shown = headers(*COUNTS) | HEADERS
    named = fits.rename(columns=shown).assign(
        Model=fits["kind"].map(_label),
        Training=fits["smote"].map({False: "Without SMOTE", True: "With SMOTE"}),
    )
    groups = named.groupby(["Model", "Training"], sort=False)
    table = groups[list(shown.values())].mean()
    table["Lowest sensitivity"], table["Highest sensitivity"] = map(groups["Sensitivity"].agg, ("min", "max"))
    note = (
        "The paper's Figure 5d: means on the untouched women, with the range over training sets. These "
        "models' thresholds are not shifted, and any model finds more at a lower one, so compare their "
        f"AUROCs, under “Its numbers”, with the best network's {network_auroc:.2f}. SMOTE invents affected "
        "women between real ones, for training."
    )
    chart = Chart("dot", "Model", "Sensitivity", "Training", ("Lowest sensitivity", "Highest sensitivity"))
    return Exhibit("Other models", note, table.reset_index(), chart)


def _swept(networks: pd.DataFrame, keys: dict[str, str]) -> pd.DataFrame:
    every, kept = networks.groupby(list(keys)), networks[networks["converged"]].groupby(list(keys))
    columns = {
        "Sensitivity": kept["sensitivity"].mean(),
        "Specificity": kept["specificity"].mean(),
        "Networks": every.size(),
        "Did not converge": every.size() - every["converged"].sum(),
        "Sensitivity with none discarded": every["sensitivity"].mean(),
    }
    return pd.DataFrame(columns, every.size().index).reset_index().rename(columns=keys)


def _label(kind: str) -> str:
    return model_kind(kind).label
