"""Restricted cubic splines (Harrell, Regression Modeling Strategies, section 2.4.5)."""

import numpy as np

from gravida.arrays import Floats

FOUR_KNOTS = (0.05, 0.35, 0.65, 0.95)
THREE_KNOTS = (0.1, 0.5, 0.9)


def spline_basis(values: Floats, knots: Floats) -> list[Floats]:
    """The terms to add to a straight line: cubic between the knots, and straight beyond them.

    For a table of values, `knots` has a column for each of its columns.
    """
    first, *_, before_last, last = knots
    *cubes, before_last_cube, last_cube = (
        past * past * past for past in (np.maximum(values - knot, 0) for knot in knots)
    )
    tails = (before_last_cube * (last - knot) - last_cube * (before_last - knot) for knot in knots[:-2])
    return [
        (cube - tail / (last - before_last)) / (last - first) ** 2
        for cube, tail in zip(cubes, tails, strict=True)
    ]
