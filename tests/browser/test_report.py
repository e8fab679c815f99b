import io

import docx
from playwright.sync_api import expect

from tests.browser.driving import fit_example, open_page
from tests.browser.test_clinic import download


def test_the_report_holds_the_numbers_on_screen(page):
    fit_example(page)
    auroc = page.locator(".results tbody td").nth(1).text_content()
    open_page(page, "Report")
    expect(page.frame_locator("iframe").get_by_text("Main results")).to_be_visible()
    assert auroc in download(page, "Download the report").decode()
    tables = docx.Document(io.BytesIO(download(page, "For Word"))).tables
    assert auroc in [cell.text for table in tables for row in table.rows for cell in row.cells]
    assert download(page, "Held-out predictions").decode().count("\n") == 1 + 3 * 795
