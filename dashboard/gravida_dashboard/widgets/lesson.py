"""One lesson. All its frames go to the browser at once, so a student's move costs the server nothing."""

from collections.abc import Mapping

import streamlit as st

from gravida.lessons.course import LESSONS, frames_html
from gravida.lessons.lesson import Lesson
from gravida.reporting.style import GUIDE, SIMULATED_MARK, line, places
from gravida_dashboard.assets import asset
from gravida_dashboard.context import context

MODELS = ("logistic", "graph", "graph-labelled")
COLOURS = {name: line(places([name])[0])["color"] for name in MODELS} | {"guide": GUIDE["color"]}
PLAYER = st.components.v2.component(
    "lesson", html=asset("scripts/lesson.html"), css=asset("styles/lesson.css"), js=asset("scripts/lesson.js")
)


def warm_up() -> None:
    """Draws every lesson before a class asks for one."""
    for lesson in LESSONS:
        frames_html(lesson)


def show_lesson(lesson: Lesson, link: Mapping[str, str]) -> None:
    controls = [
        {
            "name": control.name,
            "stops": control.names,
            "labels": [control.label.format(stop) for stop in control.stops],
            "start": control.position({}),
            "position": control.position(link),
        }
        for control in lesson.controls
    ]
    PLAYER(
        key="lesson",
        data={
            "name": lesson.name,
            "question": lesson.question,
            "guess": lesson.guess,
            "revealed": link.get("answer") == "shown",
            "colours": COLOURS,
            "basis": lesson.basis,
            "mark": SIMULATED_MARK,
            "host": next(iter(context().addresses), None),
            "controls": controls,
            "frames": frames_html(lesson),
        },
    )
