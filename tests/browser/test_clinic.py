import io
import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from gravida.reporting.clinic.visit_wording import VERDICTS
from tests.browser.clinic import card, enter, show_her_result, tab_to
from tests.browser.driving import (
    LAPTOP,
    PHONE,
    choose,
    dashboard,
    fit_example,
    open_page,
    settle,
    upload,
    visit,
    wait_for_fold,
)
from tests.faults import FAULTS

CLINICAL = Path(__file__).parents[1] / "clinical"
USUAL = {"Age": "30", "Gestation": "12+0", "Fetuses": "1", "Previous births": "0", "Ethnicity": "White"}
USUAL |= {"Height": "164", "Weight": "69", "Systolic": "115", "Diastolic": "70"}


def by_keyboard(page, typed, history=None):
    """With no history, everything is answered by "None of these"."""
    keys = page.keyboard
    for label, value in typed.items():
        tab_to(page, "combobox" if label == "Ethnicity" else "textbox", label)
        keys.type(value)
        if label == "Ethnicity":
            expect(page.get_by_role("option")).to_have_count(1)
            keys.press("Tab")
    for question, arrow in (history or {}).items():
        tab_to(page, "radiogroup", question)
        keys.press(arrow)
    for button in ("Show her result",) if history else ("None of these", "Show her result"):
        settle(page)
        tab_to(page, "button", button)
        keys.press("Enter")
    expect(page.locator(".visit")).to_be_visible()


def verdicts(page):
    return page.locator(".checklists .answer").all_inner_texts()


def next_woman(page):
    tab_to(page, "button", "Next woman")
    page.keyboard.press("Enter")
    expect(page.locator(".visit")).to_have_count(0)
    settle(page)
    assert {box.input_value() for box in page.get_by_role("textbox").all()} == {""}
    expect(page.get_by_role("radio", name="unknown", checked=True)).to_have_count(11)


def test_three_women_by_keyboard_alone(page, server):
    open_page(page, "Assess")
    by_keyboard(page, USUAL | {"Systolic": "165", "Diastolic": "112"})
    expect(page.locator(".visit > :first-child")).to_contain_text("Severe hypertension")
    assert verdicts(page) == ["Undetermined", "Undetermined", "Criteria not met"]
    # The expected risk of the case "severe_pressure".
    expect(card(page, "Competing-risks")).to_contain_text("3.9%, or 1 in 26")
    expect(card(page, "Competing-risks")).to_contain_text("the alert above stands")
    box = page.locator(".visit").bounding_box()
    assert box["y"] + box["height"] <= LAPTOP["height"]
    next_woman(page)

    by_keyboard(page, USUAL, history={"Chronic hypertension": "ArrowRight", "A sister": "ArrowLeft"})
    assert verdicts(page) == ["Criteria met", "Criteria met", "Undetermined"]
    expect(card(page, "NG3")).to_contain_text("First-degree relative with diabetes")
    expect(card(page, "Competing-risks")).to_contain_text("No estimate")
    next_woman(page)

    twins = USUAL | {
        "Fetuses": "2",
        "Previous births": "1",
        "previous birth (weeks)": "40",
        "Time since": "2",
    }
    by_keyboard(page, twins)
    assert verdicts(page) == ["Criteria met", "Criteria not met", "Criteria not met"]
    expect(card(page, "Competing-risks")).to_contain_text("single fetus")
    assert page.url == f"{server.url}/assess"
    assert {path.name for path in server.folder.rglob("*")} == {"server.log", "data", "key"}


