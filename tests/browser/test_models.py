"""The Models page: its views, comparators with no model, and a second cohort."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import logit
from sklearn.metrics import average_precision_score, roc_auc_score

from gravida import CrossValidation, Recipe, save, validate
from tests.browser.driving import (
    PHONE,
    choose,
    fit_example,
    open_fit_form,
    open_page,
    settle,
    upload,
    visit,
    wait_for_fold,
    wait_for_models,
    words,
)
from tests.invented import planted

OPENING = ["Patient network", "Logistic regression", "Logistic regression with splines"]


def view(page, name):
    page.get_by_role("radio", name=name, exact=True).click()
    settle(page)


def as_file(cohort, **more):
    return cohort.values.assign(outcome=cohort.outcome.astype(int), **more).to_csv(index=False).encode()


def open_cohort(page, content, *predictors):
    page.get_by_role("button", name="Upload a cohort").click()
    upload(page, "first.csv", content)
    choose(page, "Outcome", "outcome")
    choose(page, "Predictors", *predictors)
    page.get_by_role("button", name="Go on to the models").click()
    expect(page.get_by_role("heading", level=1, name="Models")).to_be_visible()
    settle(page)


def test_each_view_of_the_example_with_a_guideline(page):
    fit_example(page)
    page.get_by_text("Compare with a guideline").click()
    page.get_by_text("What tuning chose").hover()  # the fold has stopped moving once this can be reached
    settle(page)
    choose(page, "Guidelines and published models", "ACOG and USPSTF rule")
    legend = page.locator(".js-plotly-plot .legendtext")
    expect(legend).to_have_text([*OPENING, "ACOG and USPSTF rule"])
    expect(page.locator(".intervals .track .dot")).to_have_count(4)
    expect(page.get_by_text("so they count for nobody")).to_be_visible()
    view(page, "Precision-recall")
    expect(page.locator(".ytitle")).to_contain_text("precision")
    view(page, "Calibration")
    choose(page, "Calibration of", "Logistic regression")
    expect(legend.first).to_have_text("Logistic regression")
    view(page, "Risks by outcome")
    expect(legend).to_have_text(["Unaffected", "Affected"])
    page.get_by_text("Show as a table").click()
    expect(page.get_by_role("button", name="Download this table")).to_be_visible()
    page.get_by_text("Each guideline or marker against").click()
    expect(page.get_by_role("cell", name=re.compile(" minus "))).to_have_count(5)
    expect(page.get_by_role("columnheader", name="DeLong's p")).to_have_count(0)
    view(page, "Subgroups")
    choose(page, "Group the women by", "Clinic")
    expect(page.get_by_role("cell", name="New York", exact=True)).to_be_visible()
    expect(page.get_by_role("columnheader", name="False-positive rate")).to_be_visible()
    page.get_by_text("Which variables matter").click()
    page.get_by_role("button", name="Shuffle each variable").click()
    expect(page.locator(".xtitle").filter(has_text="Fall in AUROC")).to_be_visible()


def test_an_own_marker_needs_no_model_and_no_predictors(page):
    cohort, risk = planted(500)
    open_cohort(page, as_file(cohort, marker=np.round(10 - logit(risk), 5)))
    choose(page, "Your own risk or marker", "marker")
    page.get_by_text("lower is worse").click()
    expect(page.get_by_role("heading", level=2)).to_contain_text(
        f"{roc_auc_score(cohort.outcome, risk):.2f} ("
    )
    expect(page.get_by_role("radio", name="Calibration")).to_have_count(0)
    expect(page.get_by_role("button", name="Fit the models")).to_have_count(0)
    expect(page.locator(".results td").last).to_contain_text(" to ")


def test_a_second_cohort_at_higher_risk_and_recalibration_to_it(page):
    open_cohort(page, as_file(planted(500)[0]), "a", "b")
    page.get_by_role("button", name="Fit the models").click()
    view(page, "Second cohort")
    upload(page, "first.csv", as_file(planted(500)[0]))
    expect(page.get_by_role("alert")).to_contain_text("would flatter it")
    upload(page, "second.csv", as_file(planted(800, seed=1, base=-1.0)[0]))
    rows = page.locator(".results", has_text="Recalibrated").locator("tbody tr")
    expect(rows).to_have_count(2)
    ratios = {"Recalibrated" in row.inner_text(): float(row.inner_text().split()[-2]) for row in rows.all()}
    assert ratios[False] > 1.5
    assert ratios[True] == pytest.approx(1, abs=0.05)
    page.get_by_role("button", name="Recalibrate to this cohort").click()
    open_page(page, "Threshold")
    page.get_by_role("combobox", name="Set by").select_option("Youden's cut")
    settle(page)
    open_page(page, "Models")
    expect(rows).to_have_count(2)
    page.get_by_role("button", name="Undo the recalibration").click()
    expect(page.get_by_role("button", name="Recalibrate to this cohort")).to_be_visible()
    page.get_by_role("button", name="Remove second.csv").click()
    expect(rows).to_have_count(0)


def test_a_guidelines_questions_are_answered_in_place_and_the_models_stay(page):
    columns = {"weight": 70, "interval": ["first", "24", "36", "48", "60"] * 100, "BMI": [25, 35] * 250}
    open_cohort(page, as_file(planted(500)[0], **columns), "a")
    page.get_by_role("button", name="Fit the models").click()
    view(page, "ROC")
    page.get_by_text("Compare with a guideline").click()
    wait_for_fold(page)
    choose(page, "Guidelines and published models", "NICE NG3 rule")
    expect(page.get_by_text("left out until this is settled")).to_be_visible()
    page.get_by_role("button", name="It is something else").click()
    page.get_by_role("button", name="In months").click()
    expect(page.locator(".js-plotly-plot .legendtext")).to_have_text([*OPENING, "NICE NG3 rule"])


def test_a_guideline_is_given_a_column_that_it_missed(page):
    cohort, _ = planted(500)
    obese, relative = np.arange(500) % 5 == 0, np.arange(500) % 4 == 0
    open_cohort(page, as_file(cohort, **{"BMI (kg/m²)": 25 + 10 * obese, "fhx": 1 * relative}), "a")
    page.get_by_text("Compare with a guideline").click()
    wait_for_fold(page)
    choose(page, "Guidelines and published models", "NICE NG3 rule")
    table = page.locator(".results").first
    expect(table).to_contain_text(f"{roc_auc_score(cohort.outcome, obese):.2f} (")
    choose(page, "Your own risk or marker", "b")
    page.get_by_text("Match columns").click()
    choose(page, "Add a variable", "First-degree relative with diabetes")
    choose(page, "Column for First-degree relative", "fhx")
    precision = average_precision_score(cohort.outcome, obese | relative)
    assert f"{precision:.3f}" != f"{average_precision_score(cohort.outcome, obese):.3f}"
    expect(table).to_contain_text(f"{precision:.3f}")
    expect(page.get_by_role("radiogroup", name="b", exact=True)).to_be_visible()
    found = f"{(obese | relative)[cohort.outcome == 1].mean():.1%}"
    expect(page.get_by_role("heading", level=2)).to_contain_text(found)
    open_page(page, "Threshold")
    expect(page.get_by_role("row", name=re.compile("^Sensitivity"))).to_contain_text(found)
    open_page(page, "Models")
    expect(table).to_contain_text(f"{precision:.3f}")


def test_escape_keeps_an_answer_and_an_undone_choice_keeps_the_models(page):
    open_cohort(page, as_file(planted(300)[0]), "a")
    page.get_by_role("button", name="Fit the models").click()
    view(page, "ROC")
    open_page(page, "Cohort")
    (outcome := page.get_by_role("combobox", name="Outcome")).click()
    page.keyboard.press("Escape")
    settle(page)
    expect(outcome).to_have_value("outcome")
    choose(page, "Outcome", "Not chosen", "outcome")
    open_page(page, "Models")
    expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()


def test_a_saved_analysis_is_fitted_again_as_it_was_fitted_first(page, server):
    recipe, split = Recipe("logistic", seed=7, discretise=True), CrossValidation(4, 1)
    (folder := server.folder / "data/analyses").mkdir(parents=True, exist_ok=True)
    save(validate(planted(300)[0], [recipe], split, seed=7)["logistic"], saved := folder / "Banded.gravida")
    open_page(page, "Library")
    page.get_by_role("button", name="Open", exact=True).click()
    table = page.locator(".results").first
    expect(table).to_contain_text("Logistic regression")
    saved.unlink()
    wait_for_models(page)
    before = table.inner_text()
    open_fit_form(page)
    page.get_by_role("button", name="Fit again").click()
    settle(page)
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    settle(page)
    expect(page.get_by_text("stratified 4-fold cross-validation.")).to_be_visible()
    assert table.inner_text() == before


def test_a_second_cohort_with_other_headers_is_matched_on_the_page(page):
    first, second = (planted(400, seed)[0] for seed in (0, 1))
    open_page(page, "Cohort")
    upload(page, "first.csv", first.values.assign(ill=first.outcome).to_csv(index=False).encode())
    choose(page, "Outcome", "ill")
    choose(page, "Predictors", "a", "b")
    open_page(page, "Models")
    page.get_by_role("button", name="Fit the models").click()
    page.get_by_text("Second cohort", exact=True).click()
    renamed = second.values.assign(ill=second.outcome).rename(columns={"b": "second b"})
    upload(page, "second.csv", renamed.to_csv(index=False).encode())
    choose(page, "Its column", "second b")
    verdict = page.get_by_text(words("In second.csv, the AUROC is"))
    before = verdict.inner_text()
    page.get_by_text("Match columns").click()
    wait_for_fold(page)
    choose(page, "Column for a", "c")
    expect(verdict).not_to_have_text(before)
    choose(page, "Column for a", "No column")
    choose(page, "Its column", "a")
    expect(verdict).to_have_text(before)


def test_an_outcome_can_be_named_in_plain_words(page):
    open_cohort(page, as_file(planted(300)[0]), "a")
    open_page(page, "Cohort")
    page.get_by_role("button", name="Name it").click()
    page.get_by_role("textbox", name="in plain words").fill("Fetal loss")
    page.get_by_role("button", name="Use this name").click()
    expect(page.locator(".st-key-in-hand")).to_contain_text("Fetal loss")


def test_on_a_phone_start_loads_plotly_and_an_example_opens_on_its_pictures(browser, server):
    with visit(browser, server, PHONE) as page:
        page.wait_for_function("() => window.Plotly")
        fit_example(page)
        expect(page.locator(".st-key-verdict h2")).to_be_in_viewport()
        for title, picture in (("Cohort", ".distributions figure"), ("Studies", ".intervals .track .dot")):
            open_page(page, title)
            expect(page.locator(picture).first).to_be_in_viewport()
        expect(page.locator(".st-key-in-hand").get_by_text("OPT trial")).to_be_hidden()
