"""What every woman's result needs of a model's whole cohort is worked out once."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Model = TypeVar("Model")
Value = TypeVar("Value")


def once_per_model(work: Callable[[Model], Value]) -> Callable[[Model], Value]:
    """The result comes from patients' rows, so it goes when the model does. It must not hold the model."""
    results: WeakKeyDictionary[Model, Value] = WeakKeyDictionary()

    @wraps(work)
    def recalled(model: Model) -> Value:
        if model not in results:
            results[model] = work(model)
        return results[model]

    return recalled
