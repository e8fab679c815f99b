"""What goes in my paper?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from gravida.progress import Progress, stage
from gravida.reading.csv_export import to_csv
from gravida.reading.summary import usable_columns
from gravida.reading.table import Table
from gravida.reporting.report.document import Report, write_report
from gravida.reporting.report.predictions import predictions_csv
from gravida.spec.command_line import command_line
from gravida.spec.results import Results
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.models.comparators import comparators
from gravida_dashboard.widgets.models.second_cohort import external_test
from gravida_dashboard.widgets.prerequisites import need_model
from gravida_dashboard.widgets.text import plain

EXAMPLE_FILE = "example.csv"
WRITING = "Writing the report"
RESAMPLES = (0, 100, 200, 500)


def show() -> None:
    st.title("Report", anchor=False)
    with st.container():
        chosen = need_model()
    if chosen is None:
        return
    space, downloads = workspace(), st.container()
    _choose_contents()
    # Each says why, if it is left out of the report.
    comparators()
    external_test()
    results: Results = space.result("results", WRITING)
    run, command = space.work.run, _command(results)

    def write(told: Progress) -> Report:
        share = 0.9 if run.spec.bootstrap else 0.0
        return write_report(run.bootstrapped(stage(told, 0, share)), command, stage(told, share, 1))

    report = space.wait_for("report", results, WRITING, write)
    with downloads:
        _offer_files(report, results)
    st.iframe(report.html, height=900)


def _choose_contents() -> None:
    space = workspace()
    subgroups, baseline, bootstrap = st.columns(3)
    if (table := space.work.table) is not None:
        columns = [name for name in usable_columns(table) if name != space.work.columns.outcome]
        with subgroups:
            _choose_columns("Also give results by", "subgroups", table, columns)
        with baseline:
            others = [name for name in columns if name not in space.work.columns.predictors]
            _choose_columns("Add to the baseline table", "baseline", table, others)
    if context().may_start_heavy_work:
        key, chosen = f"report-bootstrap-{space.edition}", space.work.spec.bootstrap
        bootstrap.selectbox(
            "Correct for optimism",
            counts := sorted({*RESAMPLES, chosen}),
            counts.index(chosen),
            lambda count: f"By {count:,} bootstrap resamples" if count else "No",
            key,
            help="Repeats each whole fit on every resample, and shows how much each woman's risk moves. "
            "200 resamples take about twelve times as long as the fit did.",
            on_change=lambda: space.choose(bootstrap=widget_value(key)),
        )


def _choose_columns(label: str, field: str, table: Table, columns: list[str]) -> None:
    """`field` is the spec's."""
    space = workspace()
    present = getattr(space.work.run.applied, field)
    chosen, key = [table.variable(name).name for name in present], f"report-{field}-{space.edition}"
    waiting = [name for name in getattr(space.work.spec, field) if name not in present]
    st.multiselect(
        label,
        list(dict.fromkeys([*columns, *chosen])),
        chosen,
        key=key,
        on_change=lambda: space.choose(**{field: (*widget_value(key), *waiting)}),
        placeholder="Choose columns",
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
        offer("For Word (docx)", lambda: report.word, "report.docx", type="primary")
        offer("Figures (SVG, PNG)", lambda: report.figures, "figures.zip")
        offer("Tables (xlsx)", lambda: report.tables, "tables.xlsx")
        offer("Held-out predictions (patient data)", lambda: predictions_csv(results), "predictions.csv")
        if workspace().work.example and (table := results.table) is not None:
            offer("The example's file", lambda: to_csv(table.cells), EXAMPLE_FILE)
