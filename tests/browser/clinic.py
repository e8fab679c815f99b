"""Using the Assess page."""

from playwright.sync_api import expect

from tests.browser.driving import settle


def card(page, source):
    """A risk's row, with what lies a click behind it."""
    return page.locator(".visit .risks details", has_text=source)


def enter(page, numbers, choices=()):
    for label, value in numbers.items():
        page.get_by_role("textbox", name=label).first.fill(value)
        page.keyboard.press("Tab")
    for label, option in dict(choices).items():
        page.get_by_role("combobox", name=label).first.select_option(label=option)
    settle(page)


def show_her_result(page):
    """Waits for that of what is in the boxes now."""
    if page.locator(".visit input:focus").count():
        page.keyboard.press("Enter")
    expect(page.locator(".visit.unsettled")).to_have_count(0)


def advice(page, topic):
    """The code of each rule that is shown."""
    show_her_result(page)
    return [rule.get_attribute("data-code") for rule in page.locator(f".advice.{topic} [data-code]").all()]


def set_units(page, *units):
    page.get_by_role("button", name="Policy and units").click()
    for unit in units:
        page.get_by_role("dialog").get_by_text(unit, exact=True).click()
    page.get_by_role("button", name="Save the policy").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
