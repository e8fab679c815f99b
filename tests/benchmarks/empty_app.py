"""The least that Streamlit can show: two pages with a title each, and one box that is echoed."""

import streamlit as st


def echo():
    st.title("Echo")
    st.text(st.text_input("Weight"))


if __name__ == "__main__":
    pages = [st.Page(lambda name=name: st.title(name), title=name, url_path=name) for name in ("One", "Two")]
    st.navigation([*pages, st.Page(echo, title="Echo")]).run()
