"""Why is a rare outcome hard to predict? The page's address is all the state it has."""

import streamlit as st

from gravida.lessons.course import LESSONS, lesson_named
from gravida_dashboard.widgets.lesson import show_lesson


def show() -> None:
    st.container(key="lessons-title").title("Lessons", anchor=False)
    current = lesson_named(st.query_params.get("lesson"))
    with st.container(horizontal=True, gap="xsmall", key="lessons"):
        for number, lesson in enumerate(LESSONS, start=1):
            st.button(
                f"{number} *{lesson.title}*",
                type="primary" if lesson is current else "secondary",
                on_click=None if lesson is current else st.query_params.from_dict,
                args=({"lesson": lesson.name},),
            )
    show_lesson(current, st.query_params.to_dict())
