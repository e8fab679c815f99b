"""A scored list as an Excel workbook: her own columns, and the results beside them."""

import io
import re
from datetime import date

import xlsxwriter

from gravida.reporting.clinic.list_wording import ClinicList

# With a leading zero or so many digits, it is a record number, which Excel would spoil.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{1,9})?")
WIDEST = 45


def workbook(listed: ClinicList) -> bytes:
    """Every text is written as a text, so that none can be a formula or a link."""
    packed, table = io.BytesIO(), listed.table
    results = listed.everyone.loc[:, "Alerts":].assign(**listed.typed)
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet, about = book.add_worksheet("Women"), book.add_worksheet("About")
        hers, ours = (
            book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bg_color": colour})
            for colour in ("#eeeeee", "#dcecf3")
        )
        share, day = (book.add_format({"num_format": form}) for form in ("0.00%", "d mmm yyyy"))
        urgent = book.add_format({"bold": True, "font_color": "#b3261e"})
        for place, (header, cells) in enumerate((*table.cells.items(), *results.items())):
            is_hers = place < table.cells.shape[1]
            sheet.write_string(0, place, str(header), hers if is_hers else ours)
            width = max(len(str(cell)) for cell in ("", *cells.head(200))) if cells.dtype != float else 0
            sheet.set_column(place, place, min(max(12, width + 2), WIDEST))
            for row, cell in enumerate(cells, 1):
                if isinstance(cell, date):
                    sheet.write_datetime(row, place, cell, day)
                elif isinstance(cell, float) and cell >= 0:
                    sheet.write_number(row, place, cell, share)
                elif not (isinstance(cell, str) and cell):
                    continue
                elif is_hers and header not in table.identifiers and _PLAIN_NUMBER.fullmatch(cell):
                    sheet.write_number(row, place, float(cell))
                else:
                    is_urgent = not is_hers and cell.startswith("URGENT")
                    sheet.write_string(row, place, cell, urgent if is_urgent else None)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(table), table.cells.shape[1] + results.shape[1] - 1)
        about.set_column(0, 0, 110, book.add_format({"text_wrap": True}))
        for row, line in enumerate((listed.headline, listed.about_the_file, listed.stamp)):
            about.write_string(row, 0, line)
    return packed.getvalue()
