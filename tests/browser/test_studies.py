import json

from playwright.sync_api import expect

from gravida.studies.runner import STUDIES
from tests.browser.driving import choose, open_page, settle
from tests.dashboard.commands import gravida


def test_a_study_can_be_cancelled_and_its_page_shows_what_the_command_prints(page):
    open_page(page, "Studies")
    page.get_by_text("Full size").click()
    page.get_by_role("button", name="Run the study").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("was cancelled")).to_be_visible()
    page.get_by_text("Full size").click()

    choose(page, "Study", STUDIES["lupus"].title)
    page.get_by_role("button", name="Run the study").click()
    printed = json.loads(gravida("study", "lupus", "--json").out)
    expect(page.get_by_text("Simulated data: not for care")).to_be_visible()
    for title in printed["tables"]:
        page.get_by_text(title, exact=True).first.click()
        settle(page)
        expect(page.locator(".results table").last).to_be_attached()
    page.get_by_text("Beside the published figures").click()
    auroc = page.locator(".results tr", has_text="AUROC").first
    expect(auroc).to_contain_text(f"{printed['models']['focused-network']['auroc']:.3f}")
    expect(auroc).to_contain_text("0.886")
