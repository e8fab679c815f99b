"""Every kind of model, a row each. Nothing else branches on a kind's name."""

from importlib import import_module

from gravida.errors import InputError
from gravida.models.kind import ModelKind

SOURCES = ("reference", "lee", "qiu", "ma", "luo", "alqahtani")
CATALOGUE: dict[str, ModelKind] = {
    kind.name: kind for source in SOURCES for kind in import_module(f"gravida.models.kinds.{source}").KINDS
}
DEFAULT_KINDS = ("graph", "logistic")


def model_kind(name: str) -> ModelKind:
    if name not in CATALOGUE:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
