"""A caller's slip in an argument becomes an `InputError` that names it, and never quotes its value."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

from gravida.errors import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
IN_WORDS = {
    "NoneType": "None",
    "Cohort": "a Cohort, which `make_cohort` makes",
    "ValidatedModel": 'one model, such as `analysis["logistic"]`',
}
_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            # A misspelt name is reported before the argument that it leaves missing.
            signature.bind_partial(*args, **kwargs)
            given = signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            names = ", ".join(name for name in signature.parameters if name != "self")
            raise InputError(f"In {function.__name__}: {error}. Its arguments are {names}.") from None
        for name, value in given.items():
            require_type(value, _hints(function).get(name, Any), f"In {function.__name__}, `{name}`")
        return function(*args, **kwargs)

    return call


def check_fields(record: Any) -> None:
    for name, hint in _hints(type(record)).items():
        require_type(getattr(record, name), hint, f"In {type(record).__name__}, `{name}`")


def require_type(value: Any, hint: Any, what: str) -> None:
    if type(value) is hint:
        return
    from typeguard import CollectionCheckStrategy, TypeCheckError, check_type

    # A NumPy number is as good as Python's.
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    try:
        check_type(value, hint, collection_check_strategy=CollectionCheckStrategy.ALL_ITEMS)
    except TypeCheckError:
        slip = f"This {type(value).__name__} will not do."
        if isinstance(value, type):
            slip = f"{value.__name__} is a class: call it, as in {value.__name__}()."
        raise InputError(f"{what} takes {_in_words(hint)}. {slip}") from None


def _in_words(hint: Any) -> str:
    if not (parts := [_in_words(part) for part in get_args(hint) if part is not ...]):
        name = getattr(hint, "__name__", repr(hint))
        return IN_WORDS.get(name, name)
    name = get_origin(hint).__name__
    return " or ".join(parts) if name in ("Union", "UnionType", "Literal") else f"{name}[{', '.join(parts)}]"
