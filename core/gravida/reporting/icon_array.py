"""A mark for each woman, row by row. Dotted lines spare drawing a thousand circles."""

from collections.abc import Iterable
from itertools import accumulate, pairwise


def dotted_paths(groups: Iterable[int], columns: int) -> list[str]:
    """An SVG path for each group, given how many women it has.

    The style sheet dashes the path into a mark at each whole step.
    """
    return [_path(start, end, columns) for start, end in pairwise(accumulate(groups, initial=0))]


def _path(start: int, end: int, columns: int) -> str:
    lines = []
    while start < end:
        row, column = divmod(start, columns)
        women = min(end - start, columns - column)
        lines.append(f"M{column} {row}h{women - 0.9:g}")
        start += women
    return "".join(lines)
