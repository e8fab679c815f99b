"""She carries on where she was, with no Save pressed."""

import psutil
from playwright.sync_api import expect

from tests.browser.clinic import set_units
from tests.browser.driving import (
    carry_on,
    choose,
    dashboard,
    kept_work,
    open_fit_form,
    open_page,
    settle,
    upload,
    visit,
    watched,
)
from tests.dashboard.working import FILE, SECOND

FITTED = "AUROC (95% interval)"


def fit_her_file(page, name):
    open_page(page, "Cohort")
    upload(page, name, FILE)
    choose(page, "Outcome", "ill")
    choose(page, "Predictors", "marker", "mheight")
    open_page(page, "Models")
    page.get_by_role("button", name="Fit the models").click()
    expect(page.get_by_text(FITTED)).to_be_visible()
    settle(page)


def results(page):
    expect(page.get_by_text(FITTED)).to_be_visible()
    expect(page.get_by_text("2,000 resamples")).to_be_visible()
    settle(page)
    return page.get_by_role("table").first.inner_text()


def test_a_server_killed_mid_fit_carries_on_in_the_same_tab(browser, tmp_path):
    held_up = tmp_path / "Fitting the models"
    with watched("serve", "--no-browser", script="held_up.py", folder=tmp_path) as first:
        page = browser.new_context().new_page()
        page.goto(first.entrance)
        fit_her_file(page, "ward.csv")
        before = results(page)
        held_up.touch()
        open_fit_form(page)
        page.get_by_text("More models, by paper").click()
        choose(page, "Ma 2021", "Decision tree")
        page.get_by_role("button", name="Fit again").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        psutil.Process(first.pid).kill()
    with watched("serve", "--no-browser", script="held_up.py", folder=tmp_path, port=first.port) as second:
        # No fit can run yet, so these are the kept ones.
        page.reload()
        expect(page.get_by_role("progressbar").first).to_be_visible()
        expect(page.get_by_role("table").first).to_have_text(before, use_inner_text=True)
        held_up.unlink()
        expect(page.get_by_role("table").first).to_contain_text("Decision tree")
        assert 'File "' not in second.log
    page.context.close()


def test_her_first_click_after_a_restart_counts_without_a_reload(browser, tmp_path):
    memory = "sessionStorage['gravida-tab']"
    with dashboard(folder=tmp_path) as first:
        page = browser.new_context().new_page()
        page.goto(first.entrance)
        fit_her_file(page, "ward.csv")
        open_page(page, "Cohort")
        before = page.evaluate(memory)
    with dashboard(folder=tmp_path, port=first.port) as second:
        for _ in range(120):
            if page.evaluate(memory) == before:
                page.wait_for_timeout(250)
        expect(page.get_by_role("progressbar")).to_have_count(0)
        settle(page)
        page.get_by_role("button", name="Remove mheight").click()
        expect(page.get_by_role("button", name="Return to the fitted models")).to_be_visible()
        assert 'File "' not in second.log
    page.context.close()


def test_a_reload_keeps_her_recalibration_and_her_undo(page):
    fit_her_file(page, "reloaded.csv")
    page.get_by_role("radio", name="Second cohort").click()
    settle(page)
    upload(page, "later.csv", SECOND)
    page.get_by_role("button", name="Recalibrate to this cohort").click()
    expect(page.get_by_role("button", name="Undo the recalibration")).to_be_visible()
    open_page(page, "Threshold")
    page.reload()
    expect(correction := page.get_by_text("later.csv").filter(visible=True).first).to_be_visible()
    page.get_by_role("button", name="Undo").filter(visible=True).first.click()
    expect(correction).to_be_hidden()
    page.get_by_role("button", name="Redo").filter(visible=True).first.click()
    expect(correction).to_be_visible()


def test_a_new_tab_finds_her_work_on_start_and_can_delete_it(browser, tmp_path):
    with dashboard(folder=tmp_path) as server:
        with visit(browser, server) as page:
            fit_her_file(page, "ward.csv")
            before = results(page)
        with visit(browser, server) as page:
            carry_on(page, "ward.csv")
            assert results(page) == before
            open_page(page, "Start")
            kept_work(page, "ward.csv").get_by_role("button", name="Delete").click()
            page.get_by_role("button", name="Delete it for good").click()
            expect(page.get_by_text("Your work", exact=True)).to_have_count(0)
            open_page(page, "Models")
            expect(page.get_by_text("This page needs a cohort")).to_be_visible()
    assert list((tmp_path / "data" / "work").iterdir()) == []


def test_a_duplicated_tab_has_her_work_but_not_her_form_and_overwrites_nothing(page):
    fit_her_file(page, "duplicated.csv")
    open_page(page, "Assess")
    page.get_by_role("textbox", name="Age").first.fill("41")
    page.keyboard.press("Tab")
    settle(page)
    with page.expect_popup() as opened:
        page.evaluate("window.open(location.href)")
    copy = opened.value
    expect(copy.get_by_role("combobox", name="Local model")).to_be_enabled()
    expect(copy.get_by_role("textbox", name="Age").first).to_have_value("")
    for tab, dropped in ((page, "marker"), (copy, "mheight")):
        open_page(tab, "Cohort")
        tab.get_by_role("button", name=f"Remove {dropped}").click()
        settle(tab)
    for tab, left in ((page, "mheight"), (copy, "marker")):
        tab.reload()
        expect(tab.get_by_test_id("stMultiSelect").first).to_have_text(f"Predictors{left}")


def test_a_womans_form_and_a_list_survive_a_reload_and_never_reach_the_disk(browser, tmp_path):
    with dashboard(folder=tmp_path) as server, visit(browser, server) as page:
        open_page(page, "Clinic list")
        upload(page, "monday.csv", b"id,age,systolic,diastolic\nZQ4471,33,171,113\n")
        expect(page.get_by_text("ZQ4471")).to_be_visible()
        open_page(page, "Assess")
        set_units(page, "lb")
        weight = page.get_by_role("textbox", name="Weight (lb)").first
        weight.fill("173.25")
        page.keyboard.press("Tab")
        open_page(page, "Clinic list")
        page.reload()
        expect(page.get_by_text("ZQ4471")).to_be_visible()
        open_page(page, "Assess")
        expect(weight).to_have_value("173.25")
        page.reload()
        expect(weight).to_have_value("173.25")
        assert "173.25" not in page.evaluate("JSON.stringify([sessionStorage, localStorage, location.href])")
        page.get_by_role("button", name="Next woman").click()
        settle(page)
        page.reload()
        expect(weight).to_have_value("")
    on_disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert (b"173.25" in on_disk, b"ZQ4471" in on_disk) == (False, False)
