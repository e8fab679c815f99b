"""Every kind of model, a row each. Nothing else branches on a kind's name."""

from importlib import import_module
from pkgutil import iter_modules

from gravida.errors import InputError
from gravida.models import kinds
from gravida.models.kind import ModelKind

# Every file in `kinds` is read. These come first in lists, and any other follows.
FIRST = ("reference", "lee", "qiu", "ma", "luo", "alqahtani")
SOURCES = [
    import_module(f"gravida.models.kinds.{name}")
    for name in dict.fromkeys([*FIRST, *(module.name for module in iter_modules(kinds.__path__))])
]
CATALOGUE: dict[str, ModelKind] = {kind.name: kind for source in SOURCES for kind in source.KINDS}
PAPERS: dict[str, str] = {
    kind.name: getattr(source, "PAPER", "From no paper") for source in SOURCES for kind in source.KINDS
}
DEFAULT_KINDS = ("graph", "logistic")
# The network starts from a spline regression, so a page shows the two side by side.
OPENING_KINDS = (*DEFAULT_KINDS, "spline-logistic")
MAIN_KINDS = (*OPENING_KINDS, "forest", "xgboost")


def model_kind(name: str) -> ModelKind:
    if name not in CATALOGUE:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
