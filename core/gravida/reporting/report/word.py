"""The report as a Word file, with real tables and captions, and figures at print resolution."""

import io
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import docx
import numpy as np
import pandas as pd
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Inches, Pt, RGBColor

from gravida.reporting.report.blocks import Item, Manuscript, Paragraph, Section
from gravida.reporting.templates import cell_text

# The text fits both A4 and Letter.
PAGE, MARGIN = (Cm(21), Cm(29.7)), Cm(2.1)
FONT, INK = "Arial", RGBColor(0x1B, 0x28, 0x31)
STYLES = {"point": "List Bullet", "command": "Command", "quiet": "Note", "simulated": "Warning"}
MOST_ROWS_UNBROKEN = 28
CHARACTERS_ACROSS = 112
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_W = nsdecls("w")
_RULE = 'w:val="single" w:color="1B2831" w:sz='
_TABLE_STYLE = f"""<w:style {_W} w:type="table" w:customStyle="1" w:styleId="Journal">
<w:name w:val="Journal"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders><w:top {_RULE}"8"/><w:bottom {_RULE}"8"/>
<w:insideH w:val="single" w:color="D3DCE2" w:sz="2"/></w:tblBorders>
<w:tblCellMar><w:left w:w="50" w:type="dxa"/><w:right w:w="50" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr>
<w:tcPr><w:tcBorders><w:bottom {_RULE}"6"/></w:tcBorders></w:tcPr></w:tblStylePr></w:style>"""


def to_word(manuscript: Manuscript, pictures: Mapping[Item, tuple[bytes, float]]) -> bytes:
    """`pictures` has each figure's PNG, and its width in inches."""
    document = _blank(_text(manuscript.title))

    def write(sections: list[Section], level: int) -> None:
        for section in sections:
            if section.heading:
                document.add_heading(_text(section.heading), level)
            for block in section.blocks:
                if isinstance(block, Paragraph):
                    _paragraph(document, block)
                elif block.is_table:
                    _caption(document, manuscript.numbers[block], block).keep_with_next = True
                    _table(document, block.content, bool(block.note))
                    document.add_paragraph(_text(block.note), "Note")
                else:
                    _picture(document, block, *pictures[block])
                    _caption(document, manuscript.numbers[block], block).keep_with_next = bool(block.note)
                    document.add_paragraph(_text(block.note), "Note")

    document.add_heading(_text(manuscript.title), 0)
    write(manuscript.main, 1)
    document.add_heading("Supplement", 1).paragraph_format.page_break_before = True
    write(manuscript.supplement, 2)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _blank(title: str) -> Any:
    document: Any = docx.Document()
    about, [section], styles = document.core_properties, document.sections, document.styles
    about.title, about.author, about.comments = title[:250], "", ""
    about.created = about.modified = datetime.now()
    section.page_width, section.page_height = PAGE
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = MARGIN
    for name in ("Note", "Table Text", "Command", "Warning", "Figure"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    # Each style's size, and the space before and after it, in points.
    for name, (size, before, after) in {
        "Normal": (10, 0, 7),
        "Title": (19, 0, 8),
        "Heading 1": (14, 16, 6),
        "Heading 2": (11.5, 14, 4),
        "Caption": (9.5, 8, 3),
        "Note": (8.5, 3, 10),
        "Table Text": (8.5, 1.5, 1.5),
        "Command": (8.5, 0, 7),
        "Figure": (10, 6, 0),
    }.items():
        font, spacing = styles[name].font, styles[name].paragraph_format
        # The template's own fonts come from a theme, which would overrule a name.
        styles[name].element.get_or_add_rPr()._remove_rFonts()
        font.name, font.size, font.color.rgb = "Courier New" if name == "Command" else FONT, Pt(size), INK
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    styles["Warning"].font.bold = True
    styles.element.append(parse_xml(_TABLE_STYLE))
    [footer] = section.footer.paragraphs
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    _field(footer, "PAGE", "1")
    return document


def _paragraph(document: Any, block: Paragraph) -> None:
    paragraph = document.add_paragraph(style=STYLES.get(block.style))
    if block.lead:
        paragraph.add_run(f"{_text(block.lead)}. ").bold = True
    paragraph.add_run(_text(block.text))


def _caption(document: Any, number: str, item: Item) -> Any:
    """Its number is a field, so that Word can renumber it and refer to it."""
    label = number.rstrip("0123456789")
    caption = document.add_paragraph(label, "Caption")
    _field(caption, f"SEQ {label.strip().replace(' ', '_')} \\* ARABIC", number.removeprefix(label))
    caption.add_run(f". {_text(item.title)}")
    return caption.paragraph_format


def _field(paragraph: Any, code: str, shown: str) -> None:
    paragraph._p.append(
        parse_xml(f'<w:fldSimple {_W} w:instr="{code}"><w:r><w:t>{shown}</w:t></w:r></w:fldSimple>')
    )


def _picture(document: Any, item: Item, png: bytes, inches: float) -> None:
    paragraph = document.add_paragraph(style="Figure")
    paragraph.paragraph_format.keep_with_next = True
    picture = paragraph.add_run().add_picture(io.BytesIO(png), Inches(inches))
    picture._inline.docPr.set("descr", _text(item.title))


def _table(document: Any, table: pd.DataFrame, has_note: bool) -> None:
    rows = [[_text(cell_text(value)) for value in row] for row in (table.columns, *table.to_numpy(object))]
    rows[0] = [heading.replace(" (n = ", "\n(n\u00a0=\u00a0") for heading in rows[0]]
    made, style = document.add_table(len(rows), len(table.columns)), document.styles["Table Text"].style_id
    made.style, made.autofit, widths = "Journal", False, _widths(rows)
    for column, width in zip(made.columns, widths, strict=True):
        column.width = width
    for place, (row, texts) in enumerate(zip(made.rows, rows, strict=True)):
        for rule in ("cantSplit", "tblHeader") if place == 0 else ("cantSplit",):
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:{rule} {_W}/>"))
        is_last = place == len(rows) - 1
        stays = has_note if is_last else place < 3 or len(rows) <= MOST_ROWS_UNBROKEN
        for cell, words, width in zip(row.cells, texts, widths, strict=True):
            [paragraph], cell.width = cell.paragraphs, width
            # By its id, since a name is looked up among all the styles for each cell.
            paragraph._p.style = style
            paragraph.add_run(words)
            if stays:
                paragraph.paragraph_format.keep_with_next = True


def _widths(rows: list[list[str]]) -> list[int]:
    """Figures stay on one line, and the columns of words share what is left."""
    columns = list(zip(*rows, strict=True))
    longest_word = np.array(
        [max(len(w) for cell in column for w in [*cell.split(), ""]) for column in columns]
    )
    longest = np.array([max(map(len, (*column[1:], ""))) for column in columns])
    unbroken_words = np.minimum(longest_word, 24) + 4
    unbroken_figures = np.maximum(np.minimum(longest, 22) + 1, unbroken_words)
    shares = unbroken_words.astype(float)
    for wanted in (unbroken_figures, np.maximum(np.minimum(longest, 90) + 2, unbroken_figures)):
        spare = (CHARACTERS_ACROSS - shares.sum()) / max((wanted - shares).sum(), 1)
        shares += np.clip(spare, 0, 1) * (wanted - shares)
    return [int((PAGE[0] - 2 * MARGIN) * share / shares.sum()) for share in shares]


def _text(text: str) -> str:
    return _NOT_XML.sub(" ", text)
