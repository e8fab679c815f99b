"""Format 1 held one model, without its spec or its calibration. It is fitted again, to become format 2."""

import numpy as np

from gravida.decisions.rules import Rule
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.models.splits import Split
from gravida.spec.describing import results_of
from gravida.spec.results import Results
from gravida.spec.serialising import from_json
from gravida.storage.saved.archive import Archive
from gravida.storage.saved.cohort_layout import restore_cohort
from gravida.storage.saved.fit_layout import change_in, checked_risks, restore_held_out
from gravida.validation.adjustment import Adjustment
from gravida.validation.analysis import ValidatedModel


def migrate(archive: Archive) -> tuple[Results, float]:
    """With the most that a risk, or the threshold, has moved since it was saved."""
    manifest, cohort = archive.manifest, restore_cohort(archive)
    recipe, split = Recipe(**manifest["recipe"]), from_json(Split, manifest["split"])
    held_out, rule = restore_held_out(archive, cohort, split), Rule(**manifest["rule"])
    validated = ValidatedModel(fit(cohort, recipe), split, held_out, rule, seed=recipe.seed)
    validated = validated.adjusted(manifest["adjustment"] and Adjustment(**manifest["adjustment"]))
    now = np.append(validated.operating_point.threshold, checked_risks(validated.model))
    return results_of(validated), change_in(now, archive.arrays["check"])
