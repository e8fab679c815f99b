"""Reading a file that is not the cohort: a clinic list, or a second cohort."""

from collections.abc import Callable, Hashable
from functools import reduce
from typing import TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gravida.cohorts.choices import ReadingChoices
from gravida.cohorts.questions import Answer, OpenQuestion
from gravida.cohorts.table import Table, read_table
from gravida.progress import Progress, stage
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.reading import ask
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.workspace import widget_value, workspace

Result = TypeVar("Result")


def _choose_file(label: str) -> UploadedFile | None:
    kept = workspace().other_files

    def keep() -> None:
        """Whatever the uploader holds, which may be nothing."""
        kept[label] = widget_value(label)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if st.file_uploader(label, key=label, on_change=keep) is None and (earlier := kept.get(label)):
            st.button(f"Remove {plain(earlier.name)}", on_click=keep)
        if answers := answers_about(label):
            st.button("Change my answers", on_click=answers.clear, icon=":material/undo:")
    return kept.get(label)


def answers_about(label: str) -> list[Answer]:
    """Those given so far about this uploader's file. One that is appended is used on the next run."""
    upload = workspace().other_files.get(label)
    return workspace().keep(f"answers-{label}", upload and upload.file_id, list[Answer])


def use_file(
    label: str, choices: ReadingChoices, inputs: Hashable, use: Callable[[Table], Result]
) -> Result | None:
    """What `use` makes of the uploaded file, once the reader's questions are answered."""
    space, upload = workspace(), _choose_file(label)
    identity = upload and upload.file_id
    answers = answers_about(label)
    if upload is None:
        space.job(label, None)
        return None
    content, name, answered = upload.getvalue(), upload.name, reduce(ReadingChoices.answer, answers, choices)

    def read(progress: Progress) -> Result:
        return use(read_table(content, name, answered, stage(progress, 0, 0.7)))

    with waiting():
        try:
            return space.wait_for(label, (identity, *answers, inputs), "Reading the file", read)
        except OpenQuestion as problem:
            ask(problem.question, answers.append)
    return None
