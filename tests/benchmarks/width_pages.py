"""`python -m tests.benchmarks.width_pages`: seconds until each page first shows its result."""

from time import perf_counter

from gravida import simulate
from gravida.cohorts.simulated.hypertension import OUTCOME, SELECTED
from tests.benchmarks.pages import RESULT_PAGES, SWITCH
from tests.browser.driving import choose, chromium, dashboard, open_page, upload, visit

SIZES = (500, 5000, 50_000)
FIRST_VISITS = {name: RESULT_PAGES[name] for name in ("Threshold", "Network", "Assess")} | {
    "Report": "iframe"
}


def timed(action, shown):
    started = perf_counter()
    action()
    shown.first.wait_for()
    return perf_counter() - started


def waits(page, women):
    content = simulate("hypertension", women, seed=21).women.to_csv(index=False).encode()
    open_page(page, "Cohort")
    read = timed(lambda: upload(page, "women.csv", content), page.get_by_text("women were read"))
    choose(page, "Outcome", OUTCOME)
    choose(page, "Predictors", *SELECTED)
    open_page(page, "Models")
    fit = page.get_by_role("button", name="Fit the models")
    seconds = {
        "Upload, 36 columns": read,
        "Fit and Models": timed(fit.click, page.locator(RESULT_PAGES["Models"])),
    }
    for title, selector in FIRST_VISITS.items():
        page.wait_for_timeout(700)
        seconds[title] = page.evaluate(SWITCH, [title, selector])
    return seconds


if __name__ == "__main__":
    with chromium() as browser, dashboard() as server:
        for women in SIZES:
            with visit(browser, server) as page:
                seconds = waits(page, women)
            if women == SIZES[0]:
                print(f"| Women | {' | '.join(seconds)} |\n{'|---' * (1 + len(seconds))}|")
            print(f"| {women:,} | {' | '.join(f'{wait:.1f}' for wait in seconds.values())} |", flush=True)
