"""A user's words stay words, her identifiers stay out, and her work stays hers.

Each visit also fails if it asks any other host for anything.
"""

import csv
import io
import time
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from gravida_dashboard.serving.closed_tabs import FETCH_SECONDS
from gravida_dashboard.serving.server import settings
from tests.browser.clinic import show_her_result
from tests.browser.driving import choose, open_page, settle, upload, visit, watched, words
from tests.browser.test_clinic import CLINICAL, download
from tests.browser.test_network import click_a_node

# Were one of them ever fetched, it would be from the test's own server.
IMAGE, LINK, TAG = "![x](/planted.png)", "[see](/planted)", "<img src=/planted onerror=planted()>"
FILE, OUTCOME = "**ward** $a$ <i>7 :smile:.csv", f"<b>ill</b> {LINK}"
NUMBERS, CATEGORY, LEVELS = (IMAGE, "=1+1", "$a$ > 50"), TAG, ("=2+2", "> 50 *x*", f"{TAG}!")
PREDICTORS = (*NUMBERS, CATEGORY)
IDENTIFIERS = ("MRN-77", "Zzyzx")


def awkward_cohort(women=150):
    rng = np.random.default_rng(0)
    cohort = pd.DataFrame(rng.normal(50, 10, (women, len(NUMBERS))).round(1), columns=NUMBERS)
    cohort[CATEGORY] = rng.choice(LEVELS, women)
    cohort[OUTCOME] = np.where(cohort[IMAGE] + rng.normal(0, 8, women) > 56, "yes", "no")
    for column, start in zip(("Record number", "Surname"), IDENTIFIERS, strict=True):
        cohort[column] = [f"{start}{row:04}" for row in range(women)]
    return cohort.to_csv(index=False).encode()


def sees_as_text(page, *texts):
    for text in texts:
        expect(page.get_by_text(words(text)).filter(visible=True).first).to_be_visible()
    expect(page.locator("[src*=planted], [href*=planted], [onerror], .katex")).to_have_count(0)


