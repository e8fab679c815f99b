"""The sliders with a 2x2 table and a chart, which move in the browser."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import streamlit as st

from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.reporting.threshold.lookup import Exploration
from gravida.reporting.threshold.shift_lookup import opening_row, shift_lookup
from gravida.reporting.threshold.wording import typed_rule
from gravida.studies.study import RawOutputs
from gravida_dashboard.assets import asset
from gravida_dashboard.state.workspace import widget_value, workspace

KEY = "threshold-explorer"


def _explorer(name: str) -> Callable[..., object]:
    """The component whose markup is in `scripts/NAME.html`."""
    parts = {part: asset(f"scripts/{part}.html") for part in ("confusion", "chart")}
    return st.components.v2.component(
        f"{name}_explorer",
        html=asset(f"scripts/{name}.html").format(**parts),
        css=asset("styles/threshold.css"),
        js=asset("scripts/threshold.js"),
    )


EXPLORER, SHIFT = _explorer("threshold"), _explorer("shift")


def show_shift(raw: RawOutputs) -> None:
    """Ma's threshold shift on a network's raw outputs. It tells the server nothing."""
    lookup, chosen = asdict(shift_lookup(raw)), asdict(opening_row(raw))
    SHIFT(
        key="shift-explorer",
        data={"lookup": lookup, "chosen": chosen, "texts": {}, "presets": [], "turn": 0, "local": True},
    )


def show_explorer(exploration: Exploration, point: OperatingPoint) -> None:
    """It reports a choice once that is made."""
    rule, request = point.rule, _last_request()
    lookup = workspace().wait_for(
        KEY, exploration, "Trying every threshold", lambda _: asdict(exploration.lookup)
    )
    EXPLORER(
        key=KEY,
        data={
            "lookup": lookup,
            "chosen": asdict(exploration.chosen_row(point)),
            "presets": [
                asdict(preset) | {"active": rule == Rule("flagged-share", preset.share)}
                for preset in exploration.presets
            ],
            "texts": {f"{rule.name}-target": f"{100 * rule.value:g}", "problem": _problem(request)},
            # By this the script tells the answer to its latest request from the answer to an earlier one.
            "turn": request.get("turn", 0),
        },
        on_request_change=_choose,
    )


def _last_request() -> dict[str, Any]:
    return (widget_value(KEY) or {}).get("request") or {}


def _rule(request: dict[str, Any]) -> Rule:
    if "threshold" in request:
        return Rule("risk", request["threshold"])
    if "share" in request:
        return Rule("flagged-share", request["share"])
    return typed_rule(request["rule"], request["typed"])


def _choose() -> None:
    # The explorer itself says what was wrong, beside the box.
    with suppress(InputError):
        if request := _last_request():
            workspace().flag(rule=_rule(request), matched=request.get("label"))


def _problem(request: dict[str, Any]) -> str:
    try:
        if request:
            _rule(request)
    except InputError as error:
        return f"{error} The threshold has not changed."
    return ""
