import pytest
from playwright.sync_api import expect

from gravida.lessons.course import LESSONS
from tests.browser.driving import LAPTOP, PHONE, open_page, settle, visit


def test_a_move_needs_no_server_and_its_link_restores_it_for_another_student(browser, server):
    sent = []
    with visit(browser, server) as page, visit(browser, server) as other:
        page.on("websocket", lambda websocket: websocket.on("framesent", lambda frame: sent.append(frame)))
        page.reload()
        open_page(page, "Lessons")
        expect(page.get_by_text("97.6%")).to_have_count(2)
        expect(page.get_by_text("97.6%").filter(visible=True)).to_have_count(0)
        page.get_by_role("button", name="Labels spreading").click()
        expect(page.locator(".takeaway")).to_contain_text("0 of the 108")
        settle(page)
        messages = len(sent)

        page.get_by_role("slider", name="Outcomes hidden").press("Home")
        page.get_by_role("slider", name="Spreading").press("End")
        page.get_by_role("button", name="Reveal").click()
        expect(page.locator(".takeaway")).to_be_focused()
        page.get_by_role("button", name="Link", exact=True).click()
        settle(page)
        assert len(sent) == messages > 0
        link = page.get_by_role("textbox", name="Link to this lesson").input_value()
        assert link == page.url == f"{server.url}/lessons?lesson=spreading&hidden=50&step=100&answer=shown"

        other.goto(link)
        expect(other.locator(".takeaway")).to_contain_text("By step 100, outcomes have reached 60 of the 60")
        expect(other.locator(".takeaway")).to_be_visible()
        other.get_by_role("button", name="Reset").click()
        expect(other.locator(".takeaway")).to_be_hidden()
        expect(other.locator(".takeaway")).to_contain_text("0 of the 108")
        assert other.url.endswith("hidden=90&step=0")
        expect(page.locator(".takeaway")).to_contain_text("60 of the 60")

        page.get_by_role("button", name="Leakage").click()
        expect(page).to_have_url(f"{server.url}/lessons?lesson=leakage")
        expect(page.locator(".takeaway")).to_contain_text("noise")
        page.go_back()
        expect(page.locator(".takeaway")).to_contain_text("60 of the 60")
        open_page(page, "Assess")
        assert page.url == f"{server.url}/assess"


def test_a_garbled_link_opens_the_defaults(page, server):
    page.goto(f"{server.url}/lessons?lesson=%3Cb%3E&prevalence=lots&age=41")
    expect(page.locator(".takeaway")).to_contain_text("97.6%")
    page.get_by_role("slider").press("ArrowRight")
    expect(page).to_have_url(f"{server.url}/lessons?lesson=accuracy&prevalence=5")


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_every_lesson_fits_the_screen_in_readable_type(browser, server, viewport):
    with visit(browser, server, viewport) as page:
        open_page(page, "Lessons")
        for lesson in LESSONS:
            page.get_by_role("button", name=lesson.title).click()
            expect(page.get_by_role("heading", name=lesson.question)).to_be_visible()
            expect(page.get_by_text("Simulated data")).to_be_visible()
            if viewport is PHONE:
                # What a phone's browser leaves of its screen.
                page.set_viewport_size(PHONE | {"height": 664})
            expect(reveal := page.get_by_role("button", name="Reveal")).to_be_in_viewport(ratio=1)
            reveal.click()
            for key in ("Home", "End"):
                page.get_by_role("slider").last.press(key)
                parts = page.locator(".frame :is(figcaption, li, dt, dd, b, span, svg, p)").evaluate_all(
                    """parts => parts.map(part => ({
                        ...part.getBoundingClientRect().toJSON(),
                        type: parseFloat(getComputedStyle(part).fontSize),
                    }))"""
                )
                assert min(part["left"] for part in parts) >= 0
                assert max(part["right"] for part in parts) <= viewport["width"]
                assert min(part["type"] for part in parts) >= 14
                for part in (page.get_by_role("slider"), page.locator("figure"), page.locator(".takeaway")):
                    expect(part.first).to_be_in_viewport(ratio=1)
                assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
                assert viewport is PHONE or max(part["bottom"] for part in parts) <= viewport["height"]
