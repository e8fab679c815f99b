"""What an analysis's models have learned, for a notebook."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from gravida.api.display import Displayed
from gravida.errors import InputError
from gravida.models.effects import effects
from gravida.reporting.models.numbers import odds_ratios_by_key, optimism_by_key
from gravida.reporting.report.equation import equation_table
from gravida.validation.analysis import ValidatedModel
from gravida.validation.held_out_importance import held_out_importance

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Explained(Displayed):
    """For an analysis. Wherever a `model` is left out, it is the one that ranks women best."""

    own_figures = ("odds-ratios", "effects", "importance", "instability")

    def summary(self) -> pd.DataFrame:
        analysis: Any = self
        corrected = {name: optimism_by_key(optimism) for name, optimism in analysis.optimism.items()}
        return super().summary().join(pd.DataFrame.from_dict(corrected, "index"))

    def odds_ratios(self, model: str | None = None) -> pd.DataFrame:
        """Unpenalised, for one unit. Where one cannot be estimated, `obstacle` says why."""
        found = self._model(model).odds_ratios()
        table = pd.DataFrame(odds_ratios_by_key(found), columns=["term", "odds_ratio", "low", "high"])
        return table.assign(obstacle=[term.obstacle for term in found.terms]).set_index("term")

    def importance(self, model: str | None = None) -> pd.DataFrame:
        """Each predictor's fall in held-out AUROC when it is shuffled, with its 95% interval."""
        return held_out_importance(self._model(model))

    def equation(self, model: str | None = None) -> pd.DataFrame:
        fitted = self._model(model).model
        if (table := equation_table(fitted)) is None:
            raise InputError(f"{fitted.recipe.label} cannot be written as an equation. Name a regression.")
        return table

    def plot(self, name: str = "roc", model: str | None = None) -> "Figure":
        from gravida.reporting.models import explaining_figures as figures

        if (key := str(name).lower().replace("_", "-")) not in self.own_figures:
            return super().plot(name)
        analysis: Any = self
        validated = self._model(model)
        if key == "odds-ratios":
            return figures.forest_figure(validated.odds_ratios(), self.cohort)
        if key == "effects":
            return figures.effect_figure(effects(validated.model), self.cohort)
        if key == "importance":
            return figures.importance_figure(held_out_importance(validated), self.cohort)
        if not analysis.optimism:
            raise InputError("The figure 'instability' needs a bootstrap: validate(cohort, bootstrap=200).")
        return figures.instability_figure(
            analysis.optimism[validated.model.recipe.name], self.cohort.simulated
        )

    def _model(self, name: str | None) -> ValidatedModel:
        analysis: Any = self
        return analysis[name or analysis.ranking[0]]
