"""`python scripts/build_ready_made.py`: fits the ready-made models to the shipped births, and stores them."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from gravida import EXAMPLES, Exclusion, Recipe, make_cohort
from gravida.clinical.published.registry import RISK_MODELS
from gravida.clinical.published.us_births import HEADERS, BirthsNetwork
from gravida.models.encoding import encode
from gravida.models.fitting import fit

ASSETS = Path(__file__).parents[1] / "assets"


def build(wanted: BirthsNetwork) -> dict[str, Any]:
    cohort = make_cohort(
        EXAMPLES["us-births"].table(),
        wanted.outcome,
        [HEADERS[key] for key in wanted.keys],
        exclusions=[Exclusion(HEADERS[wanted.already], "is", "yes")],
    )
    model, values = fit(cohort, Recipe("graph")), encode(cohort.values, cohort.variables)
    (standardiser,) = model.preparation.steps
    return {
        "tuned": model.recipe.tuned,
        "neighbours_share": model.neighbours_share,
        "risk_map": asdict(model.risk_map),
        "centre": standardiser.centre_,
        "scale": standardiser.scale_,
        "least": np.nanmin(values, axis=0),
        "most": np.nanmax(values, axis=0),
        "network": asdict(model.estimator.network_),
    }


if __name__ == "__main__":
    for fitted in (model.fitted for model in RISK_MODELS if isinstance(model.fitted, BirthsNetwork)):
        parts = build(fitted)
        (ASSETS / fitted.asset).write_text(json.dumps(parts, default=lambda a: a.round(8).tolist()) + "\n")
