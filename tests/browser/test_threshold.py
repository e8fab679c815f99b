from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from gravida.cohorts.examples import EXAMPLES
from gravida.decisions.rules import Rule
from gravida.validation.analysis import validate
from tests.browser.driving import LAPTOP, choose, fit_example, open_page, settle, upload, visit
from tests.browser.sliding import along, hold, set_by, slider, slot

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
        page.get_by_text("measures that papers report").click()
        yield page


@pytest.fixture
def page(opened):
    set_by(opened).select_option("False-positive rate")
    settle(opened)
    opened.get_by_test_id("stMain").evaluate("page => page.scrollTo(0, 0)")
    return opened


def type_in(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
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


def threshold_shown(page):
    """The sliders stop at round risks, so this is exact."""
    return round(shown(page, "risk") / 100, 12)


def rule_shown(page):
    return set_by(page).locator("option:checked")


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
    dots = [path.get_attribute("d").count("M") for path in page.locator(".women path").all()]
    assert dots[:3] == pytest.approx([1000 * cell / len(affected) for cell in (tp, fn, fp)], abs=0.501)
    assert sum(dots) == 1000
    expect(slot(page, "basis")).to_contain_text("apparent")
    expect(rule_shown(page)).to_have_text("Hand")


def test_the_headline_and_every_picture_fit_a_laptop(page):
    for part in (".answer", ".picture", ".panel", ".women"):
        box = page.locator(part).bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= LAPTOP["height"]


@pytest.mark.parametrize(
    ("name", "share"), [("Threshold line", 0.3), ("Cost ratio", 0.4), ("Threshold shift", 0.5)]
)
def test_a_held_slider_moves_every_figure_without_the_server(page, best, name, share):
    sent = page.evaluate("socket.sent")
    hold(page, slider(page, name), 0.1, share)
    threshold = threshold_shown(page)
    assert_counted(page, best.held_out, threshold)
    thumbs = [along(thumb, 0.5)["x"] for thumb in page.locator(".thumb").all()]
    assert thumbs == pytest.approx([along(slider(page, name), share)["x"]] * 3, abs=6)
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
    expect(slider(page, "Cost ratio")).to_have_attribute("aria-valuetext", "1 miss = 19 false alarms")
    slider(page, "Threshold line").press("ArrowLeft")
    assert 0.045 < threshold_shown(page) < 0.05
    type_in(page, "Cost ratio", "24")
    assert_counted(page, best.held_out, 0.04)
    type_in(page, "Threshold shift", "-45")
    expect(slot(page, "risk")).to_have_text("95%")
    expect(slot(page, "beyond")).not_to_be_empty()
    expect(slot(page, "ppv")).to_have_text("–")


def test_touch(page, best):
    screen, control = page.context.new_cdp_session(page), slider(page, "Threshold line")
    for kind, share in [("touchStart", 0.2), ("touchMove", 0.3), ("touchMove", 0.4), ("touchMove", 0.5)]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [along(control, share)]})
    expect(control).to_have_value("60")
    threshold = threshold_shown(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
    open_page(page, "Models")
    open_page(page, "Threshold")
    page.get_by_text("measures that papers report").click()
    expect(slot(page, "tp")).not_to_be_empty()
    assert_counted(page, best.held_out, threshold)


def test_rules_show_cross_fitted_counts(page, best):
    def assert_active(label, rule):
        settle(page)
        expect(rule_shown(page)).to_have_text(label)
        expect(slot(page, "basis")).to_contain_text("cross-fitted")
        counts = best.held_out.counts_under(rule)
        assert (shown(page, "tp"), shown(page, "fp")) == (round(counts.tp), round(counts.fp))

    assert_active("False-positive rate", Rule())
    set_by(page).select_option("Youden's cut")
    assert_active("Youden's cut", Rule("youden"))
    set_by(page).select_option("Sensitivity")
    expect(page.get_by_label("Target")).to_have_value("80")
    type_in(page, "Target", "65")
    assert_active("Sensitivity", Rule("sensitivity", 0.65))


def test_a_slip_is_named_and_changes_nothing(page):
    before = page.get_by_label("or 1 in").input_value()
    type_in(page, "or 1 in", "ten")
    expect(page.locator(".problem")).to_contain_text("type a number above 1")
    expect(page.get_by_label("or 1 in")).to_have_value(before)
    expect(rule_shown(page)).to_have_text("False-positive rate")


def test_the_decision_curve_follows_and_other_models_can_be_hidden_without_the_server(page):
    sent, legend = page.evaluate("socket.sent"), page.locator(".legend li")
    page.get_by_role("radio", name="Decision curve").check()
    # Three models, flagging all and flagging none.
    expect(legend).to_have_count(5)
    page.get_by_label("Other models").uncheck()
    expect(legend).to_have_count(3)
    hold(page, slider(page, "Cost ratio"), 0.2, 0.4)
    reach = float(page.locator(".ticks.x span").last.inner_text().removesuffix("%")) / 100
    assert point(page)[0] == pytest.approx(100 * threshold_shown(page) / reach, abs=0.1)
    assert page.evaluate("socket.sent") == sent
    page.mouse.up()
    page.get_by_role("radio", name="ROC").check()
    settle(page)


def test_pins_and_a_guideline_are_weighed_at_the_threshold_that_she_holds(page, best):
    # The pin is asked for before the typed threshold has been answered.
    page.get_by_label("Flag from a risk, per cent").fill("4")
    page.get_by_role("button", name="Pin this threshold").click()
    pinned = page.get_by_role("row").filter(has_text="Pinned: from 4%")
    expect(pinned).to_be_visible()
    settle(page)
    hold(page, slider(page, "Threshold line"), 0.2, 0.6)
    threshold, women = threshold_shown(page), best.held_out
    worth = np.where(women.outcome == 1, 1, -threshold / (1 - threshold))
    assert shown(pinned, "net-benefit") == pytest.approx(
        1000 * ((women.risk >= 0.04) * worth).mean(), abs=0.051
    )
    page.mouse.up()
    unfold(page, "Compare with a guideline")
    choose(page, "Guidelines and published models", "NICE NG133 rule")
    expect(page.locator(".shapes text")).to_have_count(1)
    set_by(page).select_option("As many as the NICE NG133 rule")
    expect(slot(page, "basis")).to_contain_text("cross-fitted")
    expect(rule_shown(page)).to_contain_text("NICE")
    page.get_by_role("button", name="Remove Pinned: from 4%").click()
    expect(page.locator(".others th")).to_have_text(["NICE NG133 rule"])


def test_a_prevalence_that_strands_her_threshold_says_so_and_offers_the_same_women(page):
    type_in(page, "Flag from a risk, per cent", "4")
    before = shown(page, "tp"), shown(page, "fp")
    unfold(page, "Prevalence, for a case-control sample")
    type_in(page, "Prevalence in your population", "0.1")
    offer = page.get_by_role("button", name="Flag the same women as before")
    expect(offer).to_be_visible()
    assert shown(page, "fp") < before[1] / 10
    offer.click()
    expect(offer).to_be_hidden()
    assert (shown(page, "tp"), shown(page, "fp")) == before
    type_in(page, "Prevalence in your population", "")


def test_start_follows_the_hand_and_the_keys(page):
    open_page(page, "Start")
    sent, line = page.evaluate("socket.sent"), slider(page, "Threshold line")
    found = shown(page, "found-per-1000")
    hold(page, line, 0.6, 0.3)
    assert shown(page, "found-per-1000") > found
    page.mouse.up()
    line.press("End")
    assert shown(page, "found-per-1000") < found
    assert page.evaluate("socket.sent") == sent
    open_page(page, "Threshold")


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
        page.get_by_text("measures that papers report").click()
        expect(slot(page, "tp")).not_to_be_empty()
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
