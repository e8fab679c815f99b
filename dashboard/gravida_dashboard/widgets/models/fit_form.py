"""Which models to fit, and how to fit and test them."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

import streamlit as st

from gravida.models.catalogue import CATALOGUE, MAIN_KINDS, OPENING_KINDS, PAPERS
from gravida.models.preparation import IMPUTATIONS
from gravida.models.recipe import Recipe, recipes_for
from gravida.models.splits import MOST_REPEATS, CentreSplit, CrossValidation, DateSplit, Split
from gravida.spec.spec import Fitting
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.models.larger_model import choose_start
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.widgets.window import scroll_to_top

WEIGHTS = (1, 1.5, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)


def show_fit_form() -> None:
    space = workspace()
    start = space.work.asked or space.work.spec.fitting
    recipes = [recipe for recipe in start.recipes if not recipe.start] or [*map(Recipe, OPENING_KINDS)]
    fitted = [recipe.kind for recipe in recipes]
    chosen = _choose_main_kinds(fitted)
    with st.container(width=520):
        larger = choose_start(next((recipe.start for recipe in start.recipes if recipe.start), None))
    chosen += _choose_other_kinds(fitted)
    # Those that were fitted keep their order.
    kinds = [*dict.fromkeys([*(kind for kind in fitted if kind in chosen), *chosen])]
    with st.expander("How they are fitted"):
        options = _choose_options(kinds, recipes[0])
    with st.expander("How they are tested"):
        split = _choose_split(start.split)
        seed = st.number_input("Seed", 0, 2**31 - 1, start.seed, width=160, **_kept("seed"))
    if st.button("Fit again" if space.work.analysis else "Fit the models", type="primary"):
        space.fit(Fitting(recipes_for(kinds, larger, seed=seed, **options), split, seed))
        st.rerun()
    if space.fitting:
        # Its progress, its problem and its results are all at the top of the page.
        scroll_to_top(space.keep("fit-asked", space.fitting, uuid4))


def _kept(key: str) -> dict[str, Any]:
    """Until other work is opened, or Undo changes the models."""
    return {"key": f"{key}-{workspace().fit_edition}", "persist_state": "session"}


def _choose_main_kinds(start: Sequence[str]) -> list[str]:
    st.markdown("**Models to compare**")
    chosen = []
    with st.container(gap="xsmall"):
        for name in MAIN_KINDS:
            kind = CATALOGUE[name]
            box, about = st.columns([1, 3], vertical_alignment="center", gap="xxsmall")
            chosen += [name] if box.checkbox(kind.label, name in start, **_kept(f"kind-{name}")) else []
            about.caption(plain(kind.summary))
    return chosen


def _choose_other_kinds(start: Sequence[str]) -> list[str]:
    chosen = []
    others = [name for name, kind in CATALOGUE.items() if not (kind.needs_start or name in MAIN_KINDS)]
    with st.expander("More models, by paper", expanded=any(name in others for name in start)):
        for paper in dict.fromkeys(PAPERS[name] for name in others):
            chosen += _choose_from(paper, [name for name in others if PAPERS[name] == paper], start)
    return chosen


def _choose_from(paper: str, offered: Sequence[str], start: Sequence[str]) -> list[str]:
    box, about = st.columns(2, gap="large", vertical_alignment="bottom")
    chosen = box.multiselect(
        paper,
        offered,
        default=[name for name in start if name in offered],
        format_func=lambda name: CATALOGUE[name].label,
        placeholder="Choose its models",
        select_all=False,
        wrap=True,
        **_kept(paper),
    )
    for kind in (CATALOGUE[name] for name in chosen):
        about.caption(plain(f"{kind.label}: {kind.summary}" if kind.installed else kind.how_to_install))
    return chosen


def _choose_options(kinds: list[str], start: Recipe) -> dict[str, Any]:
    left, right = st.columns(2, gap="large")
    weight = left.select_slider(
        "Training weight",
        sorted({*WEIGHTS, start.weight}),
        start.weight,
        format_func="{:,g}".format,
        help="How many unaffected women an affected one counts for while a model learns. It refits the "
        "model, and the risks are calibrated afterwards. To flag more women, move the threshold instead.",
        **_kept("weight"),
    )
    deaf = [CATALOGUE[kind].label for kind in kinds if not CATALOGUE[kind].takes_weight]
    if weight != 1 and deaf:
        left.caption(f"No weight applies to: {plain('; '.join(deaf))}.")
    return {
        "weight": float(weight),
        "imputation": left.selectbox(
            "Fill gaps by",
            list(IMPUTATIONS),
            list(IMPUTATIONS).index(start.imputation),
            format_func=IMPUTATIONS.__getitem__,
            **_kept("imputation"),
        ),
        "select": right.checkbox(
            "Keep only the most useful variables",
            start.select,
            help="Four rankings, pooled, then backward elimination, done again in every fold. It is slow.",
            **_kept("select"),
        ),
        "smote": right.checkbox(
            "Even out affected and unaffected (SMOTE)",
            start.smote,
            help="Invents affected women between real ones, in the training folds only.",
            **_kept("smote"),
        ),
        "discretise": right.checkbox("Cut measurements into bands", start.discretise, **_kept("discretise")),
    }


def _choose_split(start: Split) -> Split:
    cohort = workspace().work.cohort
    assert cohort is not None
    named = {"By date": cohort.dates is not None, "By centre": cohort.centres is not None}
    way = st.radio(
        "Hold women out",
        ["By cross-validation", "By date", "By centre"],
        [CrossValidation, DateSplit, CentreSplit].index(type(start)),
        horizontal=True,
        help="A split by date or by centre needs that column, chosen on the Cohort page.",
        **_kept("split"),
    )
    if not named.get(way, True):
        st.warning(
            "First name that column on the Cohort page, under “Dates, centres and repeat pregnancies”."
        )
    if way == "By centre":
        st.caption("Each centre is held out in turn. Subgroups then shows the results by centre.")
        return CentreSplit()
    with st.container(horizontal=True):
        if way == "By date":
            later = round(100 * (start if isinstance(start, DateSplit) else DateSplit()).later_share)
            share = st.slider(
                "Latest women to test on",
                min(later, 10),
                max(later, 60),
                later,
                5,
                "%d%%",
                width=340,
                **_kept("later"),
            )
            return DateSplit(share / 100)
        usual = start if isinstance(start, CrossValidation) else CrossValidation()
        folds = st.number_input("Folds", 2, max(20, usual.folds), usual.folds, width=160, **_kept("folds"))
        repeats = st.number_input("Repeats", 1, MOST_REPEATS, usual.repeats, width=160, **_kept("repeats"))
        return CrossValidation(folds, repeats)
