"""Whom does a woman resemble, and how many such women were affected?"""

from functools import partial

import streamlit as st

from gravida.assessment.network import PatientNetwork, network_inputs, patient_network
from gravida.parallel import apart
from gravida.reporting.network.colouring import CHOICES, Colouring, colouring
from gravida.reporting.network.figures import chosen_marks, network_drawing
from gravida.reporting.network.printed import map_figure
from gravida.reporting.network.wording import (
    SMALL,
    Described,
    describe_counted,
    describe_drawn,
    describe_likeness,
    describe_map,
    described,
    named_weights,
    network_verdict,
)
from gravida.reporting.style import line, places
from gravida.reporting.templates import render
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.assets import asset
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.network import show_network
from gravida_dashboard.widgets.network_woman import ask_number, choose_number, offer_new_woman, show_woman
from gravida_dashboard.widgets.prerequisites import choose_model, need_model
from gravida_dashboard.widgets.text import plain, show_simulated

MOST_WEIGHTS = 6
EXPORTS = {"svg": "image/svg+xml", "png": "image/png"}


def show() -> None:
    heading, space = st.container(horizontal=True, vertical_alignment="center"), workspace()
    heading.title("Network", anchor=False, width="content")
    space.wait_for_reading()
    analysis, validated = space.work.analysis, space.work.chosen
    if not (analysis and validated) or (space.fitting and space.fitting.awaited):
        need_model()
        return
    with heading:
        show_simulated(analysis.cohort.simulated)
    inputs = network_inputs(analysis)
    network = space.wait_for(
        "network", inputs, "Placing the women", apart(lambda told: patient_network(*inputs, progress=told))
    )
    st.html(f"<style>{asset('styles/neighbourhoods.css')}</style>")
    each = described(network, validated)
    with st.container(horizontal=True, vertical_alignment="center", key="network-top"):
        st.header(plain(network_verdict(network, validated)), anchor=False)
        with st.container(horizontal=True, width="content", gap="xsmall"):
            colours = _choose_colours(network, validated)
            offer_new_woman(network, validated)
            _offer_export(network, each, colours)
    picture, side = st.container(key="network-body").columns([7, 3])
    with side.container(gap="xsmall"):
        ask_number(network)
        with st.container(gap="xsmall"):
            placed = show_woman(network, validated, each)
        _show_neighbourhoods(network, validated, each)
    with picture:
        drawing = space.keep(
            "network drawing", (network, validated, colours), lambda: network_drawing(network, each, colours)
        )
        show_network(
            drawing,
            f"A map of similar women, in {len(each)} neighbourhoods. The table beside it lists them.",
            f"network-{space.edition}",
            chosen_marks(network, placed, colours) if placed else [],
            on_click=choose_number,
        )
        st.caption(f"{describe_drawn(network)} {describe_map(network)}")
    st.caption("Risks and flags are by this model, from fits that did not know the woman’s own outcome:")
    choose_model()


def _choose_colours(network: PatientNetwork, validated: ValidatedModel) -> Colouring:
    choices = {f"Colour by {choice}": choice for choice in CHOICES}
    predictors = {f"Colour by “{variable.name}”": variable for variable in network.cohort.variables}
    offered = choices | predictors
    chosen = st.selectbox(
        "Colour by",
        offered,
        key="network-colour",
        persist_state="session",
        label_visibility="collapsed",
        width=230,
    )
    return workspace().keep("colouring", (validated, chosen), lambda: colouring(validated, offered[chosen]))


def _offer_export(network: PatientNetwork, each: list[Described], colours: Colouring) -> None:
    def content(form: str, marks: Colouring | None) -> bytes:
        # Matplotlib is slow to load, and most visits export nothing.
        from gravida.reporting.network.export import export_map

        return export_map(map_figure(network, each, marks), form)

    with st.popover("Export"):
        with_marks = st.checkbox("With a mark for each woman", True)
        st.caption(
            "A mark shows one woman’s outcome or value, with no number. "
            "The report’s picture has no marks. A new woman is never exported.",
            width=290,
        )
        with st.container(horizontal=True):
            for form, mime in EXPORTS.items():
                st.download_button(
                    f"Download {form.upper()}",
                    partial(content, form, colours if with_marks else None),
                    f"network.{form}",
                    mime,
                    on_click="ignore",
                )


def _show_neighbourhoods(network: PatientNetwork, validated: ValidatedModel, each: list[Described]) -> None:
    weights, has_small = named_weights(network), any(one.neighbourhood.is_small for one in each)
    st.html(
        render(
            "neighbourhoods.html",
            each=each,
            scale=max(one.share.high for one in each if one.neighbourhood.counted),
            counted=" ".join([describe_counted(network, validated), *([SMALL] if has_small else [])]),
            weights=weights[:MOST_WEIGHTS],
            lesser=len(weights[MOST_WEIGHTS:]),
            likeness=describe_likeness(network),
            colour=line(places(["graph"])[0])["color"],
        )
    )
