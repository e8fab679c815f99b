"""From a cohort to a scored woman. Each visit also fails if it asks any other host for anything."""

import re

from playwright.sync_api import expect

from tests.browser.driving import choose, fit_example, open_page, upload, words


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

    page.get_by_role("button", name="Return to the fitted models").click()
    expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()


def test_fitting_survives_a_page_switch_and_can_be_cancelled(page):
    fit_example(page)
    page.get_by_text("How they are tested").click()
    page.get_by_role("spinbutton", name="Repeats").fill("100")
    page.get_by_role("button", name="Fit again").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    open_page(page, "Cohort")
    open_page(page, "Models")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.get_by_text("repeated 3 times")).to_be_visible()
