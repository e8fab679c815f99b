"""What is this woman's risk?"""

import streamlit as st

from gravida.assessment.scoring import Assessment, assess
from gravida.assessment.similar import similar_women
from gravida.cohorts.variables import Variable
from gravida.reporting.network_wording import describe_similar
from gravida.reporting.wording import one_in, percent
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.widgets.needs import need_model
from gravida_dashboard.widgets.network import show_her_place
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.workspace import workspace


def show() -> None:
    st.title("Assess")
    if not (validated := need_model()):
        return
    form, result = st.columns(2, gap="large")
    with form:
        fields = st.container(horizontal=True)
        with fields:
            answers = {variable.name: _ask(variable) for variable in validated.model.cohort.variables}
        asked = st.button("Estimate her risk", type="primary")
    # A result is kept only for the very values that it was asked for.
    inputs = (validated, tuple(answers.items()))
    pending = workspace().keep("assessment", inputs, list[Assessment])
    if asked:
        pending[:] = [assess(validated, answers)]
    with result:
        if pending:
            _show_result(validated, pending[0])
        else:
            st.caption("Enter her values, and leave blank what is not known.")


def _ask(variable: Variable) -> str | None:
    label, key = plain(variable.name), f"her-{workspace().edition}-{variable.name}"
    if variable.kind == "number":
        return st.text_input(label, key=key, live=True, autocomplete="off", width=220)
    options = variable.levels if variable.kind == "category" else ("no", "yes")
    return st.selectbox(label, options, index=None, placeholder="unknown", key=key, width=220)


def _show_result(validated: ValidatedModel, assessment: Assessment) -> None:
    if assessment.risk is None:
        st.warning(plain(assessment.note))
        return
    outcome, threshold = validated.model.cohort.outcome_name, validated.operating_point.threshold
    st.metric(f"Her risk: {plain(outcome)}", f"{percent(assessment.risk)}, or {one_in(assessment.risk)}")
    st.markdown(
        f"**{'Flagged' if assessment.flagged else 'Not flagged'}** at the threshold of "
        f"{percent(threshold)} ({one_in(threshold)}). {plain(assessment.note)}"
    )
    st.markdown(describe_similar(similar_women(validated.model, assessment.values)))
    show_her_place(validated, assessment.values, key="her-place")
