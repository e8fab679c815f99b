import gc
import weakref

import pytest
from streamlit.runtime.state.session_state import SessionState
from streamlit.testing.v1 import AppTest

from gravida_dashboard.serving import patches


def one_cohort_after_another():
    import streamlit as st

    class Cohort:
        pass

    st.session_state["cohort"] = cohort = Cohort()
    st.session_state["turn"] = turn = st.session_state.get("turn", 0) + 1
    st.button("Use it", key=f"use-{turn}", on_click=print, args=(cohort,))
    if not 2 < turn < 6:
        st.text_input("Weight", key="weight", persist_state="session")


@pytest.mark.parametrize("patched", [True, False])
def test_a_widget_that_is_gone_frees_what_it_held_and_a_kept_value_stays(monkeypatch, patched):
    if patched:
        monkeypatch.setattr(SessionState, "_remove_stale_widgets", patches._forget_stale_widgets)
    app = AppTest.from_function(one_cohort_after_another).run()
    first = weakref.ref(app.session_state["cohort"])
    app.text_input("weight").set_value("70")
    for _ in range(5):
        app.run()
    gc.collect()
    # Once Streamlit frees it unpatched, the patch can go.
    assert (first() is None) == patched
    assert app.text_input("weight").value == "70"
