from pathlib import Path

import pytest
from playwright.sync_api import expect

from gravida.cohorts.examples import EXAMPLES
from gravida.decisions.rules import Rule
from gravida.validation.analysis import validate
from tests.browser.driving import LAPTOP, choose, fit_example, open_page, settle, upload, visit
from tests.browser.sliding import along, hold, slider, slot

# Counts what the page sends, and can keep it back to stand for a slow server.
WATCH_SOCKET = """() => {
  const send = WebSocket.prototype.send;
  window.socket = { sent: 0, held: null };
  WebSocket.prototype.send = function (frame) {
    socket.sent += 1;
    socket.held ? socket.held.push(() => send.call(this, frame)) : send.call(this, frame);
  };
}"""


@pytest.fixture(scope="module")
def best():
    analysis = validate(EXAMPLES["opt-trial"].cohort())
    return analysis[analysis.ranking[0]]


@pytest.fixture(scope="module")
def opened(browser, server):
    with visit(browser, server, has_touch=True) as page:
        fit_example(page)
        open_page(page, "Threshold")
        page.evaluate(WATCH_SOCKET)
        yield page


@pytest.fixture
def page(opened):
    type_in(opened, "Target false-positive rate", "10")
    return opened


def type_in(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def unfold(page, title):
    """And scrolls there first, since a scroll closes an open list."""
    page.get_by_text(title).click()
    settle(page)
    page.mouse.wheel(0, 2000)
    settle(page)


def shown(page, name):
    return float(slot(page, name).inner_text().replace(",", "").replace("−", "-").removesuffix("%"))


def point(page):
    """Where the chart's point is painted, in per cent of the plot."""
    marker, plot = (page.locator(part).bounding_box() for part in (".marker", ".plot"))
    return [
        100 * (marker[start] + marker[size] / 2 - plot[start]) / plot[size]
        for start, size in (("x", "width"), ("y", "height"))
    ]


def threshold_under(page, name):
    """Each slider stops at round values of its own number, so these are exact."""
    if name == "Cost ratio":
        return 1 / (1 + shown(page, "cost-ratio"))
    return 0.5 - shown(page, "shift") / 100


def assert_counted(page, held_out, threshold):
    flagged, affected = held_out.risk >= threshold, held_out.outcome == 1
    tp, fp = (flagged[:, women].sum(axis=1).mean() for women in (affected, ~affected))
    fn, tn = affected.sum() - tp, (~affected).sum() - fp
    for name, count in {"tp": tp, "fp": fp, "fn": fn, "tn": tn}.items():
        assert shown(page, name) == pytest.approx(count, abs=0.501)
    rates = {"sensitivity": (tp, fn), "specificity": (tn, fp), "ppv": (tp, fp), "npv": (tn, fn)}
    for name, (right, wrong) in rates.items():
        assert shown(page, name) == pytest.approx(100 * right / (right + wrong), abs=0.051)
    assert shown(page, "flagged-per-1000") == pytest.approx(1000 * flagged.mean(), abs=0.501)
    assert shown(page, "missed-per-1000") == pytest.approx(1000 * fn / len(affected), abs=0.501)
    assert point(page) == pytest.approx([100 * fp / (fp + tn), 100 * fn / (tp + fn)], abs=0.05)
    expect(slot(page, "basis")).to_contain_text("Apparent")


def test_everything_fits_a_laptop(page):
    box = page.locator(".explorer").bounding_box()
    assert box["y"] + box["height"] <= LAPTOP["height"]


@pytest.mark.parametrize(
    ("name", "other", "shares"),
    [("Cost ratio", "Threshold shift", (0.47, 0.56)), ("Threshold shift", "Cost ratio", (0.38, 0.48))],
)
def test_a_held_slider_moves_every_figure_without_the_server(page, best, name, other, shares):
    sent, seen = page.evaluate("socket.sent"), []
    hold(page, slider(page, name), 0.1, 0.2)
    for share in shares:
        page.mouse.move(**along(slider(page, name), share), steps=3)
        threshold = threshold_under(page, name)
        assert_counted(page, best.held_out, threshold)
        assert float(page.get_by_label("or 1 in").input_value()) == pytest.approx(1 / threshold, rel=0.005)
        seen.append((shown(page, "fp"), int(slider(page, other).input_value())))
    assert all(before < after for before, after in zip(*seen, strict=True))
    assert page.evaluate("socket.sent") == sent
    page.mouse.up()
    settle(page)
    assert page.evaluate("socket.sent") == sent + 1
    assert_counted(page, best.held_out, threshold)


def test_late_answers_never_move_the_thumb(page):
    control = slider(page, "Cost ratio")
    start = int(control.input_value())
    page.evaluate("socket.held = []")
    for _ in range(3):
        control.press("ArrowRight")
    page.wait_for_function("() => socket.held.length > 1")
    page.evaluate("socket.held.shift()()")
    settle(page)
    assert int(control.input_value()) == start + 3

    hold(page, control, 0.7, 0.9)
    held_at = control.input_value()
    page.evaluate("socket.held.forEach((send) => send()); socket.held = null")
    settle(page)
    assert control.input_value() == held_at
    page.mouse.up()
    settle(page)
    assert control.input_value() == held_at


def test_the_boxes_and_the_keyboard(page, best):
    type_in(page, "Flag from a risk, per cent", "4")
    assert_counted(page, best.held_out, 0.04)
    expect(page.get_by_label("or 1 in")).to_have_value("25")
    type_in(page, "or 1 in", "20")
    assert_counted(page, best.held_out, 0.05)
    slider(page, "Threshold shift").press("ArrowLeft")
    assert_counted(page, best.held_out, 0.055)
    expect(slider(page, "Threshold shift")).to_have_attribute(
        "aria-valuetext", "Threshold shift +44.5% lowers it from 50% to 5.5%"
    )
    page.keyboard.press("End")
    expect(page.get_by_label("or 1 in")).to_have_value("1,000")
    expect(slot(page, "npv")).to_have_text("–")


def test_touch(page, best):
    screen, control = page.context.new_cdp_session(page), slider(page, "Cost ratio")
    for kind, share in [("touchStart", 0.2), ("touchMove", 0.3), ("touchMove", 0.4), ("touchMove", 0.5)]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [along(control, share)]})
    expect(slot(page, "cost-ratio")).to_have_text("10")
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
    open_page(page, "Models")
    open_page(page, "Threshold")
    assert_counted(page, best.held_out, 1 / 11)


