"""Everything that decides how a model is fitted."""

from dataclasses import dataclass

from gravida.errors import InputError
from gravida.models.catalogue import model_kind
from gravida.models.kind import Setting
from gravida.models.preparation import IMPUTATIONS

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

    def __post_init__(self) -> None:
        model_kind(self.kind)
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1:,}.")
        if not 1 <= self.weight <= MOST_WEIGHT:
            raise InputError(f"The training weight must be from 1 to {MOST_WEIGHT:,}.")
        if self.imputation not in IMPUTATIONS:
            raise InputError(
                f"There is no imputation '{self.imputation}'. Choose from {', '.join(IMPUTATIONS)}."
            )

    @property
    def label(self) -> str:
        return model_kind(self.kind).label

    @property
    def grid(self) -> tuple[Setting, ...]:
        return model_kind(self.kind).grid if self.tuned is None else (self.tuned,)
