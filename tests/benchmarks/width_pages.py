"""`python -m tests.benchmarks.width_pages`: seconds until each page first shows its result, on the cohorts
of `width`. In brackets is the ratio to the package's own calls plus an empty app's page switch."""

from statistics import median
from time import perf_counter

import gravida
from gravida.assessment.network import network_inputs, patient_network
from gravida.cohorts.findings import cohort_findings
from gravida.reporting import cohort_tables
from gravida.reporting.models import model_figures, model_tables
from gravida.reporting.models.model_wording import comparison_verdict
from gravida.reporting.report.document import write_report
from gravida.reporting.threshold.lookup import Exploration
from gravida.spec.results import Results
from gravida.storage.saved.files import to_bytes
from gravida.validation.screeners import all_screeners
from tests.benchmarks.pages import EMPTY_PAGES, RESULT_PAGES, empty_app, switches
from tests.benchmarks.width import SHAPES, WARM_UP, cell, invent, print_row
from tests.browser.driving import choose, chromium, dashboard, open_page, settle, visit

# From the next click or upload: the seconds until the result, and the longest of them with no bar on show.
WATCH = """(selector) => {
  const roots = () => [document, ...[...document.querySelectorAll(".stBidiComponent *, .stBidiComponent")]
    .map((host) => host.shadowRoot).filter(Boolean)];
  const shown = (what) => roots().some((root) => [...root.querySelectorAll(what)]
    .some((found) => !found.closest("[data-stale=true]")));
  window.watched = (async () => {
    await new Promise((go) => ["click", "change"].forEach((on) => addEventListener(on, go, true)));
    let started = performance.now(), lastBar = started, silent = 0;
    do {
      await new Promise(requestAnimationFrame);
      silent = Math.max(silent, performance.now() - lastBar);
      if (shown("[data-testid=stProgress]")) lastBar = performance.now();
    } while (!shown(selector));
    return [(performance.now() - started) / 1000, silent / 1000];
  })();
}"""


def on_pages(page, shape, content):
    waits = {}

    def timed(name, action, selector):
        page.wait_for_timeout(700)
        page.evaluate(WATCH, selector)
        action()
        waits[name] = page.evaluate("window.watched")
        settle(page)

    def press(role, name):
        return page.get_by_role(role, name=name).first.click

    def upload():
        file = {"name": "women.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)

    open_page(page, "Cohort")
    timed("Upload", upload, "[data-testid=stMultiSelect]")
    choose(page, "Outcome", "outcome")
    choose(page, "Predictors", *shape.predictors)
    timed("Baseline table", press("tab", "Baseline"), ".results th:nth-child(6), [data-testid=stDataFrame]")
    open_page(page, "Models")
    timed("Fit, and Models", press("button", "Fit the models"), RESULT_PAGES["Models"])
    timed("Intervals", lambda: None, "text=2,000 resamples")
    for title, selector in (*((t, RESULT_PAGES[t]) for t in ("Threshold", "Network")), ("Report", "iframe")):
        timed(title, press("link", title), selector)
    open_page(page, "Library")
    page.get_by_role("textbox", name="Name").fill(name := f"{shape.women} by {shape.columns}")
    timed("Save", press("button", "Save, with"), "[data-testid=stAlertContentSuccess]")
    open_saved = page.locator(f".st-key-open-{name.replace(' ', '-')} button").click
    timed("Open", open_saved, ".results")
    open_page(page, "Clinic list")
    page.get_by_text("A local model", exact=True).click()
    settle(page)
    timed("Clinic list", upload, "h2")
    timed("Assess", press("link", "Assess"), ".visit input")
    return waits


def by_calls(shape, content):
    seconds = {"Assess": 0}

    def timed(name, call):
        started, result = perf_counter(), call()
        seconds[name] = seconds.get(name, 0) + perf_counter() - started
        return result

    table = timed("Upload", lambda: gravida.read_table(content))
    cohort = gravida.make_cohort(table, "outcome", shape.predictors)
    cohort_findings(cohort, table)
    timed("Baseline table", lambda: cohort_tables.baseline_table(cohort))
    analysis = timed("Fit, and Models", lambda: gravida.validate(cohort))
    screeners, best = all_screeners(analysis, (), None), analysis[analysis.ranking[0]]
    timed("Fit, and Models", lambda: (comparison_verdict(screeners), model_tables.model_table(screeners)))
    timed("Fit, and Models", lambda: model_figures.roc_figure(screeners, False))
    timed("Intervals", lambda: model_tables.interval_table(screeners))
    timed("Threshold", lambda: Exploration(screeners[:1]).lookup)
    timed("Network", lambda: patient_network(*network_inputs(analysis)))
    timed("Report", lambda: write_report(Results(analysis, best, table=table)))
    saved = timed("Save", lambda: to_bytes(best))
    timed("Open", lambda: gravida.open_analysis(saved))
    timed("Clinic list", lambda: gravida.score(best, gravida.read_table(content)))
    return seconds


def main():
    results = []
    with chromium() as browser:
        with empty_app() as server, visit(browser, server) as page:
            switch = median(switches(page, EMPTY_PAGES).values())
        with dashboard() as server:
            for shape in (WARM_UP, *SHAPES):
                content = invent(shape)[: shape.women].to_csv(index=False).encode()
                with visit(browser, server) as page:
                    results.append((on_pages(page, shape, content), by_calls(shape, content)))
    del results[0]
    print_row("Women x columns", *SHAPES)
    print_row(*["---"] * (len(SHAPES) + 1))
    for name in results[0][0]:
        print_row(name, *(cell(waits[name][0], calls[name] + switch) for waits, calls in results))
    longest = [max((silent, name) for name, (_, silent) in waits.items()) for waits, _ in results]
    print_row("Longest wait with no bar", *(f"{silent:.1f} ({name})" for silent, name in longest))


if __name__ == "__main__":
    main()
