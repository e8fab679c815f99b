from playwright.sync_api import expect

from tests.browser.driving import choose, open_page, settle, visit
from tests.browser.sliding import hold, slider, slot


def test_the_shift_moves_without_the_server_and_outlasts_a_rerun(browser, server):
    sent = []
    with visit(browser, server) as page:
        page.on("websocket", lambda websocket: websocket.on("framesent", lambda frame: sent.append(frame)))
        page.reload()
        open_page(page, "Studies")
        choose(page, "Study", "Fetal loss in lupus (Ma 2021)")
        expect(slot(page, "shift")).to_have_text("+25%")
        slider(page, "Threshold shift").scroll_into_view_if_needed()
        settle(page)
        flagged, messages = int(slot(page, "flagged").inner_text()), len(sent)

        hold(page, slider(page, "Threshold shift"), 0.99, 0)
        expect(slot(page, "shift")).to_have_text("−20%")
        assert int(slot(page, "flagged").inner_text()) < flagged
        page.mouse.up()
        settle(page)
        assert len(sent) == messages > 0

        page.get_by_text("Network size", exact=True).click()
        expect(page.get_by_text("peaks at 14 units")).to_be_visible()
        settle(page)
        assert slot(page, "shift").inner_text() == "−20%"
