"""Choosing what the models are compared with."""

from collections.abc import Sequence
from functools import reduce

import streamlit as st

from gravida.cohorts.choices import ReadingChoices
from gravida.cohorts.questions import Answer, OpenQuestion
from gravida.cohorts.summary import numeric_columns
from gravida.cohorts.table import Table
from gravida.errors import InputError
from gravida.matching.columns import match_columns
from gravida.validation.comparators import COMPETING_RISKS, PUBLISHED, Comparators, Direction, OwnColumn
from gravida.validation.contenders import Contender
from gravida_dashboard.navigation import link_to
from gravida_dashboard.widgets.matching import show_matching
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.reading import ask
from gravida_dashboard.widgets.text import plain, show_error
from gravida_dashboard.workspace import workspace

DIRECTIONS: dict[Direction, str] = {
    "risk": "is a risk (0 to 1, or in %)",
    "higher": "higher is worse",
    "lower": "lower is worse",
}
FOR_WHAT = "NICE NG3 is for gestational diabetes. The others are for pre-eclampsia."


def choose_comparators() -> None:
    space = workspace()
    if (table := space.work.table) is None:
        st.caption("Comparators need the cohort's file, which a saved analysis does not hold.")
        return
    chosen, columns = space.work.comparators or Comparators(), numeric_columns(table)

    # Two pages show these widgets, so each opens on what the workspace holds.
    def key(name: str) -> str:
        return f"comparator-{name}-{space.edition}"

    left, right = st.columns(2, gap="large")
    published = left.multiselect(
        "Guidelines and published models",
        PUBLISHED,
        chosen.published,
        PUBLISHED.__getitem__,
        key("published"),
        help=FOR_WHAT,
        wrap=True,
    )
    preterm = COMPETING_RISKS in published and left.checkbox(
        "My outcome is preterm pre-eclampsia", chosen.outcome_is_preterm, key("preterm")
    )
    declared = {column.name: column.direction for column in chosen.own if column.name in columns}
    start = [name for name in columns if name in space.undirected and name not in declared]
    names = right.multiselect(
        "Your own risk or marker", columns, [*declared, *start], key=key("own"), select_all=False, wrap=True
    )
    own = []
    for name in names:
        at = list(DIRECTIONS).index(declared[name]) if name in declared else None
        if direction := right.radio(
            plain(name), DIRECTIONS, at, DIRECTIONS.__getitem__, key(f"direction-{name}"), horizontal=True
        ):
            own.append(OwnColumn(name, direction))
    space.undirected = tuple({*names} - {column.name for column in own})
    space.choose_comparators(Comparators(tuple(published), tuple(own), preterm))
    if published and space.work.upload and st.toggle("Match columns", key="match-cohort"):
        _match_columns(table)


def _match_columns(table: Table) -> None:
    """A guideline that is denied some of its factors makes any model look good."""
    space = workspace()

    def correct(answers: Sequence[Answer]) -> None:
        space.read_again(reduce(ReadingChoices.answer, answers, table.choices))

    with waiting():
        matching = space.keep("matches", table, lambda: match_columns(table))
        show_matching(matching, matching.known, correct, more=True)


def comparators() -> list[Contender]:
    """The chosen ones, or none and the reason."""
    try:
        return workspace().comparators()
    except InputError as error:
        st.markdown(
            "**The guidelines and columns that you chose to compare are left out until this is settled.**"
        )
        if not workspace().work.upload:
            show_error(error)
        elif isinstance(error, OpenQuestion):
            ask(error.question)
        else:
            show_error(error)
            link_to("cohort", "Check how the file was read")
        return []
