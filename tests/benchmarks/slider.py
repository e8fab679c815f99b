"""From a move of the slider to the repaint that shows its figures, in a real browser.

Our clock starts when the mouse moves. The baseline's starts only when the button is let go, since
`st.slider` shows nothing before, and stops when its words and its chart are both painted.
"""

import random
import sys
import time
from pathlib import Path
from statistics import median

from gravida_dashboard.serving.server import settings
from tests.benchmarks.harness import Comparison
from tests.browser.driving import chromium, dashboard, fit_example, open_page, running, settle, visit
from tests.browser.sliding import along, hold, slider, slot

FRAME = 1 / 60
SHARES = [0.3 + 0.02 * step for step in range(21)]
SHOWN = "slot => slot.value ?? slot.innerText"
# A message posted from an animation frame is delivered once that frame has been painted.
START_CLOCK = """(place, [event, ...parts]) => {
  let start;
  const texts = () => parts.map((part) => place.querySelector(part)?.textContent);
  const before = texts();
  addEventListener(event, (input) => (start = input.timeStamp), { capture: true, once: true });
  window.repaint = new Promise((resolve) => {
    const painted = new MessageChannel();
    painted.port1.onmessage = () => resolve((performance.now() - start) / 1000);
    const observer = new MutationObserver(() => {
      if (texts().some((text, part) => !text || text === before[part])) return;
      observer.disconnect();
      requestAnimationFrame(() => painted.port2.postMessage(null));
    });
    observer.observe(place, { childList: true, characterData: true, subtree: true });
  });
}"""


def time_baseline(browser):
    """The seconds for each move, and the words shown at each stop that it reached."""
    options = settings() | {"server.port": "{port}"}
    flags = [
        f"--{name}={str(value).lower()}" for name, value in options.items() if not name.startswith("theme")
    ]
    script = Path(__file__).with_name("slider_baseline.py")
    times, shown = [], {}
    with (
        running(sys.executable, "-m", "streamlit", "run", script, *flags) as server,
        visit(browser, server) as page,
    ):
        page.locator(".js-plotly-plot").wait_for()
        control, words = page.get_by_test_id("stSlider"), page.get_by_test_id("stText")
        thumb = page.get_by_test_id("stSliderThumbValue")
        for share in SHARES:
            settle(page)
            box = thumb.bounding_box()
            y = box["y"] + box["height"] + 6
            page.mouse.move(box["x"] + box["width"] / 2, y)
            page.mouse.down()
            page.mouse.move(along(control, share)["x"], y, steps=2)
            page.get_by_test_id("stMain").evaluate(
                START_CLOCK, ["pointerup", "[data-testid=stText]", ".gtitle"]
            )
            page.mouse.up()
            times.append(page.evaluate("repaint"))
            shown[thumb.inner_text()] = dict(pair.split(" ", 1) for pair in words.inner_text().split(" | "))
    return times, shown


def run():
    with chromium() as browser:
        baseline_times, baseline_words = time_baseline(browser)
        with dashboard() as server, visit(browser, server) as page:
            fit_example(page)
            open_page(page, "Threshold")
            control, times, phases = slider(page, "Cost ratio"), [], random.Random(0)
            hold(page, control, 0.1, 0.2)
            for share in SHARES:
                page.locator(".explorer").evaluate(START_CLOCK, ["pointermove", "[data-text=weighed]"])
                # A hand moves at any moment of a frame, and not always just after the last one was painted.
                time.sleep(phases.uniform(0, FRAME))
                page.mouse.move(**along(control, share))
                times.append(page.evaluate("repaint"))
            page.mouse.up()
            page.get_by_text("measures that papers report").click()
            same = 0
            for stop, words in baseline_words.items():
                control.fill(stop)
                same += all(slot(page, name).evaluate(SHOWN) == text for name, text in words.items())

    work, ours = "Slider: from input to repaint", median(times)
    agreement = f"the same figures at {same} of {len(baseline_words)} stops"
    within = f"{sum(wait <= FRAME for wait in times)} of {len(times)} moves within it"
    return [
        Comparison(work, "`st.slider` and Plotly", ours, median(baseline_times), 10, agreement),
        Comparison(work, "One frame at 60 Hz", ours, FRAME, 1, within),
    ]
