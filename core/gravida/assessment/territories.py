"""The layout as a map: one territory for each neighbourhood, over which its women are spread evenly.

A border opens into a gap only where no link crosses it, so a continuum is never drawn as islands.
An outline is a convex polygon's corners, anticlockwise.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, linear_sum_assignment

from gravida.arrays import Flags, Floats, Ints
from gravida.assessment.layout import Places
from gravida.progress import Progress, no_progress

# In the pixels of a laptop's screen.
WIDTH, HEIGHT = 900, 520
CHANNEL = 16
MARGIN = 7
DIRECTIONS = np.exp(2j * np.pi * np.arange(16) / 16)
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, eq=False)
class Territory:
    outline: Places
    centre: complex
    """Where room is left for its name."""


def draw_map(
    layout: Places,
    neighbours: Ints,
    home: Ints,
    paths: Sequence[Sequence[Hashable]],
    labels: Sequence[complex],
    progress: Progress = no_progress,
) -> tuple[Places, tuple[Territory, ...]]:
    """`home` is each woman's neighbourhood. Each has its path in a binary tree, and its label's size."""
    turn = np.exp(2j * np.pi * np.arange(72) / 72)
    x, y = (np.sign(axis) * np.abs(axis) ** 0.4 for axis in (turn.real, turn.imag))
    whole = x * WIDTH / 2 + 1j * y * HEIGHT / 2
    for_labels = 1.6 * np.array([label.real * label.imag for label in labels])
    for_women = max(_area(whole) - for_labels.sum(), _area(whole) / 2)
    areas = for_labels + for_women * np.bincount(home, minlength=len(paths)) / len(home)

    def divide(outline: Places, group: list[int], depth: int) -> dict[int, Places]:
        if len(group) == 1:
            return {group[0]: outline}
        first = [one for one in group if paths[one][depth] == paths[group[0]][depth]]
        second = [one for one in group if one not in first]
        here, there = np.isin(home, first), np.isin(home, second)
        towards = layout[there].mean() - layout[here].mean() if here.any() and there.any() else 1
        is_linked = there[neighbours[here]].any() or here[neighbours[there]].any()
        share = areas[first].sum() / areas[group].sum()
        near, far = _halves(outline, share, np.angle(towards), 0 if is_linked else CHANNEL)
        return divide(near, first, depth + 1) | divide(far, second, depth + 1)

    outlines = divide(whole, list(range(len(paths))), 0)
    territories = tuple(Territory(outlines[one], _centre(outlines[one])) for one in range(len(paths)))
    places = np.empty_like(layout)
    for one, (territory, label) in enumerate(zip(territories, labels, strict=True)):
        women = home == one
        places[women] = _nearest_spots(layout[women], _spots(territory, label, int(women.sum())))
        progress((one + 1) / len(paths))
    return places, territories


def _halves(outline: Places, share: float, angle: float, gap: float) -> tuple[Places, Places]:
    """Cut across a direction near `angle` that leaves no sliver."""

    def cut(direction: complex, gap: float = 0) -> tuple[Places, Places]:
        along, area = (outline / direction).real, share * _area(outline)
        at = brentq(
            lambda at: _area(_before(outline, direction, at)) - area, along.min(), along.max(), xtol=0.5
        )
        return _before(outline, direction, at - gap / 2), _before(outline, -direction, -at - gap / 2)

    def merit(direction: complex) -> float:
        # A name is wider than it is tall.
        squeezed = (half.real / 1.3 + 1j * half.imag for half in cut(direction))
        return min(map(_roundness, squeezed)) ** 2 * (1.5 + np.cos(np.angle(direction) - angle))

    return cut(max(DIRECTIONS, key=merit), gap)


def _before(outline: Places, direction: complex, at: float) -> Places:
    """The part of the polygon that lies short of `at`, along the direction."""
    beyond = (outline / direction).real - at
    onward, then = np.roll(outline, -1), np.roll(beyond, -1)
    crosses = beyond * then < 0
    crossing = outline + (onward - outline) * beyond / np.where(crosses, beyond - then, 1)
    return np.c_[outline, crossing][np.c_[beyond <= 0, crosses]]


def _wedges(outline: Places) -> Floats:
    return (outline.conj() * np.roll(outline, -1)).imag / 2


def _area(outline: Places) -> float:
    return float(_wedges(outline).sum())


def _centre(outline: Places) -> complex:
    return complex((outline + np.roll(outline, -1)) @ _wedges(outline) / (3 * _area(outline)))


def _roundness(outline: Places) -> float:
    return _area(outline) / np.abs(outline - np.roll(outline, -1)).sum() ** 2


def _inside(places: Places, outline: Places, margin: float) -> Flags:
    sides = np.roll(outline, -1) - outline
    return (((places[:, None] - outline) * sides.conj()).imag - margin * np.abs(sides)).min(axis=1) >= 0


def _spots(territory: Territory, label: complex, count: int) -> Places:
    """As a sunflower's seeds, clear of the border and of the name."""
    outline, centre = territory.outline, territory.centre
    room, reach = _area(outline) / max(count, 1), np.abs(outline - centre).max()
    # A name that would fill its territory gives way.
    label *= min(1.0, np.sqrt(0.55 * _area(outline) / (label.real * label.imag)))
    while True:
        seeds = np.arange(np.pi * reach**2 / room)
        offsets = np.sqrt(seeds * room / np.pi) * np.exp(1j * GOLDEN_ANGLE * seeds)
        clear = (np.abs(offsets.real) > label.real / 2) | (np.abs(offsets.imag) > label.imag / 2)
        spots = centre + offsets[clear & _inside(centre + offsets, outline, MARGIN)]
        if len(spots) >= count:
            return spots[:count]
        room *= min(0.995, max(len(spots) / count, 0.5))


def _nearest_spots(wanted: Places, spots: Places) -> Places:
    """One each, with the least squared movement. Shifting or scaling `wanted` only speeds the search."""
    if len(wanted) < 2:
        return spots
    wanted = (wanted - wanted.mean()) * spots.std() / (wanted.std() or 1) + spots.mean()
    return spots[linear_sum_assignment(np.abs(wanted[:, None] - spots) ** 2)[1]]
