"""Choosing what the models are compared with."""

from collections.abc import Sequence
from functools import reduce

import streamlit as st

from gravida.errors import InputError
from gravida.matching.columns import match_columns
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import Answer, OpenQuestion
from gravida.reading.summary import numeric_columns
from gravida.reading.table import Table
from gravida.validation.comparators import OF_PRETERM, PUBLISHED, Comparators, Direction, OwnColumn
from gravida.validation.screeners import Screener
from gravida_dashboard.navigation import link_to
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.files.matching import show_matching
from gravida_dashboard.widgets.files.questions import ask
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.text import plain, show_error

DIRECTIONS: dict[Direction, str] = {
    "risk": "is a risk (0 to 1, or in %)",
    "higher": "higher is worse",
    "lower": "lower is worse",
}
FOR_WHAT = (
    "NICE NG3 is for gestational diabetes. The other guidelines, and competing risks, are for pre-eclampsia."
)


def choose_comparators() -> None:
    space = workspace()
    if (table := space.work.table) is None:
        st.caption("To change the comparators, upload the cohort's file again.")
        return
    chosen, columns = space.work.run.applied.comparators, numeric_columns(table)
    declared = {table.variable(column.name).name: column.direction for column in chosen.own}

    # Two pages show these widgets, so each opens on what the spec holds.
    def key(name: str) -> str:
        return f"comparator-{name}-{space.edition}"

    def choose() -> None:
        published, names = tuple(widget_value(key("published"))), widget_value(key("own"))
        own = [OwnColumn(name, way) for name in names if (way := widget_value(key(f"direction-{name}")))]
        space.undirected = tuple({*names} - {column.name for column in own})
        waiting = (column for column in space.work.spec.comparators.own if column not in chosen.own)
        preterm = bool(OF_PRETERM & {*published}) and bool(widget_value(key("preterm")))
        space.choose(comparators=Comparators(published, (*own, *waiting), preterm))

    left, right = st.columns(2, gap="large")
    published = left.multiselect(
        "Guidelines and published models",
        PUBLISHED,
        chosen.published,
        PUBLISHED.__getitem__,
        key("published"),
        FOR_WHAT,
        choose,
        wrap=True,
    )
    if OF_PRETERM & {*published}:
        left.checkbox(
            "My outcome is preterm pre-eclampsia", chosen.outcome_is_preterm, key("preterm"), on_change=choose
        )
    start = list(dict.fromkeys([*declared, *(name for name in columns if name in space.undirected)]))
    offered = list(dict.fromkeys([*columns, *declared]))
    for name in right.multiselect(
        "Your own risk or marker",
        offered,
        start,
        key=key("own"),
        on_change=choose,
        select_all=False,
        wrap=True,
    ):
        at = list(DIRECTIONS).index(declared[name]) if name in declared else None
        right.radio(
            plain(name),
            DIRECTIONS,
            at,
            DIRECTIONS.__getitem__,
            key(f"direction-{name}"),
            on_change=choose,
            horizontal=True,
        )
    if published and space.work.is_own and st.toggle("Match columns", key="match-cohort"):
        _match_columns(table)


def _match_columns(table: Table) -> None:
    """A guideline that is denied some of its factors makes any model look good."""
    space = workspace()

    def correct(answers: Sequence[Answer]) -> None:
        space.read_again(reduce(ReadingChoices.answer, answers, table.choices))

    with waiting():
        matching = space.keep("matches", table, lambda: match_columns(table))
        show_matching(matching, matching.known, correct, more=True)


def comparators() -> list[Screener]:
    """The chosen ones, or none and the reason."""
    try:
        return list(workspace().result("comparators", "Scoring the comparators"))
    except InputError as error:
        st.markdown(
            "**The guidelines and columns that you chose to compare are left out until this is settled.**"
        )
        if not workspace().work.is_own:
            show_error(error)
        elif isinstance(error, OpenQuestion):
            ask(error.question)
        else:
            show_error(error)
            link_to("cohort", "Check how the file was read")
        return []
