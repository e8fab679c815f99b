"""The report as one HTML file, and the files that go with it. Only the predictions hold a row for a woman."""

import io
import re
import textwrap
import zipfile
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import pandas as pd

from gravida.progress import Progress, no_progress, stage
from gravida.reporting.models.model_wording import comparison_verdict, describe_unapplied, external_verdict
from gravida.reporting.report.checklist import tripod_checklist
from gravida.reporting.report.contents import Item, contents
from gravida.reporting.report.findings import all_findings
from gravida.reporting.report.methods import methods, tested_women
from gravida.reporting.report.predictions import predictions_csv
from gravida.reporting.templates import render
from gravida.reporting.wording import describe_rule, percent
from gravida.spec.results import Results
from gravida.storage.saved.analysis_layout import LIBRARIES
from gravida.storage.saved.files import model_version

# The report itself is written last, so that a folder which has it has them all.
FILE_NAMES = ("figures.zip", "tables.xlsx", "predictions.csv", "report.html")


@dataclass(frozen=True, eq=False)
class Report:
    html: str
    figures: bytes
    """A zip of SVG files."""
    tables: bytes
    """An xlsx workbook."""


def write_report(results: Results, command: str = "", progress: Progress = no_progress) -> Report:
    """`command` is the one that gives these results again."""
    from gravida.reporting.report.svg import to_svg

    sections = contents(results, stage(progress, 0.05, 0.5))
    items = [item for section in sections.values() for item in section]
    checklist = tripod_checklist(results, {item.title for item in items})
    tables, figures = ([item for item in items if item.is_table == wanted] for wanted in (True, False))
    numbered = {item: f"Table {n}" for n, item in enumerate(tables, 1)}
    numbered |= {item: f"Figure {n}" for n, item in enumerate(figures, 1)}
    drawings = {}
    for done, item in enumerate(figures):
        progress(0.5 + 0.5 * done / len(figures))
        drawings[item] = to_svg(item.content)
    html = render(
        "report.html",
        results=results,
        command=command,
        findings=all_findings(results),
        summary=_summary(results),
        methods=methods(results),
        sections=sections,
        numbered=numbered,
        drawings=drawings,
        checklist=checklist,
        today=f"{date.today():%d %B %Y}".lstrip("0"),
        versions=", ".join(f"{name} {version(name)}" for name in LIBRARIES),
        model_version=model_version(results.chosen),
    )
    sheets = {_sheet_name(f"{numbered[item]} {item.title}"): item for item in tables} | {
        "TRIPOD+AI": Item("Checklist", checklist)
    }
    files = {f"{numbered[item]} {item.title}.svg": drawing for item, drawing in drawings.items()}
    return Report(html, _zipped(files), _workbook(sheets, results.cohort.simulated))


def report_files(results: Results, command: str) -> dict[str, bytes]:
    report = write_report(results, command)
    files = (report.figures, report.tables, predictions_csv(results).encode(), report.html.encode())
    return dict(zip(FILE_NAMES, files, strict=True))


def _summary(results: Results) -> str:
    cohort, chosen = results.cohort, results.chosen
    point, label = chosen.operating_point, chosen.model.recipe.label
    sentences = (
        f"Of {int(cohort.labelled.sum()):,} women with a known outcome, {cohort.events:,} "
        f"({percent(cohort.prevalence)}) were affected.",
        ""
        if results.tested_on_all
        else f"The figures that follow are from a test on {tested_women(results)}.",
        comparison_verdict(results.screeners),
        f"Risks are adjusted to a prevalence of {percent(chosen.adjustment.prevalence)}."
        if chosen.adjustment
        else "",
        f"{label} flags from a risk of {percent(point.threshold)}.",
        f"With the threshold set for {describe_rule(point.rule)} in each training set, it"
        if point.cross_fitted
        else "In the women on whom that threshold was chosen, which may flatter it, it",
        f"finds {percent(point.counts.sensitivity)} of affected women, "
        f"with a false-positive rate of {percent(point.counts.false_positive_rate)}.",
        external_verdict(results.external) if results.external else "",
        describe_unapplied(results.external) if results.external else "",
    )
    return " ".join(filter(None, sentences))


def _zipped(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as members:
        for name, content in files.items():
            members.writestr(name, content)
    return packed.getvalue()


def _sheet_name(title: str) -> str:
    """Excel allows 31 characters, and few marks."""
    return textwrap.shorten(re.sub(r"\W", " ", title), 31, placeholder="")


def _workbook(sheets: dict[str, Item], simulated: bool) -> bytes:
    packed = io.BytesIO()
    with pd.ExcelWriter(packed, "xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as workbook:
        for name, item in sheets.items():
            sheet = workbook.book.add_worksheet(name)
            # Text is written as text, never as a formula or a link.
            sheet.add_write_handler(str, type(sheet).write_string)
            item.content.to_excel(workbook, sheet_name=name, index=False, startrow=2)
            sheet.autofit(400)
            caution = "SIMULATED DATA." if simulated else ""
            sheet.write(0, 0, " ".join(filter(None, [caution, f"{item.title}.", item.note])))
    return packed.getvalue()
