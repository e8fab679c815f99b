"""The lessons in order, each drawn once for all visitors."""

from functools import cache
from threading import Lock

from gravida.lessons import accuracy, cost, few_events, leakage, spreading, weights
from gravida.lessons.lesson import Lesson
from gravida.reporting.templates import render

LESSONS = tuple(module.LESSON for module in (accuracy, cost, weights, spreading, leakage, few_events))
SEED = 0
# A class that opens a lesson together waits for one computation, and does not start thirty.
_DRAWING = {lesson: Lock() for lesson in LESSONS}


def lesson_named(name: str | None) -> Lesson:
    """Or else the first."""
    return next((lesson for lesson in LESSONS if lesson.name == name), LESSONS[0])


def frames_html(lesson: Lesson) -> tuple[str, ...]:
    """The HTML of each of its frames."""
    with _DRAWING[lesson]:
        return _frames_html(lesson)


@cache
def _frames_html(lesson: Lesson) -> tuple[str, ...]:
    return tuple(render("lesson_frame.html", frame=frame) for frame in lesson.frames(SEED))
