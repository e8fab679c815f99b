import io
import re
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from gravida.reporting.clinic.visit_wording import VERDICTS
from tests.browser.clinic import advice, card, enter, show_her_result
from tests.browser.driving import (
    LAPTOP,
    PHONE,
    choose,
    dashboard,
    fit_example,
    open_page,
    upload,
    visit,
    wait_for_fold,
)
from tests.faults import FAULTS

CLINICAL = Path(__file__).parents[1] / "clinical"
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def press(page, keys):
    """With no pause for the page to catch up."""
    for key in keys:
        page.keyboard.press(
            {"\t": "Tab", "\n": "Enter", ">": "ArrowRight", "^": "ArrowUp", "$": "End"}.get(key, key)
        )


def copied_note(page):
    expect(page.locator(".visit [role=status]")).to_contain_text("copied")
    return page.evaluate("navigator.clipboard.readText()")


def next_woman(page):
    press(page, "\t\t\t\n")
    show_her_result(page)
    assert {box.input_value() for box in page.get_by_role("textbox").all()} == {""}
    expect(page.locator(".chips button:not([aria-checked=mixed])")).to_have_count(0)


def pages_printed(page, button):
    page.get_by_role("button", name=button).click()
    sheet = page.context.new_page()
    sheet.set_content(page.locator(".visit iframe[srcdoc]").get_attribute("srcdoc"))
    return len(re.findall(rb"/Type /Page\b", sheet.pdf(format="Letter")))


def test_three_women_from_an_empty_form_to_a_copied_note_by_keyboard_alone(browser, tmp_path):
    with dashboard(folder=tmp_path) as server, visit(browser, server, permissions=CLIPBOARD) as page:
        open_page(page, "Assess")
        low_risk = "\t\t12+0\t\t30\t164\t69\t0\tw\t\t115/70" + "\t" * 8 + "\n\n"
        expect(page.get_by_role("textbox", name="Last period")).to_be_focused()
        press(page, low_risk)
        note = copied_note(page)
        assert len(low_risk) < 60
        # The expected risk of the case "low_risk".
        expected = pd.read_csv(CLINICAL / "cases.expected.csv", index_col="id")["preterm_preeclampsia_risk"]
        assert f"1 in {1 / expected['low_risk']:.0f} " in note
        assert (advice(page, "aspirin"), advice(page, "glucose")) == (["no"] * 3, ["no", "routine"])
        next_woman(page)
        page.get_by_role("button", name="Follow FMF").click()
        expect(page.get_by_role("button", name="Follow FMF")).to_have_count(0)
        page.get_by_role("textbox", name="Last period").focus()

        # Case A has the means of these readings, type 2 diabetes and an affected mother.
        markers = "\t\t12+0\t\t30.5\t164\t69\t0\tw\t\t105/70 145/90\t\t\t1.53/1.93\t\t\t\tny" + ">" * 6 + "y"
        press(page, markers)
        page.get_by_role("combobox", name="Type of diabetes").wait_for()
        press(page, "\t$^\t\n\n")
        note = copied_note(page)
        assert ("1 in 30 " in note, "145/90" in note, advice(page, "aspirin")) == (True, True, ["offer"])
        box = page.locator(".visit").bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"]
        next_woman(page)

        # Nothing is said of her history, so "Nothing else applies" is passed by.
        period, due = (date.today() + timedelta(days) for days in (-78, 280 - 87))
        press(page, f"{period:%d %b}\t60\t")
        show_her_result(page)
        for _ in range(40):
            if not page.locator("[data-do=copy]:focus").count():
                press(page, "\t")
        press(page, "\n")
        assert f"12+3 today, by scan. Due {due.day} {due:%B %Y}" in copied_note(page)
        assert page.url == f"{server.url}/assess"
    assert {path.name for path in tmp_path.rglob("*")} == {"server.log", "data", "key", "policy.json"}


