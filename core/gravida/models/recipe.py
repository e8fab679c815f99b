"""Everything that decides how a model is fitted."""

from dataclasses import dataclass

from gravida.errors import InputError
from gravida.models.catalogue import Setting, model_kind


@dataclass(frozen=True)
class Recipe:
    kind: str
    seed: int = 0
    tuned: Setting | None = None
    """The estimator's settings. Left out, they are tuned on the training women."""

    def __post_init__(self) -> None:
        model_kind(self.kind)
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1:,}.")

    @property
    def label(self) -> str:
        return model_kind(self.kind).label
