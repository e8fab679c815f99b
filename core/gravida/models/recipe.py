"""Everything that decides how a model is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gravida.arrays import Flags
from gravida.checks import check_fields
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.catalogue import model_kind
from gravida.models.kind import Setting
from gravida.models.kinds.updating import BUILT_ON
from gravida.models.preparation import IMPUTATIONS
from gravida.models.start import Start

MOST_WEIGHT = 1000


@dataclass(frozen=True)
class Recipe:
    kind: str
    seed: int = 0
    tuned: Setting | None = None
    """The estimator's settings. Left out, they are tuned on the training women."""
    weight: float = 1.0
    """The training weight: how many unaffected women an affected one counts for, in kinds that take one."""
    smote: bool = False
    """Whether to invent affected women, between real ones, until the classes are even."""
    imputation: str = "mean"
    discretise: bool = False
    select: bool = False
    """Whether to keep only the variables that ranking and backward elimination choose."""
    start: Start | None = None
    """The larger model, for the kind that builds on one."""
    number: int = field(default=1, compare=False, repr=False, metadata={"exclude": True})
    variant: str = field(default="", compare=False, repr=False, metadata={"exclude": True})
    """These two tell it from others of its kind in one comparison. `disambiguated` sets them."""

    def __post_init__(self) -> None:
        check_fields(self)
        if model_kind(self.kind).needs_start != bool(self.start):
            raise InputError(
                f"A larger model to build on goes with the kind '{BUILT_ON.name}', which needs one."
            )
        if self.start and (self.select or self.smote):
            raise InputError("A model that builds on another takes neither selection nor SMOTE.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1:,}.")
        if not 1 <= self.weight <= MOST_WEIGHT:
            raise InputError(f"The training weight must be from 1 to {MOST_WEIGHT:,}.")
        if self.imputation not in IMPUTATIONS:
            raise InputError(
                f"There is no imputation '{self.imputation}'. Choose from {', '.join(IMPUTATIONS)}."
            )

    @property
    def name(self) -> str:
        return self.kind if self.number == 1 else f"{self.kind}-{self.number}"

    @property
    def label(self) -> str:
        label = model_kind(self.kind).label
        return f"{label} ({self.variant})" if self.variant else label

    def admits(self, cohort: Cohort) -> Flags:
        """The women on whom it is fitted and tested."""
        if self.imputation == "complete-cases":
            return cohort.values.notna().all(axis=1).to_numpy()
        return np.ones(len(cohort), bool)

    @property
    def grid(self) -> tuple[Setting, ...]:
        return model_kind(self.kind).grid if self.tuned is None else (self.tuned,)


def recipes_for(kinds: Sequence[str], start: Start | None, **options: Any) -> tuple[Recipe, ...]:
    """The model that builds on `start` comes first, beside those that learn from the cohort alone."""
    alone = tuple(Recipe(kind, **options) for kind in kinds if not (start and kind == BUILT_ON.name))
    shared = {name: options[name] for name in ("seed", "imputation") if name in options}
    return (Recipe(BUILT_ON.name, start=start, **shared), *alone) if start else alone


def disambiguated(recipes: Sequence[Recipe]) -> list[Recipe]:
    """Each once. Those of one kind are numbered, and labelled by the settings in which they differ."""
    distinct = [recipe for place, recipe in enumerate(recipes) if recipe not in recipes[:place]]
    named: list[Recipe] = []
    for recipe in distinct:
        rivals = [_settings(other) for other in distinct if other.kind == recipe.kind]
        own = _settings(recipe)
        differing = [words for words in own if any(words not in rival for rival in rivals)]
        number = 1 + sum(other.kind == recipe.kind for other in named)
        named.append(replace(recipe, number=number, variant=", ".join(differing)))
    return named


def _settings(recipe: Recipe) -> list[str]:
    fixed = ", ".join(f"{name} = {value}" for name, value in (recipe.tuned or {}).items()).replace("_", " ")
    return [
        "tuned" if recipe.tuned is None else fixed or "not tuned",
        f"weight {recipe.weight:.12g}",
        "with SMOTE" if recipe.smote else "without SMOTE",
        f"{recipe.imputation} imputation",
        "in bands" if recipe.discretise else "continuous",
        "selected variables" if recipe.select else "all variables",
        f"seed {recipe.seed}",
        recipe.start.name if recipe.start else "alone",
    ]
