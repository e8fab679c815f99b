"""The compiled loops of the random forest.

A tree is a table with a row a node. Splits are found by tallying each variable's levels, which spares the
sort in every node that takes most of a library forest's time.
"""

import numpy as np
from numba import njit
from numba.core import event
from numpy.typing import NDArray

from gravida.arrays import Floats, Ints
from gravida.progress import COMPILING

# Unsigned, so that a look-up needs no check for a negative index.
Places = NDArray[np.uint32]
NODE = np.dtype([("variable", "u4"), ("left", "u4"), ("threshold", "f8"), ("share", "f4"), ("women", "u4")])
"""`share` is the weighted share of affected women. The right child follows the left; a leaf's `left` is 0."""
WOMEN, WEIGHT, AFFECTED = range(3)
# Stepping over this many empty levels costs about as much as sorting one.
SORT_COST = 100
BLOCK = 4096

compiled = njit(cache=True, nogil=True, error_model="numpy")


class _Announcer(event.Listener):
    """Compiling takes several seconds after each installation. Later runs load its result, with no event."""

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] in (grow_trees, add_leaves):
            COMPILING.set()

    def on_end(self, ended: event.Event) -> None:
        if ended.data["dispatcher"] in (grow_trees, add_leaves):
            COMPILING.clear()


event.register("numba:compile", _Announcer())


