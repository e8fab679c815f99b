"""Whatever takes long shows a bar, and can be cancelled and started again."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, fit_example, open_fit_form, open_page, settle, upload, watched

FILE = b"age,ill\n" + b"".join(b"%d,%d\n" % (20 + row % 17, row % 3 == 0) for row in range(90))


@pytest.fixture(scope="module")
def server():
    with watched("serve", "--no-browser", script="held_up.py") as started:
        yield started


@contextmanager
def held_up(server, label):
    (server.folder / label).touch()
    try:
        yield
    finally:
        (server.folder / label).unlink()


def bar(page, label):
    return page.get_by_test_id("stProgress").filter(has_text=label)


def open_cohort(page):
    open_page(page, "Cohort")
    upload(page, "ward.csv", FILE)
    choose(page, "Outcome", "ill")
    choose(page, "Predictors", "age")


def cancel(page, label):
    expect(bar(page, label)).to_be_visible()
    page.get_by_role("button", name="Cancel", exact=True).click()
    again = page.get_by_role("button", name=f"{label} was cancelled")
    expect(again).to_be_visible()
    settle(page)
    return again


def test_a_cancelled_reading_leaves_the_work_in_hand(page, server):
    fit_example(page)
    open_page(page, "Cohort")
    with held_up(server, "Reading the file"):
        upload(page, "ward.csv", FILE)
        again = cancel(page, "Reading the file")
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("823")
    open_page(page, "Models")
    expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()
    open_page(page, "Cohort")
    again.click()
    expect(page.get_by_text("90 women were read")).to_be_visible()


def test_no_page_shows_the_old_cohort_while_the_new_one_is_read(page, server):
    fit_example(page)
    open_page(page, "Cohort")
    with held_up(server, "Reading the file"):
        upload(page, "ward.csv", FILE)
        open_page(page, "Threshold")
        expect(bar(page, "Reading the file")).to_be_visible()
        expect(page.locator(".explorer")).to_have_count(0)
    expect(page.get_by_text("has no outcome chosen yet")).to_be_visible()


def test_a_fit_that_ends_unseen_does_not_undo_the_next_choice(page, server):
    open_cohort(page)
    open_page(page, "Models")
    with held_up(server, "Fitting the models"):
        page.get_by_role("button", name="Fit the models").click()
        expect(bar(page, "Fitting the models")).to_be_visible()
        open_page(page, "Cohort")
    page.wait_for_timeout(5000)
    page.get_by_role("button", name="Remove age").click()
    expect(page.get_by_text("Choose predictors to fit a model")).to_be_visible()


def test_reading_again_keeps_the_chosen_columns(page, server):
    open_cohort(page)
    page.get_by_text("How the file was read").click()
    page.get_by_role("tab", name="Sheet and layout").click()
    page.get_by_text("The last rows are women").click()
    with held_up(server, "Reading the file"):
        page.get_by_role("button", name="Read again").click()
        expect(bar(page, "Reading the file")).to_be_visible()
        settle(page)
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["90", "30", "0", "0"])
    expect(page.get_by_test_id("stMultiSelect").first).to_contain_text("age")


@pytest.mark.parametrize(
    ("title", "view", "label", "result"),
    [
        ("Network", None, "Placing the women", ".network canvas"),
        ("Threshold", None, "Trying every threshold", ".explorer"),
        ("Cohort", None, "Checking the cohort", "text=Before you rely on this"),
        ("Report", None, "Writing the report", "iframe"),
        ("Models", "Calibration", "Drawing the chart", "text=Women grouped by risk"),
    ],
)
def test_a_slow_result_can_be_cancelled_and_had_after_all(page, server, title, view, label, result):
    fit_example(page)
    with held_up(server, label):
        open_page(page, title)
        if view:
            page.get_by_role("radio", name=view).click()
        again = cancel(page, label)
        expect(page.locator(result)).to_have_count(0)
    again.click()
    expect(page.locator(result)).to_be_visible()


def test_fitting_again_beside_the_second_cohort_shows_one_bar(page, server):
    fit_example(page)
    page.get_by_role("radio", name="Second cohort").click()
    settle(page)
    open_fit_form(page)
    with held_up(server, "Fitting the models"):
        page.get_by_role("button", name="Fit again").click()
        expect(bar(page, "Fitting the models")).to_be_visible()
        page.get_by_role("button", name="Cancel", exact=True).click()
        expect(bar(page, "Fitting the models")).to_have_count(0)
    expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()
    expect(page.get_by_role("button", name="Start again")).to_have_count(0)


def test_the_clinic_is_offered_a_model_as_soon_as_it_is_fitted(page, server):
    open_cohort(page)
    open_page(page, "Models")
    box = page.get_by_role("combobox", name="Local model")
    with held_up(server, "Fitting the models"):
        page.get_by_role("button", name="Fit the models").click()
        expect(bar(page, "Fitting the models")).to_be_visible()
        open_page(page, "Assess")
        expect(box).to_have_value("A local model is being fitted…")
    expect(box).to_have_value(re.compile(": ill"))


def test_what_start_draws_ahead_changes_no_pixel_of_it(page):
    page.wait_for_selector(".st-key-rehearsal .scatterlayer path", state="attached")
    settle(page)
    with_it = page.screenshot(animations="disabled")
    page.add_style_tag(content=".st-key-rehearsal { display: none !important }")
    assert page.screenshot(animations="disabled") == with_it
