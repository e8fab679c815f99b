"""One result of a visit, and the phrases that all its kinds share."""

from dataclasses import dataclass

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


def percent_and_one_in(risk: float) -> str:
    return f"{percent(risk)}, or {one_in(risk)}"
