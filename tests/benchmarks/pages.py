"""Waiting for a page, against an empty Streamlit app."""

import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import expect

from tests.benchmarks.harness import Comparison
from tests.browser import driving
from tests.browser.clinic import enter
from tests.browser.driving import chromium, dashboard, fit_example, open_page, running, settle, visit

EMPTY_PAGES = {"Two": "h1", "One": "h1"}
RESULT_PAGES = {
    "Assess": ".visit input",
    "Cohort": ".distributions",
    "Models": ".st-key-ROC-chart .scatterlayer path",
    "Threshold": "[data-text]",
    "Network": ".network canvas",
}
STUDY_PICTURE = ".intervals .diamond"
HER = {"Or gestation": "12+2", "Age when due": "31", "Height": "165", "Previous births": "0"}
READING_MS = 6000
FIND = """const find = (selector) => [document, ...[...document.querySelectorAll(".stBidiComponent *")]
  .map((host) => host.shadowRoot).filter(Boolean)]
  .map((root) => root.querySelector(selector)).find(Boolean);"""
# From the click on a link or a button to the frame after the page's title and its main content are there.
SWITCH = (
    "async ([title, selector, label]) => {"
    + FIND
    + """
  const control = [...document.querySelectorAll("a, button")]
    .find((each) => each.textContent.trim() === (label ?? title) && each.checkVisibility());
  const started = performance.now();
  control.click();
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - started > 60000) throw new Error(`${title} never showed ${selector}`);
  } while (!(document.querySelector("h1")?.textContent === title && find(selector)));
  await new Promise(requestAnimationFrame);
  return (performance.now() - started) / 1000;
}"""
)
# From the first keystroke to the frame after the result has changed and settled.
REDRAW = (
    "(selector) => {"
    + FIND
    + """
  const before = find(selector)?.textContent;
  window.redrawn = (async () => {
    await new Promise((go) => addEventListener("input", go, { capture: true, once: true }));
    const started = performance.now();
    do await new Promise(requestAnimationFrame);
    while (find(selector)?.textContent === before || find(".visit.unsettled"));
    await new Promise(requestAnimationFrame);
    return (performance.now() - started) / 1000;
  })();
}"""
)


def empty_app():
    options = ("--server.port", "{port}", "--server.address", "127.0.0.1", "--server.headless", "true")
    options += ("--browser.gatherUsageStats", "false")
    return running(
        sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("empty_app.py"), *options
    )


def first_paint(browser, start):
    """From the command to Start's live picture, or to the empty app's heading."""
    started = perf_counter()
    with start() as server, visit(browser, server) as page:
        if start is dashboard:
            page.get_by_role("slider").wait_for()
        return perf_counter() - started


def redraw(page, selector, weight):
    box = page.get_by_role("textbox", name="Weight").first
    page.wait_for_timeout(500)
    page.evaluate(REDRAW, selector)
    box.fill(str(weight))
    box.press("Enter")
    return page.evaluate("window.redrawn")


def first_pictures(browser):
    """Each is the first click after the server has started and Start has been read."""
    found, roc = {}, RESULT_PAGES["Models"]
    with tempfile.TemporaryDirectory() as folder:
        with dashboard(folder=folder) as server, visit(browser, server) as page:
            page.wait_for_timeout(READING_MS)
            label = "Real: gestational diabetes in US births"
            found["The US births example"] = page.evaluate(SWITCH, ["Models", roc, label])
            driving.wait_for_models(page)
            open_page(page, "Cohort")
            content = files("gravida_assets").joinpath("examples/opt_trial.csv").read_bytes()
            driving.upload(page, "women.csv", content)
            driving.choose(page, "Outcome", "Pre-eclampsia")
            driving.choose(page, "Predictors", "Age (years)", "BMI (kg/m²)")
            open_page(page, "Models")
            page.get_by_role("button", name="Fit the models").click()
            driving.wait_for_models(page)
            page.wait_for_timeout(2000)
        for name, click in {
            "Kept work": ["Models", roc, "Carry on"],
            "A study": ["Studies", STUDY_PICTURE],
        }.items():
            with dashboard(folder=folder) as server, visit(browser, server) as page:
                page.wait_for_timeout(READING_MS)
                found[name] = page.evaluate(SWITCH, click)
    return found


def switches(page, selectors, rounds=5):
    times = {title: [] for title in selectors}
    for _ in range(rounds):
        for title, selector in selectors.items():
            page.wait_for_timeout(700)
            times[title].append(page.evaluate(SWITCH, [title, selector]))
    return {title: median(seconds) for title, seconds in times.items()}


def run():
    with chromium() as browser:
        paints = [[first_paint(browser, start) for start in (dashboard, empty_app)] for _ in range(5)]
        with (
            empty_app() as bare,
            visit(browser, bare) as blank,
            dashboard() as server,
            visit(browser, server) as page,
        ):
            fit_example(page)
            open_page(page, "Network")
            # In turns, since the machine's speed drifts from one minute to the next.
            turns = [(switches(blank, EMPTY_PAGES, 1), switches(page, RESULT_PAGES, 1)) for _ in range(11)]
            open_page(page, "Assess")
            enter(page, HER | {"Weight": "60"}, {"Ethnicity": "White"})
            page.get_by_role("button", name="Nothing else applies").click()
            blank.get_by_role("link", name="Echo").click()
            expect(blank.get_by_role("textbox")).to_be_visible()
            settle(page)
            changes = [
                (redraw(page, ".visit .risks", kg), redraw(blank, "[data-testid=stText]", kg))
                for kg in range(64, 108, 4)
            ]
        pictures = first_pictures(browser)
    empty = median(seconds for theirs, _ in turns for seconds in theirs.values())
    ours = {title: median(own[title] for _, own in turns) for title in RESULT_PAGES}
    bare, switch = "an empty Streamlit app", median(ours.values())
    return [
        Comparison("Start's live picture", bare, *map(median, zip(*paints, strict=True)), 1 / 1.5, ""),
        *(Comparison(f"Switch to {title}", bare, time, empty, 1 / 2, "") for title, time in ours.items()),
        Comparison("A change on the Assess form", bare, *map(median, zip(*changes, strict=True)), 1 / 2, ""),
        *(
            Comparison(f"{name}, to its first picture", "the median page switch", time, switch, 1 / 2, "")
            for name, time in pictures.items()
        ),
    ]
