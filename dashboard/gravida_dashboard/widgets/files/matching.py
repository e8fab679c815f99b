"""Which column holds what: the questions, and the table in which she can correct it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from gravida.matching import corrections
from gravida.matching.columns import Matching
from gravida.matching.match import Match
from gravida.matching.values import level_name
from gravida.matching.vital_signs import with_sample
from gravida.reading.questions import Answer, Question
from gravida.reading.table import Table
from gravida.variables.known import MEASURES
from gravida_dashboard.state.workspace import widget_value
from gravida_dashboard.widgets.choice import one_or_none
from gravida_dashboard.widgets.files.questions import ask
from gravida_dashboard.widgets.text import plain

Correct = Callable[[Sequence[Answer]], None]
WIDTHS = (5, 5, 3, 6)
MOST_QUESTIONS = 8
MOST_IN_LABEL = 38


def ask_about_columns(table: Table, questions: Sequence[Question], correct: Correct) -> None:
    """Those about vital signs are asked together, and open on the likeliest answer."""
    if questions[0].code not in ("vital_sign", "measure"):
        ask(questions[0], lambda answer: correct([answer]))
        return
    together = [q for q in questions if q.code in ("vital_sign", "measure")][:MOST_QUESTIONS]
    keys = {f"column-question-{question.message}": question for question in together}
    with st.form("column-questions", width=860):
        st.markdown("**Before any woman is scored, check what these columns hold.**")
        for key, question in keys.items():
            words, choice = st.columns([3, 3], vertical_alignment="center")
            is_sign = question.code == "vital_sign"
            words.markdown(plain(with_sample(table, question.column) if is_sign else question.message))
            labels = [answer.label for answer in question.answers]
            choice.selectbox(plain(question.column), labels, key=key, label_visibility="collapsed")

        def confirm() -> None:
            correct([a for key, q in keys.items() for a in q.answers if a.label == widget_value(key)])

        st.form_submit_button("Confirm", type="primary", on_click=confirm)


def show_matching(matching: Matching, known: Iterable[str], correct: Correct, more: bool = False) -> None:
    """`known` are the known variables to list. With `more`, she can add any other."""
    key, known = f"matching-{id(matching)}", list(known)
    added = widget_value(f"{key}-more")
    with st.container(key="matching", gap="xsmall"):
        headings = st.container(key="matching-headings").columns(WIDTHS)
        for place, heading in zip(headings, ("Variable", "Your column", "Unit", "Levels"), strict=True):
            place.markdown(f"**{heading}**")
        for row, match in enumerate(corrections.rows(matching, known)):
            _show_row(match, f"{key}-{row}", correct)
        if added:
            *_, match = (m for m in corrections.rows(matching, [added]) if m.role == "known")
            _show_row(match, f"{key}-{added}", correct)
        if more:
            labels = {name: measure.label for name, measure in MEASURES.items() if name not in known}
            others, add = sorted(labels, key=labels.__getitem__), "Add a variable"
            with st.columns(WIDTHS)[0]:
                one_or_none(
                    add, others, add, labels.__getitem__, key=f"{key}-more", label_visibility="collapsed"
                )


def _show_row(match: Match, key: str, correct: Correct) -> None:
    name, column, unit, levels = st.columns(WIDTHS, vertical_alignment="center")
    name.text(label := corrections.label(match))
    parts = " and ".join(MEASURES[part].in_sentence for part in match.follows_from)
    with column:
        chosen, options = corrections.shown_column(match), corrections.possible_columns(match)
        blank = f"From {parts}" if parts else "No column"
        box = _correcting(f"{key}-column", partial(corrections.choose_column, match), correct)
        one_or_none(plain(f"Column for {label}"), options, blank, chosen=chosen, **box)
    with unit:
        if len(units := corrections.possible_units(match)) > 1:
            stated = match.unit if match.is_readable else None
            box = _correcting(f"{key}-unit", partial(corrections.choose_unit, match), correct)
            one_or_none(plain(f"Unit of {label}"), units, "" if stated else "Unit", chosen=stated, **box)
        elif match.column:
            st.text(match.unit)
    if texts := corrections.levels(match):
        with levels:
            _show_levels(match, texts, key, correct)


def _show_levels(match: Match, texts: dict[str, str], key: str, correct: Correct) -> None:
    named = partial(level_name, match.variable)
    summary = ", ".join(
        text if text.casefold() == named(level).casefold() else f"{text} is {named(level) or 'not read'}"
        for text, level in sorted(texts.items(), key=lambda pair: bool(pair[1]))
    )
    summary = summary if len(summary) <= MOST_IN_LABEL else f"{summary[: MOST_IN_LABEL - 1]}…"
    with st.popover(plain(summary), type="tertiary", key=f"{key}-levels"):
        for text, level in texts.items():
            st.text(f"{text} is")
            levels = match.variable.levels or ("no", "yes")
            box = _correcting(f"{key}-level-{text}", partial(corrections.choose_level, match, text), correct)
            one_or_none(plain(f"{text} is"), levels, "" if level else "Not read", named, level, **box)


def _correcting(key: str, answers: Callable[[Any], list[Answer]], correct: Correct) -> dict[str, Any]:
    """The settings of a box whose choice corrects the matching."""

    def changed() -> None:
        correct(answers(widget_value(key) or None))

    return {"key": key, "on_change": changed, "label_visibility": "collapsed"}