def test_presets_show_cross_fitted_counts(page, best):
    def assert_active(button, rule):
        expect(page.get_by_role("button", pressed=True)).to_have_text(button)
        expect(slot(page, "basis")).to_contain_text("Cross-fitted")
        counts = best.held_out.counts_under(rule)
        assert (shown(page, "tp"), shown(page, "fp")) == (round(counts.tp), round(counts.fp))

    assert_active("False-positive rate", Rule())
    page.get_by_role("button", name="Youden's cut").click()
    assert_active("Youden's cut", Rule("youden"))
    type_in(page, "Target sensitivity", "65")
    open_page(page, "Models")
    open_page(page, "Threshold")
    assert_active("Sensitivity", Rule("sensitivity", 0.65))
    expect(page.get_by_label("Target sensitivity")).to_have_value("65")


def test_a_slip_is_named_and_changes_nothing(page):
    before = page.get_by_label("or 1 in").input_value()
    type_in(page, "or 1 in", "ten")
    expect(slot(page, "problem")).to_contain_text("type a number above 1")
    expect(page.get_by_label("or 1 in")).to_have_value(before)
    expect(page.get_by_role("button", pressed=True)).to_have_text("False-positive rate")


@pytest.mark.parametrize("chart", ["Decision curve", "Expected cost"])
def test_other_charts_and_folded_measures_follow_without_the_server(page, chart):
    sent, fold, seen = page.evaluate("socket.sent"), page.get_by_text("measures that papers report"), []
    fold.click()
    page.get_by_role("radio", name=chart).check()
    expect(page.locator(".legend")).to_contain_text("Flag none")
    hold(page, slider(page, "Cost ratio"), 0.5, 0.55)
    for share in (0.55, 0.65):
        page.mouse.move(**along(slider(page, "Cost ratio"), share))
        reach = float(page.locator(".ticks.x span").last.inner_text().removesuffix("%")) / 100
        assert point(page)[0] == pytest.approx(100 * threshold_under(page, "Cost ratio") / reach, abs=0.1)
        seen.append(shown(page, "net-benefit"))
    assert seen[0] != seen[1]
    assert page.evaluate("socket.sent") == sent
    page.mouse.up()
    page.get_by_role("radio", name="ROC").check()
    fold.click()
    settle(page)


def test_a_guideline_joins_the_chart_and_offers_a_preset(page):
    unfold(page, "Compare with a guideline")
    choose(page, "Guidelines and published models", "ACOG and USPSTF rule", "NICE NG133 rule")
    expect(page.locator(".shapes text")).to_have_count(2)
    page.get_by_role("button", name="As many as the NICE").click()
    expect(page.get_by_role("button", pressed=True)).to_contain_text(
        "As many as the NICE NG133 rule (it flags"
    )
    expect(slot(page, "basis")).to_contain_text("of the cohort")
    page.get_by_role("heading", level=1).evaluate("title => title.scrollIntoView({block: 'end'})")
    test_everything_fits_a_laptop(page)


def test_an_own_risk_column_is_explored_with_no_model_and_at_a_prevalence(browser, server):
    with visit(browser, server) as page:
        open_page(page, "Cohort")
        upload(page, "risks.csv", (Path(__file__).parents[1] / "reference/predictions.csv").read_bytes())
        choose(page, "Outcome", "outcome")
        open_page(page, "Threshold")
        unfold(page, "Compare with a guideline")
        choose(page, "Your own risk or marker", "risk_a")
        page.get_by_text("is a risk (0 to 1").click()
        type_in(page, "or 1 in", "20")
        unfold(page, "Prevalence, for a case-control sample")
        type_in(page, "Prevalence in your population", "rare")
        expect(page.get_by_text("Nothing has changed")).to_be_visible()
        type_in(page, "Prevalence in your population", "2,5")
        open_page(page, "Cohort")
        open_page(page, "Threshold")
        expect(page.get_by_text("Figures corrected to a prevalence of 2.5%")).to_be_visible()
        # R's counts and interval, from the reference file.
        expect(slot(page, "sensitivity-interval")).to_have_text("(68.5% to 85.3%)")
        assert [shown(page, cell) for cell in ("tp", "fp", "fn", "tn")] == [71, 544, 20, 865]
        found, alarms = 2.5 * 71 / 91, 97.5 * 544 / 1409
        assert shown(page, "ppv") == pytest.approx(100 * found / (found + alarms), abs=0.05)


def test_a_typed_threshold_holds_when_a_tap_leaves_the_page(browser, server):
    with visit(browser, server, has_touch=True) as page:
        fit_example(page)
        open_page(page, "Threshold")
        page.get_by_label("Flag from a risk, per cent").fill("12")
        page.get_by_role("link", name="Save the analysis with this threshold").tap()
        expect(page.get_by_text("It flags from a risk of")).to_contain_text("12.0%")
