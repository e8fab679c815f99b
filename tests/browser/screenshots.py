"""Follows the three guides in Chromium, and renews every picture in docs/images.

Run it as `python -m tests.browser.screenshots`. It prints what each page says, to compare with the guides.
"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.browser.clinic import enter, show_her_result
from tests.browser.driving import (
    choose,
    chromium,
    dashboard,
    open_page,
    settle,
    upload,
    visit,
    wait_for_models,
)
from tests.browser.sliding import set_by

ROOT = Path(__file__).parents[2]
IMAGES = ROOT / "docs" / "images"
BIRTHS = ROOT / "assets" / "examples" / "us_births_2022.csv.gz"
LIST = ROOT / "docs" / "samples" / "clinic-list.csv"
CLIPBOARD = ["clipboard-read", "clipboard-write"]
PREDICTORS = (
    "Age (years)",
    "BMI before pregnancy (kg/m²)",
    "Nulliparous",
    "Twins or more",
    "Chronic hypertension",
    "Diabetes before pregnancy",
)


def take(page, name, height=None):
    expect(page.get_by_role("progressbar")).to_have_count(0)
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture = picture.crop((0, 0, picture.width, height or picture.height))
    # A palette makes the file a third of the size.
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)
    tell(page, name)


def tell(page, heading):
    print(f"\n== {heading}\n{page.get_by_test_id('stMain').aria_snapshot()}", flush=True)


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def clinic(page):
    open_page(page, "Assess")
    her = {"Gestation": "12+3", "Age": "36", "Height": "164", "Weight": "88", "Previous births": "0"}
    enter(page, her | {"Blood pressure": "128/82 132/86", "Haemoglobin": "11.8"}, {"Ethnicity": "White"})
    page.locator(".chips button", has_text="mother").click()
    press(page, "Nothing else applies")
    show_her_result(page)
    press(page, "Follow NICE")
    take(page, "assess", 670)
    press(page, "Copy the note")
    print(page.evaluate("navigator.clipboard.readText()"))
    enter(page, {"Blood pressure": "164/112"})
    tell(page, "with a high pressure")
    press(page, "Next woman")
    open_page(page, "Clinic list")
    upload(page, LIST.name, LIST.read_bytes())
    expect(page.locator(".clinic-list")).to_be_visible()
    take(page, "clinic-list", 580)


def research(page):
    press(page, "Upload a cohort")
    upload(page, BIRTHS.name, BIRTHS.read_bytes())
    choose(page, "Outcome", "Born before 37 weeks")
    choose(page, "Predictors", *PREDICTORS)
    take(page, "cohort")
    press(page, "Go on to the models")
    press(page, "Fit the models")
    wait_for_models(page)
    take(page, "models")
    open_page(page, "Threshold")
    expect(page.get_by_role("button", name="Pin this threshold")).to_be_visible()
    take(page, "threshold")
    page.get_by_role("textbox", name="1 in").fill("5")
    page.keyboard.press("Enter")
    settle(page)
    press(page, "Pin this threshold")
    set_by(page).select_option("False-positive rate")
    settle(page)
    tell(page, "with a pin")
    open_page(page, "Network")
    expect(page.locator(".network canvas")).to_be_visible()
    take(page, "network", 715)
    open_page(page, "Report")
    expect(page.frame_locator("iframe").get_by_text("Main results")).to_be_visible()
    take(page, "report")
    with page.expect_download() as started:
        press(page, "For Word")
    print(started.value.suggested_filename, page.frame_locator("iframe").locator("body").inner_text())
    open_page(page, "Library")
    page.get_by_role("textbox", name="Name").fill("Preterm birth")
    press(page, "Save, with its threshold")
    expect(page.get_by_text("Saved.")).to_be_visible()
    open_page(page, "Assess")
    tell(page, "with the saved model")


def teaching(page):
    press(page, "Open the lessons")
    press(page, "Reveal")
    take(page, "lesson", 735)


def main():
    with chromium() as browser:
        for guide in (clinic, teaching, research):
            with dashboard() as server, visit(browser, server, permissions=CLIPBOARD) as page:
                guide(page)


if __name__ == "__main__":
    main()
