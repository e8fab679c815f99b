import pytest
from playwright.sync_api import expect

from gravida.cohorts.examples import EXAMPLES
from tests.browser.driving import choose, fit_example, open_page, settle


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
    name = page.locator(".st-key-neighbours").get_by_role("heading")
    expect(name).to_be_visible()
    return name.inner_text()


def view(page):
    return frame(page).evaluate("e => ({scale: e.network.getScale(), ...e.network.getViewPosition()})")


def picture(page):
    return frame(page).locator("canvas").evaluate("canvas => canvas.toDataURL()")


def her_age(page):
    return page.locator(".st-key-neighbours tr", has_text="Age (years)").locator("td").nth(1)


@pytest.fixture
def network(page):
    fit_example(page)
    open_page(page, "Network")
    expect(frame(page).locator("canvas")).to_be_visible()
    return page


def test_a_click_the_keyboard_or_the_form_shows_her_values(network, server):
    ages, number = (
        EXAMPLES["opt-trial"].cohort().values["Age (years)"],
        network.get_by_role("textbox", name="Woman"),
    )
    row = int(click_a_node(network).removeprefix("Row "))
    expect(her_age(network)).to_have_text(f"{ages[row]:g}")
    expect(number).to_have_value(str(row))
    number.fill(str(ages.idxmax()))
    number.press("Enter")
    expect(her_age(network)).to_have_text(f"{ages.max():g}")
    open_page(network, "Lessons")
    open_page(network, "Network")
    expect(her_age(network)).to_have_text(f"{ages.max():g}")

    network.get_by_role("button", name="Place a new woman").click()
    network.get_by_role("textbox", name="Age").fill("31,25")
    network.get_by_role("textbox", name="BMI").fill("27")
    choose(network, "Smoker", "no")
    choose(network, "Diabetes", "no")
    network.get_by_role("button", name="Place her").click()
    expect(her_age(network)).to_have_text("31.25")
    network.get_by_role("button", name="Remove her").click()
    expect(her_age(network)).to_have_count(0)
    network.get_by_role("button", name="Place a new woman").click()
    expect(network.get_by_role("textbox", name="Age")).to_have_value("")
    assert {path.name for path in server.folder.iterdir()} <= {"server.log", "data"}
    assert not any(b"31,25" in path.read_bytes() for path in server.folder.rglob("*") if path.is_file())


def test_recolouring_clicking_and_a_plain_wheel_keep_the_zoom(network):
    whole = view(network)
    network.get_by_role("button", name="Zoom in").click()
    settle(network)
    zoomed, by_outcome = view(network), picture(network)
    assert zoomed["scale"] > 1.5 * whole["scale"]
    choose(network, "Colour by", "Colour by risk")
    expect(network.get_by_role("list", name="Legend")).to_contain_text("or more")
    settle(network)
    assert picture(network) != by_outcome
    places = frame(network).evaluate("e => e.network.getPositions()")
    central = min(places, key=lambda n: abs(places[n]["x"] - zoomed["x"]) + abs(places[n]["y"] - zoomed["y"]))
    click_a_node(network, int(central))
    assert view(network) == pytest.approx(zoomed)
    network.get_by_role("button", name="Fit", exact=True).click()
    assert view(network) == pytest.approx(whole)

    frame(network).hover()
    top = frame(network).bounding_box()["y"]
    network.mouse.wheel(0, 60)
    settle(network)
    assert frame(network).bounding_box()["y"] < top
    assert view(network) == pytest.approx(whole)
    network.keyboard.down("Control")
    network.mouse.wheel(0, -60)
    settle(network)
    assert view(network)["scale"] > whole["scale"]
