"""Reading and matching a file that is not the cohort: a clinic list, or a second cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gravida.cohorts.cohort import Cohort
from gravida.matching.columns import Matching, about_the_file, match_columns, require_answers
from gravida.progress import Progress
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import Answer, OpenQuestion, Question
from gravida.reading.table import Table, read_table
from gravida.storage.matchings import recall, remember
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.files.questions import ask
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.text import plain


@dataclass(eq=False)
class OtherFile:
    """A file, with the answers given about its columns, today or for an earlier file with its headers."""

    table: Table
    cohort: Cohort | None
    """That of the model which is to score it."""
    layout: Sequence[Answer]
    """Those without which it could not be read."""
    answers: list[Answer] = field(init=False)
    recalled: bool = field(init=False)

    def __post_init__(self) -> None:
        self.answers = recall(self.table, self.cohort)
        self.recalled = bool(self.answers)

    def correct(self, answers: Sequence[Answer]) -> None:
        self.answers += answers
        remember(self.table, self.cohort, self.answers)

    def forget(self) -> None:
        self.answers, self.recalled = [], False
        remember(self.table, self.cohort, [])

    @property
    def own_choices(self) -> ReadingChoices:
        """Without those that it has from the model's file."""
        return reduce(ReadingChoices.answer, [*self.layout, *self.answers], ReadingChoices())

    def matching(self, name: str, outcome: str | None = None) -> tuple[Matching, tuple[Question, ...]]:
        """With the questions that are still open."""

        def match(_: Progress) -> tuple[Matching, tuple[Question, ...]]:
            choices = reduce(ReadingChoices.answer, self.answers, self.table.choices).lenient()
            matching = match_columns(self.table.read_with(choices), self.cohort, outcome)
            return matching, matching.model_questions if outcome else matching.questions

        return workspace().wait_for(f"{name}-matching", (self, *self.answers), "Matching the columns", match)


def choose_file(label: str, cohort: Cohort | None) -> OtherFile | None:
    """The uploaded file, once its sheet and layout are settled."""
    space, bar = workspace(), st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        upload = _upload(label)
    identity = upload and upload.file_id
    layout = space.keep(f"{label}-layout", identity, list[Answer])
    if upload is None:
        space.forget(label, f"{label}-matching", f"{label}-answers")
        return None
    start = cohort.choices.for_another_file() if cohort else ReadingChoices()
    content, choices = upload.getvalue(), reduce(ReadingChoices.answer, layout, start)

    def read(progress: Progress) -> Table:
        table = read_table(content, upload.name, choices, progress)
        require_answers(about_the_file(table))
        return table

    file = None
    with waiting():
        try:
            table = space.wait_for(label, (identity, *layout, repr(start)), "Reading the file", read)
            file = space.keep(f"{label}-answers", (table, cohort), lambda: OtherFile(table, cohort, layout))
        except OpenQuestion as problem:
            ask(problem.question, layout.append)

    def start_again() -> None:
        layout.clear()
        if file:
            file.forget()

    if layout or (file and file.answers):
        bar.button("Change my answers", on_click=start_again, icon=":material/undo:")
    return file


def _upload(label: str) -> UploadedFile | None:
    kept = workspace().other_files

    def keep() -> None:
        """Whatever the uploader holds, which may be nothing."""
        kept[label] = widget_value(label)

    if st.file_uploader(label, key=label, on_change=keep) is None and (earlier := kept.get(label)):
        st.button(f"Remove {plain(earlier.name)}", on_click=keep)
    return kept.get(label)
