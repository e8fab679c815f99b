"""Every kind of model, a row each. Nothing else branches on a kind's name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from sklearn.base import BaseEstimator

from gravida.errors import InputError
from gravida.estimators.graph_classifier import GraphClassifier
from gravida.estimators.ridge_logistic import RidgeLogistic

Setting = Mapping[str, Any]


def grid(**choices: Sequence[Any]) -> tuple[Setting, ...]:
    """Every combination, the last name varying fastest. List the plainest choice first: it wins near-ties."""
    return tuple(dict(zip(choices, values, strict=True)) for values in product(*choices.values()))


@dataclass(frozen=True)
class ModelKind:
    name: str
    label: str
    summary: str
    build: Callable[[], BaseEstimator]
    grid: tuple[Setting, ...] = ({},)
    uses_unlabelled: bool = False


KINDS = (
    ModelKind(
        "graph",
        "Patient network",
        "Graph-based semi-supervised learning: outcomes spread between similar women, also by way of "
        "those lost to follow-up.",
        GraphClassifier,
        grid(
            neighbours=(None, 200, 20),
            width=(1.0, 0.3),
            smoothing=(0.3, 10.0),
            readout=("share", "difference"),
        ),
        uses_unlabelled=True,
    ),
    ModelKind(
        "logistic",
        "Logistic regression",
        "The standard clinical model, with a ridge penalty against overfitting.",
        RidgeLogistic,
        grid(penalty=(30.0, 300.0, 3.0, 0.3)),
    ),
)
CATALOGUE = {kind.name: kind for kind in KINDS}
DEFAULT_KINDS = ("graph", "logistic")


def model_kind(name: str) -> ModelKind:
    if name not in CATALOGUE:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
