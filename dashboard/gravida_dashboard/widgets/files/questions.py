"""The reader's questions and suggestions."""

from collections.abc import Callable
from functools import reduce
from typing import NoReturn

import streamlit as st

from gravida.reading.choices import ReadingChoices
from gravida.reading.columns.sums import is_score
from gravida.reading.questions import Answer, Question
from gravida.reading.table import Table
from gravida.wording import listed
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.text import plain

MOST_SUGGESTIONS = 8


def read_again(choices: ReadingChoices) -> NoReturn:
    workspace().read_again(choices)
    st.rerun()


def ask(question: Question, answer_with: Callable[[Answer], None] | None = None) -> None:
    st.warning(plain(question.message))
    answer_with = answer_with or workspace().answer
    if question.code == "column":
        # Too many answers for buttons.
        offered, key = {answer.label: answer for answer in question.answers}, f"pick-{question.message}"

        def pick() -> None:
            if label := widget_value(key):
                answer_with(offered[label])

        st.selectbox("Its column", offered, None, key=key, placeholder="Choose", width=400, on_change=pick)
        return
    with st.container(horizontal=True):
        for answer in question.answers:
            key = f"answer-{question.message}-{answer.label}"
            st.button(plain(answer.label), key=key, on_click=answer_with, args=(answer,))


def choose_sums(table: Table) -> None:
    """For an uploaded file. An example is not read again."""
    space, sums = workspace(), table.choices.sums
    if not space.work.is_own:
        return
    with st.expander("Add up items", expanded=bool(sums)):
        st.caption("Make one predictor from several answers. Yes counts 1, and a gap leaves the sum a gap.")
        for name, items in sums.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{name}: {listed(items)}")
                removal = Answer("Remove", "sums", (), name)
                st.button(
                    "Remove", key=f"sum-{name}", type="tertiary", on_click=space.answer, args=(removal,)
                )
        scores = [v.name for v in table.variables if is_score(v) and v.name not in sums]
        chosen = st.multiselect("Items", scores, select_all=False, wrap=True, key=f"items-{space.edition}")
        name_key = f"name-of-sum-{space.edition}"

        def add() -> None:
            name = widget_value(name_key).strip() or " + ".join(chosen)
            space.answer(Answer("Add up", "sums", tuple(chosen), name))

        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Name of the sum", key=name_key)
            st.button("Add up", disabled=len(chosen) < 2, on_click=add)


def to_confirm(table: Table) -> list[Question]:
    work = workspace().work
    if not (work.columns.outcome and work.is_own):
        return []
    return [question for question in table.suggestions if question.column != work.columns.outcome]


def confirm_known_variables(table: Table) -> None:
    if not (shown := to_confirm(table)[:MOST_SUGGESTIONS]):
        return
    with st.form(f"known-{workspace().edition}"):
        st.markdown(
            "**Are these right?** The guidelines and the clinic form use a column once you confirm it."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            answers = [answer for question in shown if (answer := _suggest(question))]
            confirmed = st.form_submit_button("Confirm", type="primary")
    if confirmed and answers:
        read_again(reduce(ReadingChoices.answer, answers, table.choices))


def _suggest(question: Question) -> Answer | None:
    """Opens on the likeliest measure. Where the column gives no clue, it opens on nothing."""
    likely = question.code == "measure"
    answers = {answer.label: answer for answer in question.answers}
    label = st.selectbox(
        plain(f"{question.column} is" if likely else question.message),
        list(answers),
        index=0 if likely else None,
        placeholder="Choose",
        width=min(340, 70 + 7 * max(map(len, answers))) if likely else 340,
    )
    return answers[label] if label else None
