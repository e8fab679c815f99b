"""Luo et al., PLOS ONE 2017."""

from gravida.models.kind import ModelKind

KINDS = (
    ModelKind(
        "forest",
        "Random forest",
        "The average of 100 trees, each grown on a resample of the women.",
        "gravida.estimators.forest:Forest",
    ),
)
