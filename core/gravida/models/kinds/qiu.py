"""Qiu et al., Scientific Reports 2017;7:16417."""

from gravida.models.kind import ModelKind, grid

KINDS = (
    ModelKind(
        "svm",
        "Support vector machine",
        "Draws a curved boundary between affected and unaffected women, with a radial kernel.",
        "gravida.estimators.rbf_svm:RbfSvm",
        grid=grid(cost=(0.1, 1.0)),
        most_women=200_000,
    ),
)
