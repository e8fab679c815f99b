"""From a cohort to a scored woman. Each visit also fails if it asks any other host for anything."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from gravida import CrossValidation, Rule, make_cohort, read_table, save, validate
from tests.browser.clinic import card, enter, show_her_result
from tests.browser.driving import (
    carry_on,
    choose,
    dashboard,
    fit_example,
    open_fit_form,
    open_page,
    settle,
    upload,
    visit,
    words,
)
from tests.browser.sliding import hold, slider, slot
from tests.browser.test_network import click_a_node
from tests.real_cohorts import OPT
from tests.shared_files import shared


def drag_both_sliders(page):
    open_page(page, "Threshold")
    flagged = []
    for name, share in (("Cost ratio", 0.5), ("Threshold shift", 0.75)):
        hold(page, slider(page, name), 0.1, share)
        flagged.append(int(slot(page, "flagged-per-1000").inner_text().replace(",", "")))
        page.mouse.up()
        settle(page)
    assert flagged[0] > flagged[1]


def score_a_woman(page, numbers, answers):
    enter(page, numbers, answers)
    show_her_result(page)
    result = card(page, "Local model")
    said = re.fullmatch(r"(\d+) in ([\d,]+) ([\d.]+)%", result.locator(".figure").inner_text())
    assert 100 * int(said[1]) / int(said[2].replace(",", "")) == pytest.approx(float(said[3]), rel=0.1)
    expect(result).to_contain_text("lagged at the threshold")
    expect(page.locator(".neighbours svg").first).to_be_visible()
    return result


def test_from_the_uploaded_opt_trial_to_a_scored_woman(page):
    page.get_by_role("button", name="Upload a cohort").click()
    upload(page, "opt_trial.csv", shared("data/opt_trial.csv").read_bytes())
    choose(page, "Outcome", "Pre.eclamp")
    choose(page, "Predictors", *OPT[1])
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["823", "52", "28", "98"])
    page.get_by_role("button", name="Go on to the models").click()
    page.get_by_role("button", name="Fit the models").click()
    expect(page.locator(".js-plotly-plot .legendtext")).to_have_text(
        ["Patient network", "Logistic regression", "Logistic regression with splines"]
    )
    drag_both_sliders(page)
    open_page(page, "Network")
    assert click_a_node(page).startswith("Row ")
    open_page(page, "Assess")
    own = {re.compile("^Age$"): "31", "BMI": "33,5"}
    score_a_woman(page, own, {"Ethnicity": "Black", "Hypertension": "no", "Use.Tob": "no"})


def test_from_the_simulated_example_to_a_scored_woman(page):
    fit_example(page, "Simulated: pregnancy hypertension")
    drag_both_sliders(page)
    open_page(page, "Network")
    assert click_a_node(page).startswith("Row ")
    open_page(page, "Assess")
    expect(page.get_by_role("combobox", name="Local model")).to_have_value("No local model")
    choose(page, "Local model", "SIMULATED. Patient network: Pregnancy hypertension")
    numbers = {"Age": "35", "Previous births": "0", "Height": "162", "Weight": "62", "Haemoglobin": "11,8"}
    numbers |= {"Blood pressure": "126/79", "Weight before pregnancy": "61"}
    numbers |= {
        "Systolic pressure at an earlier visit": "128",
        "Diastolic pressure at an earlier visit": "80",
    }
    result = score_a_woman(page, numbers, {})
    expect(result).to_contain_text("SIMULATED DATA")
    expect(result).not_to_contain_text("filled in")


def test_bad_files_get_their_cause_and_the_work_is_kept(page):
    fit_example(page)
    open_page(page, "Cohort")
    upload(page, "empty.csv", b"")
    expect(page.get_by_role("alert")).to_contain_text("empty")
    expect(page.get_by_role("heading", name="OPT trial")).to_be_visible()

    rows = [
        f"{20 + i % 20},{'<7' if i == 3 else 11 + i % 3},no,{'yes' if i < 4 else 'no'}" for i in range(60)
    ]
    upload(page, "small.csv", "\n".join(["mother_age,hb,never,rare", *rows]).encode())
    choose(page, "Outcome", "never")
    choose(page, "Predictors", "hb")
    expect(page.get_by_role("alert")).to_contain_text("only one value")
    choose(page, "Outcome", "rare")
    expect(
        page.get_by_text(re.compile(words("<7").pattern + ".*row 5|row 5.*" + words("<7").pattern))
    ).to_be_visible()
    page.get_by_role("button", name=re.compile("missing")).first.click()
    page.get_by_role("button", name="Go on to the models").click()
    page.get_by_role("button", name="Fit the models").click()
    expect(page.get_by_role("alert")).to_contain_text("Too few events for 5 folds")

    carry_on(page, "OPT trial")
    open_page(page, "Models")
    expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()


def start_a_long_fit(page):
    fit_example(page)
    open_fit_form(page)
    page.get_by_text("How they are tested").click()
    page.get_by_role("spinbutton", name="Repeats").fill("100")
    page.get_by_role("button", name="Fit again").click()
    expect(page.get_by_role("progressbar")).to_be_visible()


def test_a_server_that_is_stopped_during_a_fit_leaves_no_worker_and_no_traceback(browser):
    with dashboard() as server:
        process = psutil.Process(server.pid)
        with visit(browser, server) as page:
            start_a_long_fit(page)
            while len(workers := process.children()) < 3:
                assert page.get_by_role("progressbar").is_visible()
                page.wait_for_timeout(200)
        process.terminate()
        assert psutil.wait_procs([process, *workers], timeout=60)[1] == []
        assert server.log.splitlines()[1:] == []


def test_fitting_survives_a_page_switch_and_can_be_cancelled(page):
    start_a_long_fit(page)
    open_page(page, "Cohort")
    open_page(page, "Models")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.get_by_text("repeated 3 times")).to_be_visible()


def test_a_saved_analysis_takes_its_file_back_and_keeps_its_threshold(browser, tmp_path):
    file = shared("data/opt_trial.csv")
    table = read_table(file)
    model = validate(make_cohort(table, "Pre.eclamp", OPT[1]), ["logistic"], CrossValidation(3, 1))[
        "logistic"
    ]
    (library := tmp_path / "data/analyses").mkdir(parents=True)
    save(model := model.with_rule(Rule("sensitivity", 0.8)), library / "Ours.gravida")
    with dashboard(folder=tmp_path) as server, visit(browser, server) as page:
        open_page(page, "Library")
        page.get_by_role("button", name="Open", exact=True).click()
        expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()
        open_page(page, "Cohort")
        upload(page, file.name, file.read_bytes())
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("823")
        open_page(page, "Threshold")
        expect(slot(page, "risk")).to_have_text(f"{model.operating_point.threshold:.1%}")
        open_page(page, "Report")
        expect(page.frame_locator("iframe").locator("pre")).to_contain_text("--sensitivity 0.8")
