"""Showing text that may be the user's own."""

import re

import streamlit as st

from gravida.errors import InputError

WORD_JOINER = "\u2060"
# Only where a mark has a meaning, because a screen reader speaks a label with its backslashes.
MARKS = re.compile(r"[#$&*+<=>@\[\\\]^_`{|}~]|:(?!\s)|(?<!\w)-|-(?!\w)|(?<=www)\.", re.IGNORECASE)
LIST_NUMBER = re.compile(r"^(?=\d+[.)]( |$))")


def plain(text: str) -> str:
    """For any label that reads Markdown. A backslash alone does not stop links, emoji codes or arrows."""
    escaped = MARKS.sub(lambda mark: f"{WORD_JOINER}\\{mark[0]}{WORD_JOINER}", " ".join(text.split()))
    return LIST_NUMBER.sub(WORD_JOINER, escaped)


def show_error(error: InputError) -> None:
    st.error(plain(str(error)))


def show_simulated(simulated: bool) -> None:
    if simulated:
        st.badge("Simulated data: not for care", color="orange")
