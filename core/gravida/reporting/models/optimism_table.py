"""What the bootstrap shows, in a table and in words."""

import pandas as pd

from gravida.reporting.wording import figure, percent
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.optimism import Optimism

ROWS = {
    "auroc": ("AUROC", 3),
    "calibration_intercept": ("Calibration intercept", 2),
    "calibration_slope": ("Calibration slope", 2),
    "brier": ("Brier score", 4),
}


def optimism_table(analysis: Analysis) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": analysis[name].model.recipe.label if key == "auroc" else "",
            "Measure": measure,
            "Apparent": figure(optimism.apparent[key], decimals),
            "Optimism": figure(optimism.optimism[key], decimals),
            "Corrected (Harrell)": figure(optimism.harrell[key], decimals),
            "Corrected (.632+)": figure(optimism.corrected_auroc, decimals) if key == "auroc" else "",
        }
        for name, optimism in analysis.optimism.items()
        for key, (measure, decimals) in ROWS.items()
    )


def describe_optimism(analysis: Analysis) -> str:
    asked = max(optimism.resamples for optimism in analysis.optimism.values())
    failed = asked - min(len(optimism.risks) for optimism in analysis.optimism.values())
    return (
        f"The whole fit was repeated on {asked:,} bootstrap resamples. An apparent figure is the model's, "
        "in the women whom it was fitted to. Its optimism is how much better a resample's fit does in that "
        "resample than in the cohort. Harrell's correction subtracts that. The .632+ correction also "
        "weighs the women whom each resample left out, and is the safer where a model overfits."
    ) + (f" Up to {failed:,} resamples could not be fitted, and are left out." if failed else "")


def describe_instability(validated: ValidatedModel, optimism: Optimism) -> str:
    threshold = validated.adjusted(None).operating_point.threshold
    changed = float(((optimism.risks >= threshold) != (optimism.own_risk >= threshold)).mean())
    flags = f" On average, {percent(changed)} of the women change sides at the threshold."
    return (
        f"{validated.model.recipe.label}. Each point is a sampled woman in one bootstrap fit. "
        f"A woman's risk moves by {100 * optimism.mean_movement:.2g} percentage points on average."
    ) + ("" if validated.adjustment else flags)
