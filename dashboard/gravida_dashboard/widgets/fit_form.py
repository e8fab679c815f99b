"""Which models to fit, and how to test them."""

import streamlit as st

from gravida.models.catalogue import CATALOGUE, DEFAULT_KINDS
from gravida.models.recipe import Recipe
from gravida.models.splits import MAX_REPEATS, CrossValidation, DateSplit, Split
from gravida_dashboard.workspace import workspace


def show_fit_form() -> None:
    space = workspace()
    with st.container(border=True):
        kinds = st.multiselect(
            "Models to compare",
            list(CATALOGUE),
            default=DEFAULT_KINDS,
            format_func=lambda kind: CATALOGUE[kind].label,
            help="\n\n".join(f"**{kind.label}.** {kind.summary}" for kind in CATALOGUE.values()),
            key="kinds",
            persist_state="session",
        )
        with st.expander("How they are tested"):
            split = _choose_split()
            seed = st.number_input("Seed", 0, 2**31 - 1, 0, key="seed", persist_state="session", width=160)
        if st.button("Fit again" if space.work.analysis else "Fit the models", type="primary"):
            space.fit([Recipe(kind, seed) for kind in kinds], split, seed)
            st.rerun()


def _choose_split() -> Split:
    way = st.radio(
        "Hold women out",
        ["By cross-validation", "By date"],
        horizontal=True,
        help="A split by date needs a date or year column, chosen on the Cohort page.",
        key="split",
        persist_state="session",
    )
    with st.container(horizontal=True):
        if way == "By date":
            share = st.slider(
                "Latest women to test on",
                10,
                60,
                30,
                5,
                "%d%%",
                key="later",
                persist_state="session",
                width=340,
            )
            return DateSplit(share / 100)
        folds = st.number_input("Folds", 2, 20, 5, key="folds", persist_state="session", width=160)
        repeats = st.number_input(
            "Repeats", 1, MAX_REPEATS, 3, key="repeats", persist_state="session", width=160
        )
        return CrossValidation(folds, repeats)
