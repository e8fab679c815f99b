"""A threshold placed by hand, after every woman's risk has been moved to another population."""

from dataclasses import dataclass

from gravida.arrays import Floats


@dataclass(frozen=True)
class Rescaling:
    threshold: float
    found_before: float
    found_now: float
    """The sensitivity of that same threshold, on the old risks and on the new."""
    same_women: float
    """The threshold that flags, on the new risks, the women who were flagged before."""


def rescaling(threshold: float, outcome: Floats, before: Floats, now: Floats) -> Rescaling | None:
    """None where the threshold flagged nobody, or flags the same women still."""
    was_flagged, is_flagged = before >= threshold, now >= threshold
    if not was_flagged.any() or (was_flagged == is_flagged).all():
        return None
    found_before, found_now = (
        float(flagged[:, outcome == 1].mean()) for flagged in (was_flagged, is_flagged)
    )
    return Rescaling(threshold, found_before, found_now, float(now[was_flagged].min()))
