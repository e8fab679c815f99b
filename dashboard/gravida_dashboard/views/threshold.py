"""Whom do I flag, and what does that cost in misses and false alarms?"""

import streamlit as st

from gravida.decisions.rules import DEFAULT_RULE
from gravida.reporting.models.evaluation_tables import FLAGGING, flagging_table
from gravida.reporting.models.model_wording import describe_prevalence
from gravida.reporting.style import places
from gravida.reporting.threshold.lookup import Exploration
from gravida.reporting.threshold.pinned import pinned_table
from gravida.reporting.wording import describe_split
from gravida.spec.results import Results
from gravida.validation.comparators import PUBLISHED
from gravida.validation.evaluation import evaluate
from gravida.validation.findings import comparator_findings
from gravida.validation.screeners import Screener, model_screener
from gravida_dashboard.assets import asset
from gravida_dashboard.context import context
from gravida_dashboard.navigation import go_to, link_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.models.comparators import choose_comparators, comparators
from gravida_dashboard.widgets.prerequisites import need_model, offer_last_fitted
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import offer_csv, show_findings, show_table
from gravida_dashboard.widgets.text import plain, show_simulated
from gravida_dashboard.widgets.threshold.explorer import show_explorer
from gravida_dashboard.widgets.threshold.prevalence import choose_prevalence, show_correction, show_rescaling

TERMS = """
- A woman is **flagged** when her risk is at or above the threshold. She is **missed** when she is affected
  but not flagged.
- In the picture, each bar is a share of its own group, so the two halves have the same area however rare the
  outcome is. The axis spans the risks that occur. Type a threshold to go beyond it.
- A **pin** keeps a risk, and shows as a small square on the axis and the ROC curve. After a change of
  model or prevalence it keeps that risk, and its figures are counted again. Pins go into the report.
- The **cost ratio** is how many false alarms you would accept to avoid one miss. A ratio of C puts the
  threshold at 1 in C + 1. It does not refit the model.
- The **threshold shift** is how far the threshold lies below a risk of 50%.
- **Youden's cut** makes sensitivity plus specificity as high as it can be.
- **Net benefit** is the women found, less the false alarms divided by the cost ratio. A model is of use at
  thresholds where its decision curve lies above both flagging all and flagging none. In the table,
  every row is weighed at the present cost ratio, so that the rows can be compared.
- The **expected cost** is the false alarms, plus the misses times the cost ratio. Compare the curves at
  one threshold, where lower is better: each threshold has its own cost ratio.
- A marker has no threshold of risk, so it is on the ROC curve only. A hollow point lies beyond its chart.
- Figures in brackets are **95% intervals**.
- A dash stands for a figure that does not exist, such as the share affected when nobody is flagged.
"""


def show() -> None:
    st.html(f"<style>{asset('styles/threshold_page.css')}</style>")
    st.title("Threshold", anchor=False)
    # In containers, what comes or goes does not move the explorer and so restart it.
    subject, model, explorer = st.container(), st.container(key="threshold-model"), st.container()
    next_steps, space = st.container(), workspace()
    others = _comparators() if space.work.cohort else []
    own = next((c for c in others if c.scale == "risk" and c.name not in PUBLISHED), None)
    fitting = space.fitting and space.fitting.awaited
    if others and not (space.work.chosen or fitting or own):
        with subject:
            _show_as_given(others)
        choose_prevalence()
        return
    with model:
        validated = need_model() if space.work.chosen or fitting or not own else None
    if not (first := model_screener(validated) if validated else own):
        return
    with subject:
        if not validated:
            _introduce(first)
        show_correction()
    with explorer, waiting():
        _explore(first, others)
    if validated:
        with next_steps:
            show_rescaling()
            _offer_next_steps()
    choose_prevalence()
    with st.expander("What these figures mean"):
        st.markdown(TERMS)
        if validated:
            st.caption(
                f"The risks are of women whom the model had not seen, by {describe_split(validated.split)}."
            )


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
        if st.button("Assess a woman at this threshold", type="primary"):
            workspace().send_to_clinic()
            go_to("assess")
        if context().may_use_real_data:
            link_to("report", "Write the report")
            link_to("library", "Save the analysis with this threshold")
            if workspace().work.run.flagging.pinned:
                with waiting():
                    _offer_pinned(workspace().result("results", "Gathering the results"))


def _offer_pinned(results: Results) -> None:
    if (table := pinned_table(results)) is not None:
        offer_csv("Download the pinned thresholds", table, "thresholds", results.cohort.simulated)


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


def _explore(first: Screener, comparators: list[Screener]) -> None:
    work = workspace().work
    models, stated = work.analysis.models if work.analysis else {}, work.stated_prevalence
    prevalence = first.held_out.prevalence if first.fitted else stated

    def explore() -> Exploration:
        names = [*models, *(comparator.name for comparator in comparators)]
        place_of = dict(zip(names, places(names), strict=True))
        rivals = (model_screener(m.at_prevalence(stated)) for name, m in models.items() if name != first.name)
        drawn = [first, *rivals, *(comparator for comparator in comparators if comparator is not first)]
        return Exploration([s.weighted_to(prevalence) for s in drawn], [place_of[s.name] for s in drawn])

    show_explorer((first.held_out, work.analysis, *comparators, prevalence), explore)
