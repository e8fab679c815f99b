"""The reader's questions and suggestions."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import reduce
from typing import Literal

import streamlit as st

from gravida.cohorts.choices import ReadingChoices
from gravida.cohorts.questions import Answer, Question, listed
from gravida.cohorts.reading.sums import is_score
from gravida.cohorts.table import Table
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.workspace import workspace

MOST_SUGGESTIONS = 6


def reading() -> AbstractContextManager[None]:
    """Shows only if the work inside it takes long enough to notice."""
    return st.spinner("Reading the file", show_time=True)


def read_again(choices: ReadingChoices) -> None:
    with reading():
        workspace().read_again(choices)


def _answer(answer: Answer) -> None:
    with reading():
        workspace().answer(answer)


def ask(question: Question, answer_with: Callable[[Answer], None] | None = None) -> None:
    st.warning(plain(question.message))
    with st.container(horizontal=True):
        for answer in question.answers:
            key = f"answer-{question.message}-{answer.label}"
            st.button(plain(answer.label), key=key, on_click=answer_with or _answer, args=(answer,))


def choose_sums(table: Table) -> None:
    """For an uploaded file. An example is not read again."""
    space, sums = workspace(), table.choices.sums
    if space.work.upload is None:
        return
    with st.expander("Add up items", expanded=bool(sums)):
        st.caption("Make one predictor from several answers. Yes counts 1, and a gap leaves the sum a gap.")
        for name, items in sums.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{name}: {listed(items)}")
                removal = Answer("Remove", "sums", (), name)
                st.button("Remove", key=f"sum-{name}", type="tertiary", on_click=_answer, args=(removal,))
        scores = [v.name for v in table.variables if is_score(v) and v.name not in sums]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Name of the sum", key=f"name-of-sum-{space.edition}", width=220)
            chosen = st.multiselect(
                "Items", scores, select_all=False, wrap=True, key=f"items-{space.edition}"
            )
            if st.button("Add up", disabled=len(chosen) < 2):
                _answer(Answer("Add up", "sums", tuple(chosen), name.strip() or " + ".join(chosen)))
                st.rerun()


def confirm_known_variables(table: Table) -> None:
    work = workspace().work
    shown = [q for q in table.suggestions if q.column != work.columns.outcome][:MOST_SUGGESTIONS]
    if not shown or work.upload is None:
        return

    def offer(label: str, key: str, *answers: Answer, quiet: bool = False) -> None:
        choices = reduce(ReadingChoices.answer, answers, table.choices)
        kind: Literal["tertiary", "secondary"] = "tertiary" if quiet else "secondary"
        st.button(plain(label), key=f"confirm-{key}", type=kind, on_click=read_again, args=(choices,))

    with st.container(border=True, gap="xsmall"):
        st.markdown(
            "**What are these columns?** The guidelines and the clinic form use only those you confirm."
        )
        for question in shown:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(question.column if question.code == "measure" else question.message, width=190)
                for answer in question.answers:
                    offer(answer.label, f"{question.column}-{answer.label}", answer, quiet=answer.value == "")
        likeliest = [question.answers[0] for question in shown if question.code == "measure"]
        if len(likeliest) == len(shown) > 1:
            offer("Confirm the first answer for each", "all", *likeliest)