def test_a_unit_slip_is_named_and_her_record_fits_one_page(page):
    open_page(page, "Assess")
    numbers = {label: value for label, value in USUAL.items() if label != "Ethnicity"}
    enter(
        page, numbers | {"Height": "1.64", "Weight": "152 lb", "Haemoglobin": "10,8"}, {"Ethnicity": "White"}
    )
    page.get_by_role("button", name="None of these").click()
    page.get_by_role("button", name="Show her result").click()
    expect(page.get_by_role("alert").last).to_contain_text("it may be in metres")
    enter(page, {"Height": "164"})
    show_her_result(page)

    page.get_by_text("For counselling").click()
    expect(page.locator(".icons .affected")).to_have_count(4)
    page.get_by_text("Note for her record").click()
    expect(page.locator("code")).to_contain_text("Haemoglobin: 10.8 g/dL")
    sheet = page.context.new_page()
    sheet.set_content(page.locator("iframe[srcdoc]").get_attribute("srcdoc"))
    expect(sheet.get_by_text("Not known, or not measured")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", sheet.pdf(format="Letter"))) == 1

    page.get_by_role("button", name="Change her values").click()
    expect(page.locator(".visit")).to_have_count(0)
    expect(page.get_by_role("textbox", name="Weight")).to_have_value("152 lb")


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
    expect(page.locator(".results tbody tr")).to_contain_text(
        ["URGENT: Severe anaemia", "URGENT: Severe hypertension", "Raised blood"]
    )
    expected = pd.read_csv(CLINICAL / "cases.expected.csv")
    scored = pd.read_csv(io.BytesIO(download(page, "Download the scored list")))
    assert scored["id"].equals(expected["id"])
    assert scored["Aspirin to prevent pre-eclampsia, ACOG"].equals(expected["acog"].map(VERDICTS))
    risks = pd.to_numeric(scored["Preterm pre-eclampsia"].str.rstrip("%"), errors="coerce") / 100
    pd.testing.assert_series_equal(risks, expected["preterm_preeclampsia_risk"], atol=5e-4, check_names=False)
    page.get_by_role("button", name="Remove list.csv").click()
    expect(page.locator(".results")).to_have_count(0)


def risk_by_local_model(page):
    enter(
        page,
        {"Age": "34", "Height": "164", "Weight": "90"},
        {"Ethnicity": "Black", "Previous pregnancy": "no"},
    )
    page.get_by_role("button", name="None of these").click()
    expect(
        page.get_by_role("radiogroup", name="Smoker").get_by_role("radio", name="no", exact=True)
    ).to_be_checked()
    show_her_result(page)
    expect(card(page, "Local model")).to_contain_text("95% interval")
    return card(page, "Local model").inner_text()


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
        choose(page, "Local model", "Saved: Ours")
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


def test_an_invented_woman_fills_the_form_and_stays_marked(page):
    open_page(page, "Assess")
    page.get_by_role("button", name="Examples").click()
    page.get_by_role("button", name="Invented: Twins").click()
    expect(page.locator(".visit")).to_contain_text("An invented woman")
    assert verdicts(page)[:2] == ["Criteria met", "Criteria not met"]
    page.get_by_role("button", name="Change her values").click()
    expect(page.get_by_role("textbox", name="Fetuses")).to_have_value("2")
    expect(page.get_by_text("An invented woman")).to_be_visible()
    next_woman(page)
    expect(page.get_by_text("An invented woman")).to_have_count(0)


def test_on_a_phone_the_result_opens_on_its_alert(browser, server):
    with visit(browser, server, PHONE) as page:
        open_page(page, "Assess")
        enter(page, {"Systolic": "165", "Diastolic": "112"})
        show_her_result(page)
        expect(page.locator(".visit .alert")).to_be_in_viewport(ratio=1)


def test_none_of_these_holds_though_the_result_is_asked_for_at_once(page):
    open_page(page, "Assess")
    enter(page, {"Age": "30", "Fetuses": "1", "Previous births": "0", "Height": "164", "Weight": "69"})
    page.evaluate("""async () => {
      for (const label of ["None of these", "Show her result"]) {
        [...document.querySelectorAll("button")].find((button) => button.textContent === label).click();
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
    }""")
    expect(card(page, "NG133").locator(".answer")).to_have_text("Criteria not met", timeout=15_000)


def test_a_no_given_before_her_ethnicity_is_asked_again(page):
    open_page(page, "Assess")
    enter(page, {"Height": "164", "Weight": "60", "Previous births": "0"}, {"Ethnicity": "White"})
    page.get_by_role("button", name="None of these").click()
    settle(page)
    enter(page, {}, {"Ethnicity": "South Asian"})
    show_her_result(page)
    expect(card(page, "NG3").locator(".answer")).to_have_text("Undetermined")


def test_a_slip_in_one_box_does_not_hide_the_alert_of_another(page):
    open_page(page, "Assess")
    enter(page, {"Systolic": "170/115", "Haemoglobin": "118"})
    expect(page.get_by_role("alert")).to_contain_text(["Severe hypertension", "it may be in g/L"])
    enter(page, {"Previous births": "1"})
    page.get_by_text("Glucose and markers").click()
    page.get_by_role("button", name="Show her result").click()
    expect(page.get_by_text("No result yet")).to_be_in_viewport(ratio=1)
    expect(page.locator(".alert.urgent")).to_be_in_viewport(ratio=1)


def test_her_result_follows_the_local_model_unless_that_asks_for_more(page):
    fit_example(page)
    open_page(page, "Assess")
    risk_by_local_model(page)
    choose(page, "Local model", "No local model")
    expect(card(page, "Local model")).to_have_count(0)
    expect(card(page, "NG133")).to_be_visible()
    page.get_by_role("button", name="Change her values").click()
    show_her_result(page)
    page.get_by_role("combobox", name="Local model").click()
    page.get_by_role("option").last.click()
    expect(page.get_by_text("This model asks for more of her values")).to_be_visible()
    expect(page.get_by_role("textbox", name="Weight").first).to_have_value("90")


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


def test_changing_units_leaves_what_is_typed_as_it_was(page):
    open_page(page, "Assess")

    def units(*chosen):
        page.get_by_role("button", name="Units").click()
        for unit in chosen:
            page.get_by_text(unit, exact=True).click()
            settle(page)
        page.keyboard.press("Escape")

    units("lb")
    enter(page, {"Weight": "121", "Haemoglobin": "118"})
    units("kg", "g/L")
    expect(page.get_by_role("textbox", name="Weight (kg)")).to_have_value("121 lb")
    expect(page.get_by_text("54.9 kg")).to_be_visible()
    # That one was impossible in its unit, so the change of unit is its remedy.
    expect(page.get_by_role("textbox", name="Haemoglobin (g/L)")).to_have_value("118")


def test_no_answer_is_lost_on_the_way_to_her_result_or_back(page):
    open_page(page, "Assess")
    choose(page, "Ethnicity", "Black")
    page.get_by_role("combobox", name="Ethnicity").click()
    page.keyboard.press("Escape")
    page.get_by_role("radiogroup", name="Diabetes, type").get_by_text("yes").click()
    page.get_by_role("radiogroup", name="Its type").get_by_text("1").click()
    page.get_by_role("button", name="None of the others").click()
    page.get_by_text("Glucose and markers").click()
    enter(page, {"HbA1c": "41 mmol/mol"})
    show_her_result(page)
    assert verdicts(page) == ["Criteria met", "Criteria met", "Does not apply"]
    page.get_by_text("Note for her record").click()
    for answer in ("Ethnicity: Black", "Diabetes: Type 1", "HbA1c: 5.9 % (41 mmol/mol)"):
        expect(page.locator("code")).to_contain_text(answer)
    page.get_by_role("button", name="Change her values").click()
    expect(page.get_by_role("textbox", name="HbA1c")).to_be_visible()


def test_a_slow_click_counts_though_a_mended_slip_moves_the_button(page):
    open_page(page, "Assess")
    enter(page, {"Age": "29", "Height": "1.58"})
    button, refusal = page.get_by_role("button", name="Show her result"), page.get_by_text("No result yet")
    button.click()
    expect(refusal).to_be_visible()
    settle(page)
    page.get_by_role("textbox", name="Height").fill("158")
    button.hover()
    page.mouse.down()
    expect(refusal).to_have_count(0)
    page.mouse.up()
    expect(page.locator(".visit .checklists")).to_be_visible()
    page.get_by_role("button", name="Next woman").click()
    expect(page.get_by_role("textbox", name="Age")).to_be_focused()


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
