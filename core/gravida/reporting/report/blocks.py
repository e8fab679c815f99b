"""What a report is made of. The HTML and the Word file both draw these, and nothing else."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True, eq=False)
class Item:
    """A table or a figure. It is numbered by where it stands."""

    title: str
    content: pd.DataFrame | go.Figure
    note: str = ""
    wide: bool = False
    """Whether a figure takes the whole width of the page."""

    @property
    def is_table(self) -> bool:
        return isinstance(self.content, pd.DataFrame)


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    """Words in bold, before the text."""
    style: Literal["plain", "quiet", "summary", "simulated", "point", "command"] = "plain"


@dataclass(frozen=True, eq=False)
class Section:
    heading: str
    blocks: list[Item | Paragraph]


@dataclass(frozen=True, eq=False)
class Manuscript:
    title: str
    main: list[Section]
    supplement: list[Section]
    numbers: dict[Item, str]
    """Every item in order, with its "Table 1" or "Figure S2"."""


def numbered(main: list[Section], supplement: list[Section]) -> dict[Item, str]:
    numbers: dict[Item, str] = {}
    for prefix, sections in (("", main), ("S", supplement)):
        counts = {"Table": 0, "Figure": 0}
        for item in (block for section in sections for block in section.blocks if isinstance(block, Item)):
            counts[kind := "Table" if item.is_table else "Figure"] += 1
            numbers[item] = f"{kind} {prefix}{counts[kind]}"
    return numbers
