"""A select box that may be left unanswered."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

NO_ANSWER = ""


def one_or_none(
    label: str, options: Sequence[str], blank: str, shown: Callable[[str], str] = str, **settings: Any
) -> str | None:
    """No answer is an option like the others. In Streamlit's own clearable box, Escape erases the answer."""
    labels = {option: shown(option) for option in options}
    labels = {NO_ANSWER: f"({blank})" if blank in labels.values() else blank, **labels}
    return st.selectbox(label, labels, format_func=labels.__getitem__, **settings) or None
