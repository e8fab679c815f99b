"""The least that Streamlit can show: two pages with a title each."""

import streamlit as st

if __name__ == "__main__":
    pages = [st.Page(lambda name=name: st.title(name), title=name, url_path=name) for name in ("One", "Two")]
    st.navigation(pages).run()
