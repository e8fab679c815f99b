"""The controls by which several pages ask for a choice."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st


def one_or_none(
    label: str,
    options: Sequence[str],
    blank: str,
    shown: Callable[[str], str] = str,
    chosen: str | None = None,
    **settings: Any,
) -> str | None:
    """No answer is an option like the others. In Streamlit's own clearable box, Escape erases the answer.

    With no `blank`, one of the options must stay chosen.
    """
    labels = {option: shown(option) for option in options}
    if blank:
        labels = {"": f"({blank})" if blank in labels.values() else blank, **labels}
    at = list(labels).index(chosen) if chosen in labels else 0
    return st.selectbox(label, labels, at, labels.__getitem__, **settings) or None


def switch(label: str, options: Sequence[str], key: str, **settings: Any) -> str:
    """Buttons in a row, of which one is always pressed. It opens on the first, and keeps her choice."""
    settings |= {"key": key, "persist_state": "session", "label_visibility": "collapsed"}
    return st.segmented_control(label, options, default=options[0], required=True, **settings)
