"""Whom do I flag, and what does that cost in misses and false alarms?"""

import streamlit as st

from gravida.decisions.rules import DEFAULT_RULE
from gravida.reporting.models.evaluation_tables import FLAGGING, flagging_table
from gravida.reporting.models.model_wording import describe_prevalence
from gravida.reporting.style import places
from gravida.reporting.threshold.lookup import Exploration
from gravida.reporting.threshold.wording import describe_miss
from gravida.reporting.wording import describe_split
from gravida.validation.comparators import PUBLISHED
from gravida.validation.evaluation import evaluate, operating_point
from gravida.validation.findings import comparator_findings
from gravida.validation.screeners import Screener, model_screener
from gravida_dashboard.context import context
from gravida_dashboard.navigation import go_to, link_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.models.comparators import choose_comparators, comparators
from gravida_dashboard.widgets.prerequisites import need_model, offer_last_fitted
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import show_findings, show_table
from gravida_dashboard.widgets.text import plain, show_simulated
from gravida_dashboard.widgets.threshold.prevalence import choose_prevalence, show_correction
from gravida_dashboard.widgets.threshold.slider import show_explorer

TERMS = """
- A woman is **flagged** when her risk is at or above the threshold. She is **missed** when she is affected
  but not flagged.
- The **cost ratio** is how many false alarms you would accept to avoid one miss. A ratio of C puts the
  threshold at 1 in C + 1. It does not refit the model.
- The **threshold shift** is how far the threshold lies below a risk of 50%.
- **Youden's cut** makes sensitivity plus specificity as high as it can be.
- **Net benefit** is the women found, less the false alarms divided by the cost ratio. A model is of use at
  thresholds where its decision curve lies above both flagging all and flagging none.
- The **expected cost** is the false alarms, plus the misses times the cost ratio. Compare the curves at
  one threshold, where lower is better: each threshold has its own cost ratio.
- A marker has no threshold of risk, so it is on the ROC curve only. A hollow point lies beyond its chart.
- Figures in brackets are **95% intervals**.
- A dash stands for a figure that does not exist, such as the share affected when nobody is flagged.
"""


def show() -> None:
    heading = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    heading.title("Threshold", anchor=False, width="content")
    # In containers, what comes or goes does not move the explorer and so restart it.
    subject, explorer, space = st.container(), st.container(), workspace()
    others = _comparators() if space.work.cohort else []
    own = next((c for c in others if c.scale == "risk" and c.name not in PUBLISHED), None)
    fitting = space.fitting and space.fitting.awaited
    if others and not (space.work.chosen or fitting or own):
        with subject:
            _show_as_given(others)
        choose_prevalence()
        return
    with subject:
        validated = need_model() if space.work.chosen or fitting or not own else None
        if own and not validated:
            _introduce(own)
    if validated:
        exploration = _exploration(model_screener(validated), others, validated.held_out.prevalence)
        point = validated.operating_point
    elif own:
        exploration = _exploration(own, others, space.work.stated_prevalence)
        point = operating_point(exploration.screeners[0], space.work.rule or DEFAULT_RULE)
    else:
        return
    with heading:
        show_correction()
    with explorer, waiting():
        show_explorer(exploration, point)
        if miss := describe_miss(point):
            st.warning(miss)
    choose_prevalence()
    with st.expander("What these figures mean"):
        st.markdown(TERMS)
        if validated:
            st.caption(
                f"The risks are of women whom the model had not seen, by {describe_split(validated.split)}."
            )
    if validated:
        _offer_next_steps()


def _show_as_given(others: list[Screener]) -> None:
    """Guidelines and markers have no threshold of risk to move."""
    space = workspace()
    rule, prevalence = space.work.rule or DEFAULT_RULE, space.work.stated_prevalence
    assert space.work.cohort is not None
    show_simulated(space.work.cohort.simulated)
    st.markdown("## No model is fitted. This is whom your comparators flag.", anchors=False)
    show_findings(comparator_findings(others))
    with waiting():
        table = space.wait_for(
            "as given",
            (*others, rule, prevalence),
            "Counting who is flagged",
            lambda _: flagging_table({c: evaluate(c.weighted_to(prevalence), rule) for c in others}, None),
        )
        show_table(table)
        st.caption(f"{FLAGGING} {describe_prevalence(prevalence)}")
    link_to("models", "To move a threshold, fit a model or add a column of risks")
    offer_last_fitted()


def _offer_next_steps() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Assess a woman at this threshold"):
            workspace().send_to_clinic()
            go_to("assess")
        if context().may_use_real_data:
            link_to("report", "Write the report")
            link_to("library", "Save the analysis with this threshold")


def _comparators() -> list[Screener]:
    problems = st.container()
    with st.expander("Compare with a guideline, or your own risk or marker"):
        choose_comparators()
        with problems:
            chosen = comparators()
        for screener in chosen:
            if screener.note:
                st.caption(f"**{plain(screener.label)}.** {plain(screener.note)}")
    return chosen


def _introduce(own: Screener) -> None:
    space = workspace()
    assert space.work.cohort is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        outcome = plain(space.work.cohort.outcome_title)
        st.caption(
            f"Your column **{plain(own.label)}**, with no model fitted. Outcome: {outcome}", width="content"
        )
        show_simulated(space.work.cohort.simulated)


def _exploration(first: Screener, others: list[Screener], prevalence: float | None) -> Exploration:
    space = workspace()
    kinds = list(space.work.analysis.models) if space.work.analysis else []
    names = [*kinds, *(other.name for other in others)]
    place_of = dict(zip(names, places(names), strict=True))
    drawn = {screener: place_of[screener.name] for screener in (first, *others)}
    return space.keep(
        "exploration",
        (first.held_out, *others, prevalence),
        lambda: Exploration([screener.weighted_to(prevalence) for screener in drawn], [*drawn.values()]),
    )