@compiled
def grow_trees(
    codes: Places,
    levels: Floats,
    outcome: Floats,
    weight: Floats,
    row_of_woman: Places,
    trees: int,
    bootstrap: bool,
    tried: int,
    least_split: int,
    least_leaf: int,
    most_depth: int,
    entropy: bool,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """`levels[v, codes[v, r]]` is variable v of distinct row r."""
    variables, distinct = codes.shape
    nodes = np.zeros(2 * distinct, NODE)
    spans = np.zeros((2 * distinct, 3), np.int64)
    mass, tally = np.zeros((distinct, 3)), np.zeros((levels.shape[1], 3))
    rows, spare = np.zeros(distinct, np.uint32), np.zeros(distinct + 1, np.uint32)
    order, drawn = np.arange(variables), np.zeros(distinct, np.int32)
    grown = []
    for _ in range(trees):
        for woman in range(len(row_of_woman)):
            drawn[row_of_woman[int(rng.random() * len(row_of_woman)) if bootstrap else woman]] += 1
        present = 0
        for row in range(distinct):
            mass[row, WOMEN] = drawn[row]
            mass[row, WEIGHT] = drawn[row] * weight[row]
            mass[row, AFFECTED] = mass[row, WEIGHT] * outcome[row]
            rows[present] = row
            present += drawn[row] > 0
            drawn[row] = 0
        spans[0, 1], node, made = present, -1, 1
        while (node := node + 1) < made:
            start, stop, depth = spans[node, 0], spans[node, 1], spans[node, 2]
            members = rows[start:stop]
            women = total = affected = 0.0
            for row in members:
                women += mass[row, WOMEN]
                total += mass[row, WEIGHT]
                affected += mass[row, AFFECTED]
            nodes[node]["left"], nodes[node]["share"], nodes[node]["women"] = 0, affected / total, women
            if women < least_split or depth == most_depth or affected == 0 or affected == total:
                continue
            least, chosen, cut = np.inf, -1, 0
            for turn in range(variables):
                # As in scikit-learn, the search goes on while no variable has offered a split.
                if turn >= tried and chosen >= 0:
                    break
                pick = turn + int(rng.random() * (variables - turn))
                order[turn], order[pick] = order[pick], order[turn]
                v = order[turn]
                held = spare[: _tally_levels(codes[v], members, mass, tally, spare)]
                impurity, below, above = _best_cut(held, tally, women, total, affected, least_leaf, entropy)
                if impurity < least:
                    least, chosen, cut = impurity, v, below
                    nodes[node]["threshold"] = (levels[v, below] + levels[v, above]) / 2
            if chosen < 0:
                continue
            middle = start + _partition(codes[chosen], members, cut, spare)
            nodes[node]["variable"], nodes[node]["left"] = chosen, made
            spans[made, 0], spans[made, 1], spans[made, 2] = start, middle, depth + 1
            spans[made + 1, 0], spans[made + 1, 1], spans[made + 1, 2] = middle, stop, depth + 1
            made += 2
        grown.append(nodes[:made].copy())
    return grown


@compiled
def _tally_levels(code: Places, members: Places, mass: Floats, tally: Floats, held: Places) -> int:
    """Adds up the members by level, and lists the levels that they hold, in order. Returns how many."""
    count, lowest, highest = np.uint32(0), code[members[0]], code[members[0]]
    for row in members:
        level = code[row]
        held[count] = level
        count += np.uint32(tally[level, WOMEN] == 0)
        lowest, highest = min(lowest, level), max(highest, level)
        tally[level, WOMEN] += mass[row, WOMEN]
        tally[level, WEIGHT] += mass[row, WEIGHT]
        tally[level, AFFECTED] += mass[row, AFFECTED]
    if highest - lowest > SORT_COST * count:
        held[:count].sort()
    else:
        place = np.uint32(0)
        for level in range(lowest, highest + np.uint32(1)):
            held[place] = level
            place += np.uint32(tally[level, WOMEN] > 0)
    return int(count)


@compiled
def _best_cut(
    held: Places, tally: Floats, women: float, total: float, affected: float, least_leaf: int, entropy: bool
) -> tuple[float, int, int]:
    """The least impurity that a cut leaves, and the levels either side of it. Empties the tally."""
    least, best = np.inf, 0
    left_women = left_total = left_affected = 0.0
    for place, level in enumerate(held):
        left_women += tally[level, WOMEN]
        left_total += tally[level, WEIGHT]
        left_affected += tally[level, AFFECTED]
        tally[level, WOMEN] = tally[level, WEIGHT] = tally[level, AFFECTED] = 0
        if least_leaf <= left_women <= women - least_leaf:
            impurity = _impurity(left_total, left_affected, entropy)
            impurity += _impurity(total - left_total, affected - left_affected, entropy)
            if impurity < least:
                least, best = impurity, place
    return least, held[best], held[min(best + 1, len(held) - 1)]


@compiled
def _impurity(total: float, affected: float, entropy: bool) -> float:
    share = affected / total
    if not 0 < share < 1:
        return 0.0
    if entropy:
        return -total * (share * np.log(share) + (1 - share) * np.log(1 - share))
    return affected * (1 - share)


@compiled
def _partition(code: Places, members: Places, cut: int, spare: Places) -> int:
    """Moves the members at or under the cut to the front, with no branch to mispredict. Returns how many."""
    left = right = 0
    for row in members:
        members[left] = spare[right] = row
        under = code[row] <= cut
        left += under
        right += 1 - under
    for place in range(right):
        members[left + place] = spare[place]
    return left


@compiled
def add_leaves(nodes: np.ndarray, roots: Ints, X: Floats, as_votes: bool, sums: Floats) -> None:
    """Adds to each row's sum her leaf's share in every tree, or its vote.

    Rows descend a level at a time, so that the processor need not wait for one row's next node.
    """
    at, moving = np.zeros(BLOCK, np.uint32), np.zeros(BLOCK, np.uint32)
    for first in range(0, len(X), BLOCK):
        block, totals = X[first : first + BLOCK], sums[first : first + BLOCK]
        for root in roots:
            tree = nodes[root:]
            for place in range(len(block)):
                at[place], moving[place] = 0, place
            count = len(block) if tree[0]["left"] else 0
            while count:
                still = 0
                for row in moving[:count]:
                    node = tree[at[row]]
                    at[row] = node["left"] + (block[row, node["variable"]] > node["threshold"])
                    moving[still] = row
                    still += tree[at[row]]["left"] > 0
                count = still
            for place in range(len(block)):
                share = tree[at[place]]["share"]
                totals[place] += 1.0 * (share >= 0.5) if as_votes else share
