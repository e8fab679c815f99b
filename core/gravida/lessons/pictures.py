"""What a lesson's pictures hold. They are plain HTML and SVG, so that type keeps its size on a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np

from gravida.arrays import Floats
from gravida.metrics.confusion import Confusion
from gravida.reporting.icon_array import dotted_paths
from gravida.reporting.templates import render
from gravida.reporting.threshold.scales import Tick

# The four outcomes have the colours that they have on every page, and so have the models. A "rival" is
# the wrong way. What is none of these is "other", or a "guide" for the eye.
Tone = Literal[
    "affected",
    "missed",
    "false-alarm",
    "unaffected",
    "logistic",
    "graph",
    "graph-labelled",
    "rival",
    "other",
    "guide",
]


@dataclass(frozen=True)
class Bar:
    label: str
    share: float
    """Of the full width."""
    figure: str
    tone: Tone


@dataclass(frozen=True)
class Bars:
    caption: str
    bars: Sequence[Bar]

    def html(self) -> str:
        return render("lesson_bars.html", panel=self)


@dataclass(frozen=True)
class IconGroup:
    label: str
    women: int
    style: str


@dataclass(frozen=True)
class Icons:
    """A mark for each woman, row by row."""

    caption: str
    groups: Sequence[IconGroup]
    columns: int

    def html(self) -> str:
        sizes = [group.women for group in self.groups]
        paths, rows = dotted_paths(sizes, self.columns), ceil(sum(sizes) / self.columns)
        return render("lesson_icons.html", panel=self, paths=paths, rows=rows)


def thousand_women(counts: Confusion[float]) -> Icons:
    affected = round(1000 * (counts.tp + counts.fn) / counts.women)
    found = round(affected * counts.sensitivity)
    alarmed = round((1000 - affected) * counts.false_positive_rate)
    groups = [
        *found_and_missed(found, affected),
        IconGroup("false alarms", alarmed, "false-alarm"),
        IconGroup("rightly reassured", 1000 - affected - alarmed, "unaffected small"),
    ]
    return Icons(f"Per 1,000 women, rounded: {affected} affected", groups, columns=40)


def found_and_missed(found: int, affected: int) -> list[IconGroup]:
    return [IconGroup("found", found, "affected"), IconGroup("missed", affected - found, "missed square")]


@dataclass(frozen=True, eq=False)
class Marks:
    """Across and up, from 0 to 1. Each row of `x` and `y` is a line; a flat array is a set of dots."""

    x: Floats
    y: Floats
    style: str
    key: str = ""
    """Its name beneath the plot, for marks that are too scattered to label in place."""

    @property
    def path(self) -> str:
        x, y = (100 * self.x).round(1), (100 - 100 * self.y).round(1)
        if x.ndim == 1:
            return "".join(f"M{across:g} {down:g}h.01" for across, down in zip(x, y, strict=True))
        lines = np.stack([x, y], axis=-1).reshape(len(x), -1)
        return "".join("M" + " ".join(f"{number:g}" for number in line) for line in lines.tolist())


def line_through(x: Sequence[float] | Floats, y: Sequence[float] | Floats, style: str) -> Marks:
    return Marks(np.array([x]), np.array([y]), style)


@dataclass(frozen=True)
class Label:
    """Placed by its top left corner."""

    text: str
    x: float
    y: float
    tone: Tone


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[Tick]


def percent_axis(title: str) -> Axis:
    return Axis(title, [Tick(share, f"{share}%") for share in (0, 50, 100)])


@dataclass(frozen=True)
class Plot:
    caption: str
    marks: Sequence[Marks]
    labels: Sequence[Label] = ()
    x: Axis | None = None
    y: Axis | None = None

    def html(self) -> str:
        return render("lesson_plot.html", panel=self)


def roc_plot(caption: str, marks: Sequence[Marks], labels: Sequence[Label]) -> Plot:
    chance = line_through([0, 1], [0, 1], "guide dashed")
    x, y = percent_axis("Unaffected women flagged"), percent_axis("Affected women found")
    return Plot(caption, [chance, *marks], labels, x, y)


Panel = Bars | Icons | Plot
