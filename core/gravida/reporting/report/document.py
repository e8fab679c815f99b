"""The report as HTML and for Word, with its files. Only the predictions hold a row for a woman."""

import io
import re
import textwrap
import zipfile
from dataclasses import dataclass

import pandas as pd

from gravida.progress import Progress, no_progress, stage
from gravida.reporting.report.predictions import predictions_csv
from gravida.reporting.templates import render
from gravida.spec.results import Results

# The report itself is written last, so that a folder which has it has them all.
FILE_NAMES = ("figures.zip", "tables.xlsx", "predictions.csv", "report.docx", "report.html")


@dataclass(frozen=True, eq=False)
class Report:
    html: str
    word: bytes
    figures: bytes
    """A zip of each figure, as SVG and as PNG."""
    tables: bytes
    """An xlsx workbook."""


def write_report(results: Results, command: str = "", progress: Progress = no_progress) -> Report:
    """`command` is the one that gives these results again."""
    # Imported late, since most commands write no report.
    from gravida.reporting.report.drawing import Drawing
    from gravida.reporting.report.manuscript import compose
    from gravida.reporting.report.word import to_word

    manuscript = compose(results, command, stage(progress, 0.02, 0.6))
    names = {item: f"{number} {item.title}" for item, number in manuscript.numbers.items()}
    figures, drawings, pictures = [item for item in names if not item.is_table], {}, {}
    files: dict[str, bytes] = {}
    for done, item in enumerate(figures):
        progress(0.6 + 0.35 * done / len(figures))
        drawing, name = Drawing(item.content, item.wide), re.sub(r"[^\w ,()'-]", " ", names[item])[:100]
        drawings[item], pictures[item] = drawing.svg(), (drawing.png(), drawing.inches)
        files |= {f"{name}.svg": drawings[item].encode(), f"{name}.png": pictures[item][0]}
    caution = "SIMULATED DATA. " if results.cohort.simulated else ""
    sheets = {
        _sheet_name(name): (f"{caution}{item.title}. {item.note}".strip(), item.content)
        for item, name in names.items()
        if item.is_table
    }
    html = render("report.html", manuscript=manuscript, drawings=drawings)
    return Report(html, to_word(manuscript, pictures), _zipped(files), _workbook(sheets))


def report_files(results: Results, command: str, progress: Progress = no_progress) -> dict[str, bytes]:
    report = write_report(results, command, progress)
    files = (
        report.figures,
        report.tables,
        predictions_csv(results).encode(),
        report.word,
        report.html.encode(),
    )
    return dict(zip(FILE_NAMES, files, strict=True))


def _zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as members:
        for name, content in files.items():
            members.writestr(name, content)
    return packed.getvalue()


def _sheet_name(title: str) -> str:
    """Excel allows 31 characters, and few marks."""
    return textwrap.shorten(re.sub(r"\W", " ", title), 31, placeholder="")


def _workbook(sheets: dict[str, tuple[str, pd.DataFrame]]) -> bytes:
    packed = io.BytesIO()
    with pd.ExcelWriter(packed, "xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as workbook:
        for name, (caption, table) in sheets.items():
            sheet = workbook.book.add_worksheet(name)
            # Text is written as text, never as a formula or a link.
            sheet.add_write_handler(str, type(sheet).write_string)
            table.to_excel(workbook, sheet_name=name, index=False, startrow=2)
            sheet.autofit(400)
            sheet.write(0, 0, caption)
    return packed.getvalue()
