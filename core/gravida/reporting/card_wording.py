"""One result of a visit, and the phrases that all its kinds share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gravida.cohorts.variables import Variable
from gravida.reporting.wording import one_in, percent


@dataclass(frozen=True)
class Card:
    """One result. It names its outcome and its source, so that no two are taken for one."""

    outcome: str
    source: str
    answer: str
    tone: str
    lines: tuple[str, ...]
    risk: float | None = None
    warning: str = ""


def written(variable: Variable, value: float | str) -> str:
    if isinstance(value, str) or np.isnan(value):
        return value if isinstance(value, str) else ""
    return (
        ("no", "yes")[int(value)]
        if variable.kind == "binary"
        else f"{round(value, 1 if abs(value) >= 10 else 3):g}"
    )


def listing(parts: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{heading}: {'; '.join(items)}." for heading, items in parts.items() if items]


def both_ways(risk: float) -> str:
    return f"{percent(risk)}, or {one_in(risk)}"
