"""Every kind of model, a row each. Nothing else branches on a kind's name."""

from importlib import import_module
from pkgutil import iter_modules

from gravida.errors import InputError
from gravida.models import kinds
from gravida.models.kind import ModelKind

# Every file in `kinds` is read. These come first in lists, and any other follows.
FIRST = ("reference", "lee", "qiu", "ma", "luo", "alqahtani")
SOURCES = dict.fromkeys([*FIRST, *(module.name for module in iter_modules(kinds.__path__))])
CATALOGUE: dict[str, ModelKind] = {
    kind.name: kind for source in SOURCES for kind in import_module(f"gravida.models.kinds.{source}").KINDS
}
DEFAULT_KINDS = ("graph", "logistic")


def model_kind(name: str) -> ModelKind:
    if name not in CATALOGUE:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
