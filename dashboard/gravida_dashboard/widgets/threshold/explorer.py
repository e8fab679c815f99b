"""The Threshold page's pictures, which move in the browser, and the choices that come back from them."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import DEFAULT_RULE, Rule
from gravida.errors import InputError
from gravida.reporting.threshold.lookup import Exploration
from gravida.reporting.threshold.wording import describe_miss, typed_rule, within_margin
from gravida.validation.evaluation import operating_point
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.threshold.component import component

KEY = "threshold-explorer"
# The number of the last request that was met. By it the script tells a fresh answer from a stale one.
TURN = "threshold-turn"
EXPLORER = component("threshold", style="threshold", script="threshold")

Request = dict[str, Any]


def show_explorer(inputs: Hashable, explore: Callable[[], Exploration]) -> None:
    """`explore` is called again only when its `inputs` change."""

    def prepare(_: object) -> tuple[Exploration, dict[str, Any]]:
        exploration = explore()
        return exploration, asdict(exploration.lookup)

    exploration, lookup = workspace().wait_for(KEY, inputs, "Trying every threshold", prepare)
    point = _point(exploration)
    EXPLORER(
        key=KEY,
        data={
            "lookup": lookup,
            "chosen": asdict(exploration.chosen_row(point)),
            "settings": [asdict(setting) for setting in exploration.settings(point.rule)],
            "compared": [asdict(other) for other in exploration.compared(point, _pinned())],
            "problem": _problem(),
            "turn": st.session_state.get(TURN, 0),
        },
        on_requests_change=partial(_meet_requests, exploration),
    )
    if miss := describe_miss(point):
        st.warning(miss)


def _point(exploration: Exploration) -> OperatingPoint:
    work = workspace().work
    if work.chosen:
        return work.chosen.operating_point
    return operating_point(exploration.screeners[0], work.rule or DEFAULT_RULE)


def _pinned() -> tuple[float, ...]:
    return workspace().work.run.flagging.pinned


def _requests() -> list[Request]:
    return (widget_value(KEY) or {}).get("requests") or []


def _meet_requests(exploration: Exploration) -> None:
    for request in _requests():
        if request["turn"] > st.session_state.get(TURN, 0):
            st.session_state[TURN] = request["turn"]
            # The explorer itself says what was wrong, beside the boxes.
            with suppress(InputError):
                _meet(request, exploration)


def _meet(request: Request, exploration: Exploration) -> None:
    space = workspace()
    if "pin" in request:
        space.flag(pinned=tuple(sorted({*_pinned(), within_margin(_point(exploration).threshold)})))
    elif "unpin" in request:
        space.flag(pinned=tuple(pin for pin in _pinned() if pin != request["unpin"]))
    else:
        space.flag(rule=_rule(request), matched=request.get("label"))


def _rule(request: Request) -> Rule:
    if "threshold" in request:
        return Rule("risk", request["threshold"])
    if "share" in request:
        return Rule("flagged-share", request["share"])
    return typed_rule(request["rule"], request["typed"])


def _problem() -> str:
    try:
        for request in _requests()[-1:]:
            if "typed" in request:
                _rule(request)
    except InputError as error:
        return f"{error} The threshold has not changed."
    return ""
