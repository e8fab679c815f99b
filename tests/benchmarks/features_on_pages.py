"""The newer features as a visitor meets them: how long each takes, and how long she sees no bar."""

from contextlib import contextmanager

from gravida.validation.comparators import PUBLISHED
from tests.benchmarks.pages import FIND, READING_MS, RESULT_PAGES
from tests.browser.driving import (
    choose,
    chromium,
    dashboard,
    open_fit_form,
    open_page,
    settle,
    upload,
    visit,
    wait_for_fold,
)

OUTCOME, PREDICTORS, RESAMPLES = "gestational_diabetes", ["age", "bmi", "hispanic", "smoker"], 100
SCREENING = "Screening a list, with the ready-made risks"
READING = "Reading a cohort"
DEFINING = "Defining a column"
FITTING = "Fitting the three usual models"
ODDS = "Odds ratios and effects"
GUIDELINE = "Testing a guideline"
SAVING = "Saving the analysis"
BUILDING_ON = "Logistic regression, alone and built on a ready-made model"
IMPUTING = "Logistic regression, with multiple imputation"
REPORT = "The report of those two, in HTML and Word"
BOOTSTRAP = f"Correcting those two for optimism, by {RESAMPLES} resamples"
REOPENING = "Opening or rerunning a saved analysis"
# Each of her actions starts the clock again. The wait ends when the page has what she asked for, and is idle.
WATCH = (
    "([selector, text]) => {"
    + FIND
    + """
  let acted, silentSince, longest, hasRun;
  const act = () => ((acted = silentSince = performance.now()), (longest = 0), (hasRun = false));
  for (const kind of ["click", "change"]) addEventListener(kind, act, { capture: true });
  const state = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState;
  new MutationObserver(() => (hasRun = true))
    .observe(document.querySelector("[data-testid=stApp]"), { attributeFilter: ["data-test-script-state"] });
  window.finished = null;
  const watching = setInterval(() => {
    if (!acted) return;
    const now = performance.now(), hasBar = Boolean(find("[role=progressbar]"));
    const isThere = find(selector) && find("[data-testid=stMain]").textContent.includes(text);
    if (hasBar || !isThere || !hasRun || state() !== "notRunning") window.finished = null;
    else window.finished ??= [(now - acted) / 1000, longest / 1000, now];
    if (hasBar || window.finished) silentSince = now;
    longest = Math.max(longest, now - silentSince);
  }, 25);
  window.stopWatching = () => (clearInterval(watching), window.finished.slice(0, 2));
}"""
)


def on_pages(file):
    waits = {}
    with chromium() as browser, dashboard() as server, visit(browser, server) as page:

        @contextmanager
        def timing(name, selector="h1", text=""):
            page.evaluate(WATCH, [selector, text])
            yield
            page.wait_for_function(
                "() => window.finished && performance.now() - window.finished[2] > 500", timeout=600_000
            )
            waits[name] = page.evaluate("window.stopWatching()")

        page.wait_for_timeout(READING_MS)
        for journey in (_in_clinic, _choosing, _comparing, _reporting):
            journey(page, file, timing)
    return waits


def _press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def _in_clinic(page, file, timing):
    open_page(page, "Clinic list")
    with timing(SCREENING, ".clinic-list"):
        upload(page, file.name, file.read_bytes())


def _choosing(page, file, timing):
    open_page(page, "Cohort")
    with timing(READING, text="women were read"):
        upload(page, file.name, file.read_bytes())
    with timing("Choosing the outcome", text="were affected"):
        choose(page, "Outcome", OUTCOME)
    with timing("Choosing a predictor, to its picture", RESULT_PAGES["Cohort"]):
        choose(page, "Predictors", *PREDICTORS)
    page.get_by_text("Define a column, or give").click()
    page.get_by_role("textbox", name="Name of the new column").fill("Small")
    choose(page, "It is yes where", "birth_weight_g")
    choose(page, "Comparison", "below")
    page.get_by_role("textbox", name="Value").fill("2500")
    wait_for_fold(page)
    with timing(DEFINING):
        _press(page, "Define")
    with timing("Undo"):
        page.get_by_role("button", name="Undo").first.click()


def _comparing(page, file, timing):
    open_page(page, "Models")
    with timing(FITTING, RESULT_PAGES["Models"]):
        _press(page, "Fit the models")
    with timing(ODDS, ".st-key-Forest-plot-of-the-odds-ratios .scatterlayer path"):
        page.get_by_text("Which variables matter").click()
    page.get_by_text("Which variables matter").click()
    page.get_by_text("Compare with a guideline").click()
    wait_for_fold(page)
    with timing(GUIDELINE):
        choose(page, "Guidelines and published models", PUBLISHED["nice_gdm"])
    for title in ("Threshold", "Network"):
        with timing(f"The {title} page's first picture", RESULT_PAGES[title]):
            open_page(page, title)
    open_page(page, "Models")
    open_fit_form(page)
    for label in ("Patient network", "Logistic regression with splines"):
        page.get_by_test_id("stCheckbox").get_by_text(label, exact=True).click()
        settle(page)
    page.get_by_text("How they are fitted").click()
    choose(page, "Fill gaps by", "multiple imputation")
    with timing(IMPUTING, RESULT_PAGES["Models"]):
        _press(page, "Fit again")
    choose(page, "Fill gaps by", "the mean")
    page.get_by_role("combobox", name="Also build on").click()
    page.get_by_role("option").filter(has_text="diabetes").click()
    # Another seed, so that the regression alone is fitted again too.
    page.get_by_text("How they are tested").click()
    page.get_by_role("spinbutton", name="Seed").fill("1")
    page.keyboard.press("Enter")
    settle(page)
    with timing(BUILDING_ON, RESULT_PAGES["Models"]):
        _press(page, "Fit again")


def _reporting(page, file, timing):
    with timing(REPORT, text="For Word"):
        open_page(page, "Report")
    with timing(BOOTSTRAP, text="For Word"):
        choose(page, "Correct for optimism", f"By {RESAMPLES} bootstrap resamples")
    open_page(page, "Library")
    page.get_by_role("textbox", name="Name").fill("Births")
    with timing(SAVING, text="Saved."):
        _press(page, "Save, with its threshold")
    with timing(REOPENING, RESULT_PAGES["Models"]):
        page.locator(".st-key-open-Births button").click()
