"""A comparison in a notebook: a table of numbers, a figure, and a short display with no woman's values."""

from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from gravida.errors import InputError
from gravida.reporting.models.model_tables import model_table
from gravida.reporting.models.numbers import metrics_by_key

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Displayed:
    """For a class with a `cohort`, and `evaluations` by screener."""

    cohort: Any
    evaluations: Any
    own_figures: tuple[str, ...] = ()

    def summary(self) -> pd.DataFrame:
        """A row a model, with the columns that `gravida validate --json` gives."""
        rows = {
            screener.name: metrics_by_key(screener, result) for screener, result in self.evaluations.items()
        }
        return pd.DataFrame.from_dict(rows, "index").rename_axis("model")

    def plot(self, name: str = "roc") -> "Figure":
        from gravida.reporting.models import model_figures
        from gravida.reporting.threshold.figures import cost_figure, decision_figure

        screeners, simulated = list(self.evaluations), self.cohort.simulated
        of_any = {"roc": model_figures.roc_figure, "precision-recall": model_figures.precision_recall_figure}
        of_risks = {
            "calibration": model_figures.calibration_figure,
            "risks": model_figures.risk_distribution_figure,
        }
        by_threshold = {"decision": decision_figure, "cost": cost_figure}
        if (key := str(name).lower().replace("_", "-")) not in (names := [*of_any, *of_risks, *by_threshold]):
            raise InputError(
                f"There is no figure '{name}'. Choose from {', '.join([*names, *self.own_figures])}."
            )
        if key not in of_any and not any(screener.scale == "risk" for screener in screeners):
            raise InputError(f"The figure '{name}' needs risks, and a marker or a guideline gives none.")
        if key in by_threshold:
            return by_threshold[key](screeners, None, simulated)
        return (of_any | of_risks)[key](screeners, simulated)

    def __repr__(self) -> str:
        return "\n".join([self._heading(), self._table().to_string(index=False)])

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._heading())}</p>{self._table().to_html(index=False)}"

    def _heading(self) -> str:
        return " ".join([f"{self.cohort!r}", *getattr(self, "failures", {}).values()])

    def _table(self) -> pd.DataFrame:
        return model_table(list(self.evaluations))
