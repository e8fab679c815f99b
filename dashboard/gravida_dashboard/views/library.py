"""Which analyses have I kept?"""

from pathlib import Path

import streamlit as st

from gravida.models.catalogue import CATALOGUE
from gravida.reporting.wording import describe_rule, percent
from gravida.storage import library
from gravida.storage.saved.files import open_analysis, to_bytes
from gravida_dashboard.context import context
from gravida_dashboard.navigation import go_to, link_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.clinic.local_model import open_entry
from gravida_dashboard.widgets.prerequisites import need_model, offer_last_fitted
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.widgets.unit.publishing import offer_publishing, publish_if_asked, show_unit_model


def show() -> None:
    st.title("Library", anchor=False)
    who = "anyone who uses your account can open it"
    if context().person:
        who = "no colleague can open it"
        with st.container(), waiting():
            show_unit_model()
        st.header("Your saved analyses", anchor=False)
    st.markdown(
        "A saved analysis holds its cohort's values, without identifiers, so **it is patient data**. "
        f"It is kept {context().where_kept}, where {who}."
    )
    listing = st.container()
    saving, importing = st.columns(2, gap="large")
    for column, offer in ((saving, _offer_saving), (importing, _offer_importing)):
        with column, waiting():
            offer()
    with listing:
        for entry in (entries := library.entries()):
            _show_entry(entry)
        if not entries:
            st.info("Nothing is saved yet.")


def _show_entry(entry: library.Entry) -> None:
    space = workspace()
    about, actions = st.container(border=True).columns([5, 3], vertical_alignment="center")
    about.markdown(f"**{plain(entry.name)}**  \n{plain(_describe(entry.contents))}")
    with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if st.button("Open", key=f"open-{entry.name}"):
            space.opening = entry.name
        offer_publishing(entry)
        content = library.path_of(entry.name).read_bytes
        name = f"{entry.name}{library.SUFFIX}"
        st.download_button("Export", content, name, key=f"export-{entry.name}", on_click="ignore")
        with st.popover("Delete", key=f"deleting-{entry.name}"):
            st.button(
                "Delete it for good", key=f"delete-{entry.name}", on_click=library.delete, args=(entry.name,)
            )
    if space.opening == entry.name and (saved := open_entry(entry)):
        space.take_up(saved)
        go_to("models")
    with waiting():
        publish_if_asked(entry)


def _describe(contents: library.Contents | None) -> str:
    if contents is None:
        return "This file is damaged, or was not saved by this Gravida or an earlier one."
    model = CATALOGUE[contents.kind].label if contents.kind in CATALOGUE else contents.kind
    who = "SIMULATED women" if contents.simulated else "women"
    women = f"{contents.women:,} {who} (counting any with no outcome)"
    flags = f"It flags from a risk of {percent(contents.threshold)}."
    if contents.prevalence:
        flags += f" Its risks are for a prevalence of {percent(contents.prevalence)}."
    among = f", as one of {contents.models} models" if contents.models > 1 else ""
    saved = f"Saved on {contents.saved_on}{among}"
    return f"{contents.outcome}. {model}, from {women}, {contents.events:,} affected. {flags} {saved}."


def _offer_saving() -> None:
    st.header("Save the analysis in hand", anchor=False)
    if workspace().work.chosen is None:
        link_to("models", "Fit a model first")
        offer_last_fitted()
    elif validated := need_model():
        results = workspace().result("results", "Gathering the results")
        with st.form("saving", border=False):
            point = validated.operating_point
            how = f"set for {describe_rule(point.rule)}" if point.cross_fitted else "placed by hand"
            st.markdown(f"It flags from a risk of {percent(point.threshold)}, {how}.")
            st.caption("Every other model, comparator and second cohort is saved with it.")
            name = st.text_input("Name", placeholder="Such as Pre-eclampsia 2024", autocomplete="off")
            if st.form_submit_button("Save, with its threshold", type="primary"):
                library.add(name, to_bytes(results))
                st.success("Saved. It is now offered on Assess and Clinic list, also after a restart.")


def _offer_importing() -> None:
    st.header("Import", anchor=False)
    upload = st.file_uploader("An exported analysis", max_upload_size=1024)
    if upload is None:
        workspace().forget("importing")
        return
    content = upload.getvalue()
    workspace().wait_for(
        "importing", upload.file_id, "Checking the analysis", lambda _: open_analysis(content)
    )
    name = st.text_input("Keep it as", Path(upload.name).stem, autocomplete="off")
    if st.button("Import it"):
        library.add(name, content)
        st.success("Imported.")
