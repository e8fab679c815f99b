"""What goes in my paper?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from gravida.reading.csv_export import to_csv
from gravida.reading.summary import usable_columns
from gravida.reporting.report.document import Report, write_report
from gravida.reporting.report.predictions import predictions_csv
from gravida.spec.command_line import command_line
from gravida.spec.results import Results
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.models.comparators import comparators
from gravida_dashboard.widgets.models.second_cohort import external_test
from gravida_dashboard.widgets.prerequisites import need_model
from gravida_dashboard.widgets.text import plain

EXAMPLE_FILE = "example.csv"
WRITING = "Writing the report"


def show() -> None:
    st.title("Report", anchor=False)
    with st.container():
        chosen = need_model()
    if chosen is None:
        return
    space, downloads = workspace(), st.container()
    _choose_subgroups()
    # Each says why, if it is left out of the report.
    comparators()
    external_test()
    results: Results = space.result("results", WRITING)
    report = space.wait_for("report", results, WRITING, partial(write_report, results, _command(results)))
    with downloads:
        _offer_files(report, results)
    st.iframe(report.html, height=900)


def _choose_subgroups() -> None:
    space = workspace()
    if (table := space.work.table) is None:
        return
    present = space.work.run.applied.subgroups
    chosen, key = [table.variable(name).name for name in present], f"report-subgroups-{space.edition}"
    waiting = [name for name in space.work.spec.subgroups if name not in present]
    columns = [name for name in usable_columns(table) if name != space.work.columns.outcome]
    st.multiselect(
        "Also give results by",
        list(dict.fromkeys([*columns, *chosen])),
        chosen,
        key=key,
        on_change=lambda: space.choose(subgroups=(*widget_value(key), *waiting)),
        select_all=False,
        wrap=True,
    )
    for name in chosen:
        for question in table.columns[name].questions[:1]:
            st.warning(
                f"{plain(name)} is left out until this is settled on Cohort. {plain(question.message)}"
            )


def _command(results: Results) -> str:
    spec = results.spec
    if workspace().work.example and spec.source:
        spec = replace(spec, source=replace(spec.source, name=EXAMPLE_FILE))
    return command_line(spec)


def _offer_files(report: Report, results: Results) -> None:
    offer = partial(st.download_button, on_click="ignore")
    with st.container(horizontal=True):
        offer("Download the report", lambda: report.html, "report.html", "text/html", type="primary")
        offer("Figures (SVG)", lambda: report.figures, "figures.zip")
        offer("Tables (xlsx)", lambda: report.tables, "tables.xlsx")
        offer("Held-out predictions (patient data)", lambda: predictions_csv(results), "predictions.csv")
        if workspace().work.example and (table := results.table) is not None:
            offer("The example's file", lambda: to_csv(table.cells), EXAMPLE_FILE)
