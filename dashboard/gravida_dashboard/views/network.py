"""Who resembles whom, and where do the cases sit?"""

import streamlit as st

from gravida.assessment.network import LINKS, PatientNetwork, patient_network
from gravida.assessment.similar import NEIGHBOURS
from gravida.reporting.network.figures import network_drawing
from gravida.reporting.network.wording import (
    describe_drawn,
    describe_marks,
    describe_similar,
    network_verdict,
    women_table,
)
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.assets import asset
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.choice import switch
from gravida_dashboard.widgets.network import show_network
from gravida_dashboard.widgets.prerequisites import need_model
from gravida_dashboard.widgets.results import show_table

MARKS = ("Flagged", "Training or test")
METHOD = (
    f"Neighbours are the {NEIGHBOURS} nearest women with a known outcome, by Euclidean distance between "
    "standardised predictors. “Clearly” means beyond 97.5% of random shuffles of the outcomes."
)


def show() -> None:
    st.title("Network", anchor=False)
    if not (validated := need_model()):
        return
    space, cohort = workspace(), validated.model.cohort
    network = space.wait_for(
        "network", cohort, "Placing the women", lambda told: patient_network(cohort, progress=told)
    )
    st.markdown(f"## {network_verdict(network)}", anchors=False, help=METHOD)
    picture, details = st.columns([4, 3], gap="medium")
    key = f"network-{space.edition}-{space.model_edition}"
    with details:
        node = _choose_woman(network, key)
        if node is None:
            st.caption(
                "Each mark is a woman, and similar women sit together. The axes and the width of a gap mean "
                "nothing. Drag to move; zoom with the buttons, or with Ctrl and the wheel."
            )
        else:
            _show_woman(network, validated, node)
    with picture:
        _show_picture(network, validated, node, key)


def _choose_woman(network: PatientNetwork, key: str) -> int | None:
    """By a click or from the list, whichever came last: each click starts the list afresh."""
    click = (widget_value(key) or {}).get("click") or {}
    nodes = network.row_numbers.argsort().tolist()
    return st.selectbox(
        "Woman, by her number",
        nodes,
        index=nodes.index(click["node"]) if click else None,
        format_func=network.names.__getitem__,
        placeholder="Click a woman, or type her number",
        key=f"{key}-woman-{click.get('time')}",
        label_visibility="collapsed",
    )


def _show_woman(network: PatientNetwork, validated: ValidatedModel, node: int) -> None:
    similar = network.similar_to(node)
    table = women_table(validated, network.positions[[node, *network.neighbours[node]]])
    st.markdown(describe_similar(similar))
    st.caption(f"{network.names[node]}, beside her {LINKS} strongest links:")
    with st.container(key="neighbours"):
        st.html(f"<style>{asset('styles/neighbours.css')}</style>")
        show_table(table.iloc[:, : LINKS + 2])
    with st.popover(f"All {len(similar.positions)}, side by side"):
        show_table(table)


def _show_picture(network: PatientNetwork, validated: ValidatedModel, node: int | None, key: str) -> None:
    with st.container(horizontal=True):
        colour = switch("Colour by", ("Outcome", "Risk"), "network-colour")
        marks = st.pills(
            "Mark",
            MARKS,
            selection_mode="multi",
            default=MARKS[:1],
            key="network-marks",
            persist_state="session",
            label_visibility="collapsed",
        )
    by_risk, flagged, test = colour == "Risk", MARKS[0] in marks, MARKS[1] in marks
    drawing = workspace().keep(
        "network drawing",
        (validated, by_risk, flagged, test),
        lambda: network_drawing(network, validated, by_risk=by_risk, mark_flagged=flagged, mark_test=test),
    )
    chosen = [] if node is None else [node, *network.neighbours[node, :LINKS].tolist()]
    show_network(drawing, f"Network of similar women. {describe_drawn(network)}", key, chosen)
    st.caption(f"{describe_drawn(network)} {describe_marks(validated, test)}")