def test_an_unfinished_value_dims_the_result_and_a_slip_hides_no_alert(browser, server):
    with visit(browser, server, PHONE) as page:
        open_page(page, "Assess")
        page.get_by_role("button", name="Examples").click()
        page.get_by_role("button", name="Invented: Twins").click()
        page.keyboard.press("Escape")
        expect(page.locator(".result")).to_contain_text("An invented woman")
        enter(page, {"Haemoglobin": "118"})
        expect(page.locator("[data-fault=haemoglobin]")).to_contain_text("it may be in g/L")
        page.get_by_role("textbox", name="Blood pressure").fill("170/115")
        expect(page.locator(".alert.urgent")).to_be_in_viewport(ratio=1)
        expect(page.locator(".result")).to_have_attribute("aria-busy", "true")
        page.get_by_role("button", name="Next woman").scroll_into_view_if_needed()
        expect(page.locator(".alert.urgent")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Next woman").click()
        expect(page.locator(".alert")).to_have_count(0)
        expect(page.get_by_text("An invented woman")).to_have_count(0)


def test_her_place_on_the_network_needs_no_cohort_and_displaces_none(page):
    open_page(page, "Assess")
    enter(page, {"Age": "30", "Height": "164", "Weight": "69"})
    page.get_by_role("button", name="See her place on Network").click()
    expect(page.get_by_role("heading", level=1, name="Network")).to_be_visible()
    expect(page.locator(".st-key-in-hand")).to_contain_text("births")
    expect(page.locator(".st-key-neighbours")).to_contain_text("her weight today")
    open_page(page, "Assess")
    expect(card(page, "US birth-certificate risk")).to_have_count(2)
    expect(card(page, "Local model")).to_have_count(0)
    open_page(page, "Start")
    fit_example(page)
    open_page(page, "Assess")
    risk_by_local_model(page)
    enter(
        page,
        {"Blood pressure": "150/95", "Or gestation": "12+0", "Previous births": "0", "Haemoglobin": "10"},
    )
    assert [pages_printed(page, button) for button in ("Print for the record", "Print for her")] == [1, 1]
    page.get_by_role("button", name="See her place on Network").click()
    expect(page.locator(".st-key-in-hand")).to_contain_text("OPT")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return Path(started.value.path()).read_bytes()


def test_a_list_goes_up_and_comes_down_scored(page):
    open_page(page, "Clinic list")
    upload(page, "list.csv", (CLINICAL / "cases.csv").read_bytes())
    expect(page.get_by_text("22 women: 3 with an alert (2 URGENT)")).to_be_visible()
    open_page(page, "Assess")
    open_page(page, "Clinic list")
    expect(page.locator(".clinic-list tbody tr")).to_contain_text(
        ["URGENT: Severe anaemia", "URGENT: Severe hypertension", "Raised blood"]
    )
    expect(page.locator(".clinic-list tbody tr").nth(9)).to_be_in_viewport(ratio=0.99)
    expected = pd.read_csv(CLINICAL / "cases.expected.csv")
    scored = pd.read_excel(io.BytesIO(download(page, "Download the workbook")), engine="openpyxl")
    assert scored["id"].equals(expected["id"])
    assert scored["Aspirin to prevent pre-eclampsia, ACOG"].equals(expected["acog"].map(VERDICTS))
    page.get_by_role("button", name="Remove list.csv").click()
    expect(page.locator(".clinic-list")).to_have_count(0)


def risk_by_local_model(page):
    expect(page.get_by_role("combobox", name="Previous pregnancy")).to_be_visible()
    enter(
        page,
        {"Age": "34", "Height": "164", "Weight": "90"},
        {"Ethnicity": "Black", "Previous pregnancy": "No"},
    )
    page.get_by_role("button", name="Nothing else applies").click()
    show_her_result(page)
    expect(card(page, "Local model")).to_contain_text("95% interval")
    return card(page, "Local model").text_content()


def test_a_saved_model_survives_a_restart_and_an_export(browser, tmp_path):
    with dashboard(folder=tmp_path) as first, visit(browser, first) as page:
        fit_example(page)
        open_page(page, "Library")
        page.get_by_role("textbox", name="Name").fill("Ours")
        page.get_by_role("button", name="Save, with its threshold").click()
        exported = download(page, "Export")
        open_page(page, "Assess")
        before = risk_by_local_model(page)

    with dashboard(folder=tmp_path) as second, visit(browser, second) as page:
        open_page(page, "Assess")
        page.get_by_role("button", name="Policy and units").click()
        choose(page, "Saved local models", "Ours")
        page.get_by_role("button", name="Save the policy").click()
        assert risk_by_local_model(page) == before
        open_page(page, "Start")
        fit_example(page, "Simulated: pregnancy hypertension")
        open_page(page, "Assess")
        expect(card(page, "Local model")).to_contain_text("Pre-eclampsia")

        open_page(page, "Library")
        page.get_by_role("button", name="Delete", exact=True).click()
        page.get_by_role("button", name="Delete it for good").click()
        expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
        upload(page, "cut.gravida", exported[:900])
        expect(page.get_by_text("damaged")).to_be_visible()
        upload(page, "whole.gravida", exported)
        page.get_by_role("button", name="Import it").click()
        expect(page.get_by_text("Imported")).to_be_visible()
        page.get_by_text("Open", exact=True).click()
        expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()


def test_a_lists_questions_can_be_answered_matched_and_taken_back(page):
    open_page(page, "Clinic list")
    upload(page, "list.csv", b"Name,Renal?,BP,Repeat BP\nAnn,Y,120/70,\nBea,N,138/88,162/112")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("1 with an alert (1 URGENT), 0 meeting")).to_be_visible()
    page.get_by_text("Match columns").click()
    wait_for_fold(page)
    choose(page, "Add a variable", "Kidney disease")
    choose(page, "Column for Kidney disease", "Renal?")
    expect(page.get_by_text("1 with an alert (1 URGENT), 1 meeting")).to_be_visible()
    page.get_by_role("button", name="Y is yes").click()
    choose(page, "N is", "yes")
    expect(page.get_by_text("1 with an alert (1 URGENT), 2 meeting")).to_be_visible()
    page.get_by_role("button", name="Change my answers").click()
    choose(page, "Repeat BP", "Leave it out")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("0 with an alert, 0 meeting")).to_be_visible()


