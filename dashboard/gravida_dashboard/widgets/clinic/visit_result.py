"""A visit's result: on screen, for counselling and for the record."""

from collections.abc import Sequence

import streamlit as st

from gravida.assessment.network import surroundings
from gravida.assessment.visit import LocalResult
from gravida.clinical.alerts import Alert
from gravida.reporting.clinic.visit_wording import VisitWords
from gravida.reporting.network.figures import surroundings_drawing
from gravida.reporting.network.wording import describe_similar, women_table
from gravida.reporting.templates import render
from gravida_dashboard.assets import asset
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.network import show_network
from gravida_dashboard.widgets.results import show_table
from gravida_dashboard.widgets.window import scroll_to_top

PRINT = st.components.v2.component(
    "print",
    html='<button type="button">Print</button>\n<iframe title="Her page, for printing"></iframe>',
    css=asset("styles/print.css"),
    js=asset("scripts/print.js"),
)


def offer_print(words: VisitWords) -> None:
    PRINT(data=render("visit_page.html", words=words), width="content", key="print")


def show_alerts(alerts: Sequence[Alert]) -> None:
    if alerts:
        markup = render("alerts.html", alerts=alerts)
        st.html(f'<style>{asset("styles/visit.css")}</style><div class="visit">{markup}</div>')


def show_result(words: VisitWords, local: LocalResult | None) -> None:
    st.html(f"<style>{asset('styles/visit.css')}</style>")
    st.html(f'<p class="only-in-print">Name and number: {"_" * 40}<br>{words.stamp}</p>')
    st.html(render("visit.html", words=words))
    with st.expander("Note for her record"):
        st.code(render("visit_note.txt", words=words), language=None, wrap_lines=True)
    if risks := [card for card in (*words.risks, words.local) if card and card.risk is not None]:
        with st.expander("For counselling: 1,000 women like her"):
            for column, card in zip(st.columns(max(2, len(risks)), gap="large"), risks, strict=False):
                column.html(render("icons.html", card=card))
    if local and local.similar:
        with st.container(key="similar"):
            st.header("Her place among the most similar women", anchor=False)
            around = surroundings(local.validated.model, local.assessment.values)
            description = describe_similar(around.similar)
            show_network(surroundings_drawing(around), description, "her-place", explorable=False)
            if st.toggle("Show their records", key=workspace().form.key("records")):
                show_table(women_table(local.validated, local.similar.positions))
    # On a phone the button is far down the form, and the alerts would open above the screen.
    scroll_to_top()
