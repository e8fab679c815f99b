import json
from pathlib import Path

from playwright.sync_api import expect

from gravida.studies.runner import STUDIES
from tests.browser.driving import choose, open_page, settle, upload
from tests.cli.commands import gravida
from tests.dashboard.working import FILE


def test_a_study_can_be_cancelled_and_its_page_shows_what_the_command_prints(page):
    open_page(page, "Studies")
    page.get_by_text("Full size", exact=True).click()
    page.get_by_role("button", name="Run the study").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("was cancelled")).to_be_visible()
    page.get_by_text("Full size", exact=True).click()

    choose(page, "Study", STUDIES["lupus"].title)
    printed = json.loads(gravida("study", "lupus", "--json").out)
    expect(page.get_by_text("Simulated data: not for care")).to_be_visible()
    expect(page.locator(".intervals .track .diamond")).to_have_count(2)
    for title in printed["tables"]:
        page.get_by_text(title, exact=True).first.click()
        settle(page)
        expect(page.locator(".results table").last).to_be_attached()
    page.get_by_text("Beside the published figures").click()
    auroc = page.locator(".results tr", has_text="AUROC").first
    expect(auroc).to_contain_text(f"{printed['models']['focused-network']['auroc']:.3f}")
    expect(auroc).to_contain_text("0.886")


def test_naming_the_outcome_keeps_a_study_and_a_saved_analysis_offers_none_on_its_cohort(page):
    open_page(page, "Cohort")
    upload(page, "studied.csv", FILE)
    choose(page, "Outcome", "ill")
    choose(page, "Predictors", "marker", "mheight")
    open_page(page, "Studies")
    choose(page, "Study", STUDIES["lupus"].title)
    page.get_by_text("My cohort", exact=True).click()
    settle(page)
    page.get_by_role("button", name="Run the study").click()
    expect(finished := page.get_by_text("Beside the published figures")).to_be_visible()
    open_page(page, "Cohort")
    page.get_by_role("button", name="Name it").click()
    page.get_by_role("textbox", name="The outcome in plain words").fill("Unwell")
    page.get_by_role("button", name="Use this name").click()
    expect(page.locator(".st-key-in-hand")).to_contain_text("Unwell")
    open_page(page, "Studies")
    expect(finished).to_be_visible()

    open_page(page, "Library")
    upload(page, "whole.gravida", (Path(__file__).parents[1] / "storage/version2.gravida").read_bytes())
    page.get_by_role("button", name="Import it").click()
    page.locator(".st-key-open-whole").get_by_role("button").click()
    expect(page.get_by_role("table").first).to_contain_text("ACOG")
    open_page(page, "Studies")
    expect(page.get_by_text("My cohort", exact=True)).to_have_count(0)