def test_a_daily_list_is_matched_once(browser, tmp_path):
    monday = (FAULTS / "list-short-headers.csv").read_bytes()
    with dashboard(folder=tmp_path) as server, visit(browser, server) as page:
        open_page(page, "Clinic list")
        upload(page, "monday.csv", monday)
        page.get_by_role("button", name="Confirm").click()
        expect(page.get_by_text("6 women: 4 with an alert (3 URGENT)")).to_be_visible()
    with dashboard(folder=tmp_path) as server, visit(browser, server) as page:
        open_page(page, "Clinic list")
        upload(page, "tuesday.csv", monday.replace(b"176,118", b"116,78"))
        expect(page.get_by_text("6 women: 3 with an alert (2 URGENT)")).to_be_visible()
        page.get_by_text("as you matched these headers before").click()
        wait_for_fold(page)
        choose(page, "Unit of Fasting glucose", "mg/dL")
        page.get_by_role("button", name="It is in mmol/L").click()
        choose(page, "Column for Haemoglobin", "No column")
        expect(page.get_by_text("Not checked: haemoglobin")).to_be_visible()
    assert b"0412" not in b"".join(path.read_bytes() for path in (tmp_path / "data").rglob("*.json"))


def test_the_way_from_threshold_leads_to_that_model_and_not_to_a_saved_one(browser):
    with dashboard() as server, visit(browser, server) as page:
        fit_example(page)
        open_page(page, "Library")
        page.get_by_role("textbox", name="Name").fill("Earlier 10%")
        page.get_by_role("button", name="Save, with its threshold").click()
        expect(page.get_by_text("It is now offered")).to_be_visible()
        open_page(page, "Assess")
        choose(page, "Local model", "Saved: Earlier 10%")
        open_page(page, "Threshold")
        page.get_by_role("button", name="Assess a woman at this threshold").click()
        expect(page.get_by_role("combobox", name="Local model")).to_have_value(re.compile(": Pre-eclampsia$"))
