"""A file's names, values and rows, as a message cites them."""

import re
from collections.abc import Sequence


def listed(items: Sequence[object], most: int = 8) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def in_natural_order(levels: Sequence[str]) -> list[str]:
    """With "4-11" before "12-17"."""
    return sorted(
        levels, key=lambda level: re.sub(r"\d+", lambda digits: digits[0].zfill(12), level.casefold())
    )


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 80 else f'"{text[:77]}..."'


def in_rows(rows: Sequence[int]) -> str:
    return f"{'rows' if len(rows) > 1 else 'row'} {listed(rows)}"
