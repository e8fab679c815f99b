"""The little that pages ask of the browser's window."""

import streamlit as st

from gravida_dashboard.assets import asset


def scroll_to_top(occasion: object = "") -> None:
    """Once, and again only for another occasion."""
    _run(f"document.querySelector('[data-testid=stMain]').scrollTo(0, 0) /* {occasion} */")


def put_cursor_in(key: str) -> None:
    """Unless she is already in another box."""
    box = f"document.querySelector('.st-key-{key} input')"
    _run(f"if (!document.activeElement.matches('input')) {box}?.focus()")


def mend_controls() -> None:
    _run(asset("scripts/controls.js"))


def _run(script: str) -> None:
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
