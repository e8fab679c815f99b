"""`gravida` on the mock network, with a Start page that fails in every way, quoting a patient."""

import sys
import warnings
from threading import Thread

import streamlit as st
from mock_network import mock_the_network

from gravida_cli.main import main
from gravida_dashboard.state.jobs import Job
from gravida_dashboard.views import start

PATIENT = "Patient-4711"
FILLER = b"0" * 2**20


def fail(*_):
    raise ValueError(PATIENT)


@st.fragment
def fragment():
    if st.button("In a fragment"):
        fail()


def show():
    st.title("Faults")
    st.button("In a callback", on_click=fail)
    st.button("In a job", on_click=Job, args=("Failing", fail))
    st.button("In a thread", on_click=lambda: Thread(target=fail).start())
    st.button("In a warning", on_click=warnings.warn, args=(PATIENT,))
    st.download_button("In a download", fail, on_click="ignore")
    fragment()
    cell = st.text_input("One cell", "1").encode()
    st.download_button("A large file", lambda: FILLER + cell + 2 * FILLER, "list.csv", on_click="ignore")
    if st.button("In the page"):
        fail()


if __name__ == "__main__":
    mock_the_network()
    start.show = show
    sys.exit(main())
