"""What a run draws on: the files at hand, what stands in for the others, and results by their content."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

import pandas as pd

Value = TypeVar("Value")
# A table is as large as its file, and a fit costs the most to have again.
MOST_KEPT = {"table": 3, "cohort": 8, "fit": 64}
OF_ANY_OTHER = 12


@dataclass(eq=False)
class Store:
    files: dict[str, bytes | pd.DataFrame] = field(default_factory=dict)
    """By their digest."""
    stand_ins: dict[str, Callable[..., Any]] = field(default_factory=dict)
    """By a step's key: how to have its result from disk, for want of its file or to spare its fit."""
    shared: "Store | None" = None
    """The examples', which is read and never written."""
    _results: dict[str, OrderedDict[str, Any]] = field(default_factory=lambda: defaultdict(OrderedDict))
    _lock: Lock = field(default_factory=Lock)

    def get(self, step: str, key: str) -> Any | None:
        with self._lock:
            if key in (results := self._results[step]):
                results.move_to_end(key)
                return results[key]
        return self.shared.get(step, key) if self.shared else None

    def put(self, step: str, key: str, value: object) -> None:
        with self._lock:
            (results := self._results[step])[key] = value
            results.move_to_end(key)
            if len(results) > MOST_KEPT.get(step, OF_ANY_OTHER):
                results.popitem(last=False)

    def cached(self, step: str, key: str, compute: Callable[[], Value]) -> Value:
        """The very object that this key gave before, so that what was drawn from it is still good."""
        if (found := self.get(step, key)) is None:
            self.put(step, key, found := compute())
        return found