def unpacked(content):
    """With the members of a zip, and so of a workbook or a saved analysis, laid end to end."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as members:
        return b"".join(unpacked(members.read(name)) for name in members.namelist())


def cells(content):
    return [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]


def test_awkward_words_stay_text_and_identifiers_stay_out(page, server):
    sent, files = [], {}
    page.on("websocket", lambda websocket: websocket.on("framereceived", lambda frame: sent.append(frame)))
    page.reload()
    page.get_by_role("button", name="Upload a cohort").click()
    upload(page, FILE, awkward_cohort())
    choose(page, "Outcome", OUTCOME)
    choose(page, "Predictors", *PREDICTORS)
    page.get_by_role("tab", name="Baseline").click()
    sees_as_text(page.get_by_role("tabpanel", name="Baseline"), *PREDICTORS, *LEVELS)
    sees_as_text(page.locator(".st-key-in-hand"), FILE, OUTCOME)
    sees_as_text(page, FILE)
    files["baseline"] = download(page, "Download the baseline table")

    page.get_by_role("button", name="Go on to the models").click()
    expect(page.get_by_role("heading", name="Models")).to_be_visible()
    settle(page)
    sent.clear()  # Cohort shows her the file that she brought, identifiers and all
    page.get_by_role("button", name="Fit the models").click()
    page.get_by_text("Which variables matter").click()
    page.get_by_role("button", name="Shuffle each variable").click()
    sees_as_text(page.locator(".js-plotly-plot").filter(has_text="Fall in AUROC"), *PREDICTORS)
    assert page.locator(".js-plotly-plot").last.evaluate("chart => chart._context.showSendToCloud") is False
    files["importance"] = download(page, "Download these figures")

    open_page(page, "Threshold")
    sees_as_text(page.get_by_test_id("stMain"), OUTCOME)
    open_page(page, "Network")
    click_a_node(page)
    sees_as_text(page.get_by_test_id("stMain"), OUTCOME, *PREDICTORS)

    open_page(page, "Assess")
    sees_as_text(page, *PREDICTORS)
    for name in NUMBERS:
        page.locator(".visit label").filter(has_text=words(name)).get_by_role("textbox").fill("61")
    page.get_by_role("combobox", name="planted").select_option(LEVELS[2])
    show_her_result(page)
    sees_as_text(page.get_by_test_id("stMain"), OUTCOME, IMAGE)

    open_page(page, "Report")
    sees_as_text(page.frame_locator("iframe"), FILE, OUTCOME, *PREDICTORS, *LEVELS)
    for name in (
        "Download the report",
        "For Word",
        "Figures (SVG, PNG)",
        "Tables (xlsx)",
        "Held-out predictions",
    ):
        files[name] = download(page, name)

    open_page(page, "Library")
    page.get_by_role("textbox", name="Name").fill("Awkward")
    page.get_by_role("button", name="Save, with its threshold").click()
    files["saved"] = download(page, "Export")
    sees_as_text(page.get_by_test_id("stMain"), OUTCOME)
    (server.folder / "data/analyses/Awkward.gravida").unlink()

    for name in ("baseline", "importance"):
        assert any("=1+1" in cell for cell in cells(files[name]))
        assert [cell for cell in cells(files[name]) if cell.lstrip().startswith("=")] == []
    workbook = openpyxl.load_workbook(io.BytesIO(files["Tables (xlsx)"]))
    written = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in written if "=1+1" in str(cell.value)} == {"s"}
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in written)
    assert b"<img src=/planted" not in unpacked(files["Figures (SVG, PNG)"])
    assert b"=1+1" in b"".join(sent)
    assert b"=1+1" in unpacked(files["saved"])
    everything = files | {"the pages": b"".join(sent), "the log": server.log.encode()}
    for name, content in everything.items():
        assert [value for value in IDENTIFIERS if value.encode() in unpacked(content)] == [], name


def ward(edited):
    """Large enough that a cache which samples its rows would miss the one cell."""
    rows = [f"{i % 23},{'yes' if i % 100 == 0 or i == edited else 'no'}" for i in range(60_000)]
    return "\n".join(["x,ill", *rows]).encode()


def test_visitors_see_only_their_own_upload_and_never_a_stale_one(browser, server):
    def affected(page, content):
        upload(page, "ward.csv", content)
        expect(page.get_by_text("60,000 women were read")).to_be_visible()
        choose(page, "Outcome", "ill")
        return page.get_by_test_id("stMetricValue").nth(1)

    with visit(browser, server) as hers, visit(browser, server) as another:
        open_page(hers, "Cohort")
        expect(affected(hers, ward(None))).to_have_text("600")
        open_page(another, "Cohort")
        assert "ward" not in another.locator("body").inner_text().replace("forward", "")
        expect(affected(another, ward(31_337))).to_have_text("601")
        open_page(hers, "Models")
        expect(hers.locator(".st-key-in-hand")).to_contain_text("600 affected, of 60,000")
        upload(another, "ward.csv", ward(None))
        expect(another.get_by_test_id("stMetricValue").nth(1)).to_have_text("600")


@pytest.fixture(scope="module")
def hasty():
    with watched("serve", "--no-browser", script="hasty.py") as started:
        yield started


def test_a_bookmark_works_beside_another_data_folders_server_and_after_the_browser_restarts(
    browser, server, hasty
):
    assert hasty.knock(f"/?key={server.key}").status == hasty.knock(**server.cookie).status == 403
    with browser.new_context() as before:
        for each in (server, hasty):
            before.request.get(each.entrance)
        lasting = [cookie for cookie in before.cookies() if cookie["expires"] > time.time()]
    with browser.new_context() as after:
        assert after.request.get(server.url).status == 403
        after.add_cookies(lasting)
        assert [after.request.get(each.url).status for each in (server, hasty)] == [200, 200]


def test_a_closed_tabs_work_upload_and_download_go_from_an_idle_server(browser, hasty):
    with visit(browser, hasty) as page:
        open_page(page, "Clinic list")
        upload(page, "list.csv", (CLINICAL / "cases.csv").read_bytes())
        with page.expect_download() as started:
            page.get_by_role("button", name="Download the workbook").click()
        path = started.value.url.removeprefix(hasty.url)
        assert hasty.request(path).status == 200
        assert hasty.knock(path).status == 403
        assert "FREED" not in hasty.log
    deadline = time.monotonic() + 20
    while hasty.log.count("FREED") < 2 and time.monotonic() < deadline:
        time.sleep(0.1)
    assert "FREED Workspace" in hasty.log
    assert "FREED upload" in hasty.log
    assert hasty.request(path).status == 404


def test_a_closed_tab_goes_within_two_minutes():
    assert settings()["server.disconnectedSessionTTL"] + FETCH_SECONDS < 120
