"""Which screener leads, and how far each other one lies behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

from gravida.validation.comparison import Difference, difference
from gravida.validation.screeners import Screener, best_first


@dataclass(frozen=True, eq=False)
class Standing:
    screeners: tuple[Screener, ...]
    leader: Screener
    gaps: tuple[Difference, ...]
    """The leader against each of the others."""

    @property
    def ranked(self) -> list[Screener]:
        return best_first(self.screeners)

    @property
    def are_all_rules(self) -> bool:
        return all(screener.scale == "rule" for screener in self.screeners)

    @property
    def graded(self) -> list[Difference]:
        """The gaps that an AUROC can judge. A rule's AUROC says little of it."""
        return [gap for gap in self.gaps if gap.second.scale != "rule" or self.leader.scale == "rule"]

    @property
    def upset(self) -> Difference | None:
        """Where one that scores only some of the women beats the leader on those."""
        return next((gap for gap in self.gaps if gap.better is gap.second), None)


def standing_of(screeners: Sequence[Screener]) -> Standing:
    # An AUROC from only some of the women cannot lead: it is compared on the women that it has.
    ranked = best_first(screeners)
    leader = max(ranked, key=lambda screener: len(screener.held_out.rows))
    gaps = (difference(leader, other) for other in ranked if other is not leader)
    return Standing(tuple(screeners), leader, tuple(gaps))
