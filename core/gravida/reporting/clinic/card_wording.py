"""The records in which a visit's result is shown, and the phrases that they share."""

from dataclasses import dataclass

from gravida.reporting.wording import one_in

# Above this, "1 in 4" and "1 in 3" are too far apart to say a risk by.
COMMON = 0.195


@dataclass(frozen=True)
class Card:
    """One result in full. It names its outcome and its source, so that no two are taken for one."""

    outcome: str
    source: str
    answer: str
    tone: str
    lines: tuple[str, ...]
    warning: str = ""


@dataclass(frozen=True)
class RiskCard(Card):
    """On screen it is a row on the one scale, and its `lines` are a click away."""

    model: str = ""
    """The short name of its source."""
    remark: str = ""
    """Why there is no risk, or what must be read with it."""
    risk: float | None = None
    usual: float | None = None
    cutoff: float | None = None
    about: str = ""
    """What is true of its model for every woman. The screen has room for it, and her record has not."""
    understated: bool = False
    """Whether she has a risk factor that the model does not know."""

    @property
    def usual_answer(self) -> str:
        """In the same form as hers, so that she can compare them."""
        assert self.risk is not None
        assert self.usual is not None
        if self.risk < COMMON:
            return f"1 in {1 / self.usual:,.0f}"
        return "under 1 in 100" if self.usual < 0.0095 else f"{100 * self.usual:.0f} in 100"


def chance(risk: float) -> str:
    if risk < COMMON:
        return one_in(risk) if risk < 0.1 else f"1 in {1 / risk:.0f}"
    return f"{100 * risk:.0f} in 100" if risk < 0.99 else "over 98 in 100"
