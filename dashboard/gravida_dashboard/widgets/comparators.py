"""Choosing what the models are compared with."""

import streamlit as st

from gravida.clinical.screening import possible_matches
from gravida.cohorts.questions import OpenQuestion
from gravida.cohorts.summary import numeric_columns
from gravida.cohorts.table import Table
from gravida.errors import InputError
from gravida.validation.comparators import COMPETING_RISKS, PUBLISHED, Comparators, Direction, OwnColumn
from gravida.validation.contenders import Contender
from gravida_dashboard.navigation import link_to
from gravida_dashboard.widgets.reading import ask, pick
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
    with left.container():
        if published and space.work.upload:
            _match_a_column(table)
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


def _match_a_column(table: Table) -> None:
    """A guideline that is denied some of its factors makes any model look good."""
    space = workspace()
    try:
        possible = space.keep("matches", table, lambda: possible_matches(table))
    except InputError:
        # The comparison itself shows that problem.
        return
    matches = {
        match.column: match.answers for match in possible if match.column != space.work.columns.outcome
    }
    with st.container(horizontal=True):
        label, key = "A column that they missed", f"missed-{space.edition}"
        if column := st.selectbox(label, matches, None, key=key, placeholder="Choose", width=200):
            pick("It holds", matches[column], space.answer, column, width=230)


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
