from playwright.sync_api import expect

from tests.browser.driving import settle


def frame(page):
    return page.locator(".network .frame")


def click_a_node(page, node=7):
    """Clicks a woman on the canvas with the mouse, and returns her label, such as "Row 12"."""
    expect(frame(page).locator("canvas")).to_be_visible()
    settle(page)
    frame(page).scroll_into_view_if_needed()
    spot = frame(page).evaluate("(e, id) => e.network.canvasToDOM(e.network.getPosition(id))", node)
    box = frame(page).locator("canvas").bounding_box()
    page.mouse.click(box["x"] + spot["x"], box["y"] + spot["y"])
    settle(page)
    caption = page.get_by_text("beside her 3 strongest links")
    expect(caption).to_be_visible()
    return caption.inner_text().split(",")[0]
