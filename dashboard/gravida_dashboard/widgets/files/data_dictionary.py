"""Adding a REDCap project's data dictionary to its export."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from gravida.errors import InputError
from gravida.reading.choices import DataDictionary
from gravida.reading.redcap.dictionary import read_dictionary
from gravida.reading.redcap.forms import is_redcap_export
from gravida.reading.table import Table
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.files.questions import read_again
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.text import plain


def offers_dictionary_above(table: Table) -> bool:
    """For any other file, the offer is folded away with the layout."""
    return table.choices.dictionary is not None or is_redcap_export(table.cells)


def choose_dictionary(table: Table) -> None:
    choices = table.choices
    if dictionary := choices.dictionary:
        described = sum(dictionary.column(name) is not None for name in table.cells)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                f"{plain(dictionary.name)} describes {described:,} of the {table.cells.shape[1]:,} columns.",
                width="content",
            )
            if st.button("Remove the dictionary", type="tertiary", icon=":material/close:"):
                read_again(replace(choices, dictionary=None))
        return
    key = f"dictionary-{workspace().edition}"

    def uploaded() -> DataDictionary | None:
        if (upload := widget_value(key)) is None:
            return None
        dictionary = read_dictionary(upload.getvalue(), upload.name, choices.encoding)
        dictionary.check(table.cells)
        return dictionary

    def use() -> None:
        # What is wrong with it is shown below.
        with suppress(InputError):
            if dictionary := uploaded():
                workspace().read_again(replace(choices, dictionary=dictionary))

    with st.expander("Add a REDCap data dictionary"):
        st.file_uploader("It gives codes their labels, and marks the identifiers.", key=key, on_change=use)
        with waiting():
            uploaded()
